"""What inference needs of a model. The torch modules and their OpenVINO conversions both implement it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import numpy as np

from toxoscope.imaging.contrast import normalize_local_contrast
from toxoscope.models.config import ModelConfig

if TYPE_CHECKING:
    from toxoscope.models.bundle import DetectionModel


class Network(Protocol):
    is_single_threaded: bool  # whether one call uses only one core, so that concurrent calls are faster

    @property
    def batch_size(self) -> int:
        """The number of crops that it processes most efficiently in one call."""

    def predict(self, images: np.ndarray) -> Sequence[np.ndarray]:
        """Return the outputs for normalized `images`, (n, height, width, 3 or 1) float32. It is thread-safe."""


class Detector(Protocol):
    def predict_heatmaps(self, images: np.ndarray) -> tuple[np.ndarray, Any]:
        """Return the heatmap logits of normalized `images`, and feature maps that remain on the device."""

    def predict_peak_outlines(self, features: Any, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return centers in pixels, (n, 2), and log rays, (n, RAY_COUNT), at `cells`: rows of (image, type, y, x)."""


class BaseDetectionModel:
    """A detector and an FCGAN classifier, on any backend."""

    uses_torch: ClassVar[bool]
    config: ModelConfig
    detector: Detector
    classifier: Network

    def preprocess(self, image: np.ndarray) -> np.ndarray:
        """Convert a normalized `image`, (height, width, 3) at the working scale, to the input of these networks."""
        return normalize_local_contrast(image) if self.config.normalizes_contrast else image

    def get_torch_model(self) -> DetectionModel:
        """Return this model as torch modules, whose hidden layers can be inspected. The first call may import torch."""
        raise NotImplementedError


class BaseModelBundle[Model: BaseDetectionModel]:
    """The networks of one model file, on any backend.

    Attributes:
        primary: The detection model for fields with color, and for all fields if `gray` is None.
        gray: The detection model for fields without color. It may share the networks of `primary`.
        quality_net: Without one, the pipeline assesses fields with the bundled model.
        digest: The first 8 hexadecimal digits of the file's SHA-256.
    """

    primary: Model
    gray: Model | None
    quality_net: Network | None
    digest: str

    @property
    def config(self) -> ModelConfig:
        """The primary model's configuration, whose name, threshold and categories hold for the whole bundle."""
        return self.primary.config

    @property
    def label(self) -> str:
        """The name and the digest, which tells two models of one name apart."""
        return f"{self.config.name} {self.digest}".strip()

    def warm_up(self) -> None:
        """Do in advance the work that the first field would otherwise wait for. Calling it is optional."""

    def select_model(self, grayscale: bool) -> Model:
        """Return the detection model for a field without color if `grayscale`, else for one with color."""
        return self.gray if grayscale and self.gray else self.primary
