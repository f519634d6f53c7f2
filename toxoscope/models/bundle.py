"""The networks that one model file holds."""

from typing import Self

import torch
from torch import nn

from toxoscope.models.config import ModelConfig
from toxoscope.models.detector import CandidateDetector
from toxoscope.models.fcgan import Adversaries, Classifier
from toxoscope.models.interfaces import BaseDetectionModel, BaseModelBundle
from toxoscope.models.quality import QualityNet


class DetectionModel(nn.Module, BaseDetectionModel):
    """A detector and an FCGAN that were trained together, as `config` describes them."""

    uses_torch = True
    detector: CandidateDetector
    classifier: Classifier

    def __init__(self, config: ModelConfig | None = None) -> None:
        super().__init__()
        self.config = config = config or ModelConfig()
        self.detector = CandidateDetector(config.detector_widths)
        self.classifier = Classifier.create_small(config, config.center_class_ids)
        self.adversaries = Adversaries()  # stored so that training can resume from a model file

    def share_networks(self, config: ModelConfig) -> Self:
        """Return a model that runs these same networks with the preprocessing and calibration of `config`."""
        model = type(self)(config)
        for name, network in self.named_children():
            model.set_submodule(name, network)
        return model

    @property
    def fcgan(self) -> nn.Module:
        return nn.ModuleList([self.classifier, self.adversaries])

    def get_torch_model(self) -> Self:
        return self


class ModelBundle(nn.Module, BaseModelBundle[DetectionModel]):
    """The networks of one model file, as torch modules."""

    quality_net: QualityNet | None

    def __init__(
        self,
        primary: DetectionModel | None = None,
        gray: DetectionModel | None = None,
        quality_net: QualityNet | None = None,
    ) -> None:
        super().__init__()
        self.primary = primary or DetectionModel()
        self.gray = gray
        self.quality_net = quality_net
        self.digest = ""

    def to_device(self, device: torch.device) -> Self:
        """Move the networks to `device` in channels-last layout, and switch them to evaluation mode."""
        return self.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
