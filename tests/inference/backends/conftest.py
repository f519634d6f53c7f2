import pytest
import torch

from toxoscope.models.bundle import DetectionModel, ModelBundle
from toxoscope.models.config import ModelConfig
from toxoscope.models.quality import QualityNet
from toxoscope.models.serialization import save_model


@pytest.fixture(scope="session")
def random_model_path(tmp_path_factory):
    """A model with every kind of network, and weights that keep the variance of activations."""
    torch.manual_seed(0)
    config = ModelConfig(detector_widths=(8, 12, 16, 20))
    bundle = ModelBundle(DetectionModel(config), quality_net=QualityNet())
    for module in bundle.modules():
        if isinstance(module, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(module.weight)
    save_model(bundle, path := tmp_path_factory.mktemp("models") / "random.toxo")
    return path
