"""A lab's own fields as training data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.objects import Annotations, ObjectClass
from toxoscope.core.quality import Modality
from toxoscope.core.results import FieldResult
from toxoscope.core.review import Field
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.detection import detect_objects
from toxoscope.inference.messages import describe_refusal
from toxoscope.inference.preparation import FieldPreparer
from toxoscope.inference.request import ScreeningRequest
from toxoscope.io.images import read_field_images
from toxoscope.models.bundle import DetectionModel
from toxoscope.models.config import PX_PER_UM
from toxoscope.training.real_fields import BACKGROUND_LEVEL, RealField

_IGNORED_SCORE_RANGE = (0.35, 0.9)  # Outside it, a score on a field that is no control becomes a label.
_MIN_HARD_SCORE = 0.02  # An object above it is a hard negative on a control.


@dataclass(frozen=True)
class LabFile:
    """An image file, with what the user knows about it.

    Attributes:
        is_control: Whether it is known to be free of parasites.
        corrections: The user's decisions, by page number.
    """

    path: Path
    um_per_px: float | None = None
    is_control: bool = False
    corrections: dict[int, Annotations] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class LabField:
    """One page at the working scale. `pixels` is (height, width, 3) uint8, with the background at BACKGROUND_LEVEL."""

    name: str
    pixels: np.ndarray
    is_grayscale: bool
    is_control: bool
    corrections: Annotations

    @property
    def area_mm2(self) -> float:
        return self.pixels[..., 0].size / PX_PER_UM**2 / 1e6

    @property
    def is_marked(self) -> bool:
        return self.is_control or len(self.corrections) > 0

    def normalize_pixels(self) -> np.ndarray:
        return self.pixels / np.float32(BACKGROUND_LEVEL)

    def crop_center(self, side: int) -> np.ndarray:
        """Return the normalized central square of at most `side` pixels."""
        top, left = (max(length - side, 0) // 2 for length in self.pixels.shape[:2])
        return self.pixels[top : top + side, left : left + side] / np.float32(BACKGROUND_LEVEL)

    def to_real_field(self, annotations: Annotations) -> RealField:
        modality = Modality.UNSTAINED if self.is_grayscale else Modality.STAINED
        return RealField(self.pixels, PX_PER_UM, modality, annotations=annotations)

    def screen_with(self, model: DetectionModel) -> FieldResult:
        """Return the detections of `model`, without the corrections."""
        height, width, _ = self.pixels.shape
        result = FieldResult(Path(self.name), width=width, height=height, um_per_px=1 / PX_PER_UM)
        detections = detect_objects(model, NormalizedImage.from_normalized(self.normalize_pixels()), result.um_per_px)
        return replace(result, threshold=model.config.threshold, objects=detections)


@dataclass(frozen=True)
class MinedField:
    """A field with its labels, and the locations that teach a model the most.

    Attributes:
        real_field: Its annotations are PARASITE for a parasite, and OTHER for an object that may or may not be one.
        locations: (n, 2), the model's errors and the corrections.
        weights: (n,), the sampling weight of each location.
        is_control: Whether the field is known to be free of parasites.
    """

    real_field: RealField
    locations: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    weights: np.ndarray = field(default_factory=lambda: np.empty(0))
    is_control: bool = False


def mine_field(lab_field: LabField, model: DetectionModel) -> MinedField:
    """Label `lab_field` by its corrections, its control flag and, failing both, the confident scores of `model`."""
    result = lab_field.screen_with(model)
    reviewed = Field(result, lab_field.corrections)
    objects = reviewed.objects
    labels = objects[(objects.scores > _IGNORED_SCORE_RANGE[0]) & (reviewed.is_reviewed | (not lab_field.is_control))]
    class_ids = np.where(labels.scores >= _IGNORED_SCORE_RANGE[1], ObjectClass.PARASITE, ObjectClass.OTHER)
    annotations = replace(labels.to_annotations(), class_ids=class_ids.astype(np.uint8))
    negatives = result.objects[(result.objects.scores > _MIN_HARD_SCORE) & lab_field.is_control]
    return MinedField(
        lab_field.to_real_field(annotations),
        np.concatenate([negatives.centers, lab_field.corrections.centers]),
        np.concatenate([np.sqrt(negatives.scores), np.ones(len(lab_field.corrections))]),
        lab_field.is_control,
    )


def read_lab_fields(
    preparer: FieldPreparer, file: LabFile, slide_paths: Sequence[Path], max_side: float
) -> Iterator[LabField | str]:
    """Yield each assessable page of `file`, and a message for each that is refused or cannot be read.

    Args:
        slide_paths: The files that share an estimate of the pixel size with `file`.
        max_side: A larger page is cropped to its central square of this many pixels at the working scale.
    """
    request = ScreeningRequest(file.path, file.um_per_px, file.um_per_px is not None, tuple(slide_paths))
    try:
        for page in read_field_images(file.path):
            image, pixel_size, reason, *_ = preparer.prepare_field(request, page)
            if reason:
                yield f"{file.path.name}: {describe_refusal(reason, pixel_size)}"
                continue
            zoom = pixel_size.um_per_px * PX_PER_UM
            box = image.get_center_box(max_side / zoom)
            corrections = file.corrections.get(page.page, Annotations.from_arrays()).filter_by_box(*box)
            corrections = corrections.transform_coordinates(-np.array(box[:2]), zoom)
            pixels = (image.resample_region(zoom, box) * BACKGROUND_LEVEL).round().clip(0, 255).astype(np.uint8)
            yield LabField(file.path.name, pixels, image.grayscale, file.is_control, corrections)
    except (ToxoscopeError, OSError) as error:
        yield str(error)
