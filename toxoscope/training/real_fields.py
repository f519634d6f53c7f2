"""Real parasite-free fields as training data."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from toxoscope.core.geometry import RAY_COUNT
from toxoscope.core.objects import Annotations
from toxoscope.core.quality import Modality
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.models.config import PX_PER_UM

BACKGROUND_LEVEL = 180  # the stored value of the empty background; halos reach 1.4 times that
_LOCATION_COUNT = 400


@dataclass(frozen=True)
class RealField:
    """A normalized field without Toxoplasma, stored as bytes at no more than the working scale.

    Attributes:
        pixels: (height, width, 3) uint8, with the background at BACKGROUND_LEVEL.
        source: The lab or collection. Sources are sampled evenly, and held out whole.
        is_scale_reliable: Whether `px_per_um` is accurate enough to train the pixel size estimate.
        annotations: Every cell of the field, or nothing.
    """

    pixels: np.ndarray
    px_per_um: float
    modality: Modality
    source: str = ""
    is_scale_reliable: bool = False
    annotations: Annotations = field(default_factory=Annotations.from_arrays)

    @classmethod
    def from_image(cls, image: NormalizedImage, um_per_px: float, modality: Modality, source: str = "") -> Self:
        zoom = min(PX_PER_UM * um_per_px, 1)
        pixels = cv2.convertScaleAbs(image.resample_region(zoom).clip(0), alpha=BACKGROUND_LEVEL)
        return cls(pixels, zoom / um_per_px, modality, source)

    @property
    def area_um2(self) -> float:
        return self.pixels.shape[0] * self.pixels.shape[1] / self.px_per_um**2

    @cached_property
    def salient_locations(self) -> np.ndarray:
        """The (x, y) of the strongest blobs of a tachyzoite's width, so that sparse fields supply more than glass."""
        gray = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
        response = np.abs(np.subtract(*(cv2.GaussianBlur(gray, (0, 0), um * self.px_per_um) for um in (0.8, 2))))
        is_peak = (response == cv2.dilate(response, np.ones((9, 9), np.uint8))) & (response >= 0.25 * response.max())
        y, x = np.nonzero(is_peak)
        return np.column_stack([x, y])[np.argsort(-response[y, x])[:_LOCATION_COUNT]]

    def sample_region(
        self,
        rng: np.random.Generator,
        side_px: int,
        px_per_um: float,
        stretch: float = 1,
        center: np.ndarray | None = None,
    ) -> tuple[np.ndarray, Annotations]:
        """Return a normalized square at a random location and angle, with the annotations in it.

        Args:
            stretch: The ratio of the zooms along two perpendicular axes. It must be 1 for an annotated field.
            center: The (x, y) in `pixels` that the square should hold, instead of a random location.
        """
        size = np.array(self.pixels.shape[1::-1])
        if center is None and rng.random() < 0.6:
            center = rng.choice(self.salient_locations) + rng.normal(0, 8 * self.px_per_um, 2)
        elif center is None:
            center = rng.uniform(0, size)
        zoom, ray_steps = px_per_um / self.px_per_um, int(rng.integers(RAY_COUNT))
        margin = np.minimum(0.4 * side_px / zoom, size / 2)
        center = center.clip(margin, size - margin)
        cos, sin = np.cos(angle := 2 * np.pi * ray_steps / RAY_COUNT), np.sin(angle)
        linear = zoom * np.diag([stretch**0.5, stretch**-0.5]) @ np.array([[cos, -sin], [sin, cos]])
        shift = side_px / 2 - linear @ center
        matrix = np.column_stack([linear, shift + linear.sum(1) / 2 - 0.5])  # OpenCV's origin is a pixel's center
        border = cv2.BORDER_CONSTANT if len(self.annotations) else cv2.BORDER_REFLECT
        pixels = cv2.warpAffine(
            self.pixels, matrix, (side_px, side_px), None, cv2.INTER_CUBIC, border, (BACKGROUND_LEVEL,) * 3
        )
        annotations = replace(
            self.annotations,
            centers=self.annotations.centers @ linear.T,
            rays=zoom * np.roll(self.annotations.rays, ray_steps, 1),
        ).transform_coordinates(shift)
        return pixels / np.float32(BACKGROUND_LEVEL), annotations.filter_by_box(-24, -24, side_px + 24, side_px + 24)


class FieldSampler:
    """Draws from `fields`. A source's probability grows with the square root of its area, so small ones count.

    Args:
        section_weight: Multiplies the probability of tissue sections.
    """

    def __init__(self, fields: Sequence[RealField], section_weight: float = 0.4) -> None:
        self.fields = fields
        weights = np.sqrt([real_field.area_um2 for real_field in fields])
        _, source_indices = np.unique([real_field.source for real_field in fields], return_inverse=True)
        weights /= np.sqrt(np.bincount(source_indices, weights))[source_indices]
        weights *= [section_weight if real_field.modality is Modality.TISSUE_SECTION else 1 for real_field in fields]
        weights *= [4 if len(real_field.annotations) else 1 for real_field in fields]
        self._probabilities = weights / weights.sum()

    def sample_field(self, rng: np.random.Generator) -> RealField:
        return self.fields[rng.choice(len(self.fields), p=self._probabilities)]
