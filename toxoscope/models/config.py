"""The settings that a model file stores beside its weights. Validated by msgspec; importable without torch."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta, Struct, field

from toxoscope.core.objects import Category, ObjectClass
from toxoscope.core.scores import DEFAULT_THRESHOLD
from toxoscope.models.calibration import ScoreCalibration

PX_PER_UM = 4.0  # the working scale of every model that was not trained from boxes
QUALITY_PX_PER_UM = 2.0  # the scale at which the quality network judges focus and modality
MAX_CATEGORY_COUNT = 100
MAX_CROP_SIZE = 256
# The quality network's scale classes, in log2 of pixels per µm. The first and last also cover everything beyond them.
SCALE_BINS = np.linspace(-0.75, 3.25, 17)

_Width = Annotated[int, Meta(gt=0, le=512)]
_OddsRatio = Annotated[float, Meta(gt=0, le=1000)]


class CropSpec(NamedTuple):
    """The size of a classifier's input in pixels, and its zoom from the working scale for small objects and cells."""

    height: Annotated[int, Meta(gt=0, le=MAX_CROP_SIZE)]
    width: Annotated[int, Meta(gt=0, le=MAX_CROP_SIZE)]
    zoom: Annotated[float, Meta(gt=0, le=MAX_CROP_SIZE)]
    cell_zoom: Annotated[float, Meta(gt=0, le=MAX_CROP_SIZE)]


DEFAULT_CROP_SPEC = CropSpec(32, 48, 0.9, 0.6)  # 13 µm long, or 20 µm for a host cell


class QualityLimits(Struct, frozen=True, forbid_unknown_fields=True):
    """When a field or a region is not examined.

    Attributes:
        min_exposure: Of the 90th percentile of the pixels, as a fraction of full scale.
        max_unsupported_probability: Of a tissue section, fluorescence and a non-micrograph together.
        min_covered_fraction: Of the field by objects, for that probability to apply. Bare glass has no modality.
        sharp_weight: How much blur evidence one sharp object cancels. Dust outside the focal plane is common.
        min_blurred_area_um2: The excess of blurred over sharp objects from which empty regions count as blurred.
        min_examined_fraction: Of the visible field.
    """

    min_exposure: float = 0.06
    max_saturated_fraction: float = 0.9
    max_unsupported_probability: float = 0.5
    min_covered_fraction: float = 0.25
    sharp_weight: float = 2.0
    focus_smoothing_um: Annotated[float, Meta(gt=0, le=1000)] = 10.0
    min_blur_probability: float = 0.5
    min_blur_evidence: float = 0.05
    min_blurred_area_um2: float = 100.0
    min_examined_fraction: float = 0.3


class ScaleReference(NamedTuple):
    """A class of cell whose mean radius measures the pixel size."""

    radius_um: Annotated[float, Meta(gt=0)]
    log_sigma: Annotated[float, Meta(gt=0)]  # how much the log of that radius varies between slides
    min_count: Annotated[int, Meta(gt=0)]


class ScaleLimits(Struct, frozen=True, forbid_unknown_fields=True):
    """When an estimate of the pixel size is reliable, and when it contradicts another size.

    Attributes:
        min_red_cell_membership: The median over the host cells.
        min_red_transmittance: Their median in the red channel, which chromatin absorbs and hemoglobin does not.
        min_parasite_fraction: Of the parasite-sized candidates that count. Among many look-alikes, a few score high.
        max_pooled_ratio: Between the estimates of fields that share one pixel size.
        max_stated_ratio: Between a stated pixel size and the reliable estimate of a slide.
        max_outlier_ratio: Between the estimate of one field and the pixel size, stated or pooled, of its slide.
    """

    red_cell: ScaleReference = ScaleReference(3.75, 0.06, 5)
    parasite: ScaleReference = ScaleReference(1.8, 0.14, 2)
    min_red_cell_membership: float = 0.8
    min_red_transmittance: float = 0.55
    min_parasite_score: float = 0.8
    min_parasite_fraction: float = 0.5
    max_pooled_ratio: float = 1.3
    max_stated_ratio: float = 1.4
    max_outlier_ratio: float = 2.0


class ModelConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """The settings of one DetectionModel. Each `name` is the key in a model file.

    Attributes:
        calibration: Gives the parasite score.
        host_calibration: Gives the probability that a cell-sized candidate is a host cell.
        nucleated_calibration: Replaces it for cells with a nucleus, which red cells would outnumber in one fit.
        min_nucleated_membership: The host membership that a nucleated cell needs too. The calibration scenes hold too
            few lobes of cytoplasm and rosettes, which only the FCGAN rejects.
        cytoplasm_odds_ratios: Multiply the odds that a host cell has a nucleus, with and without cytoplasm around it.
            In held-out scenes, 40% of nuclei and all red cells have none.
        detector_only_calibration: Fitted like `calibration` without the FCGAN, to measure what the FCGAN adds.
        detector_widths: The detector's channel counts, from its finest level to its coarsest.
        extractor_widths: Those of the FCGAN's feature extractor.
        normalizes_contrast: Whether the input is converted to gray, with local contrast normalization.
        provenance: How the model was made, with its seed.
        categories: The classes of a model from boxes; empty otherwise.
        priors: For a model from boxes, a weight for each membership.
        px_per_um: The working scale.
        level_sets: Whether candidates come from the paper's level sets instead of the detector.
    """

    name: str = "untrained"
    calibration: ScoreCalibration = field(default_factory=ScoreCalibration, name="blend")
    host_calibration: ScoreCalibration = field(default_factory=ScoreCalibration, name="host_blend")
    nucleated_calibration: ScoreCalibration | None = None
    detector_only_calibration: ScoreCalibration = field(default_factory=ScoreCalibration, name="blend_without_fcgan")
    detector_widths: tuple[_Width, _Width, _Width, _Width] = (16, 48, 64, 96)
    extractor_widths: tuple[_Width, _Width, _Width, _Width] = (32, 64, 96, 128)
    normalizes_contrast: bool = False
    threshold: float = DEFAULT_THRESHOLD
    provenance: dict[str, Any] = field(default_factory=dict, name="recipe")
    categories: Annotated[tuple[Category, ...], Meta(max_length=MAX_CATEGORY_COUNT)] = ()
    priors: tuple[Annotated[float, Meta(gt=0, le=1)], ...] = ()
    px_per_um: Annotated[float, Meta(gt=0, le=100)] = PX_PER_UM
    crop_spec: CropSpec = field(default=DEFAULT_CROP_SPEC, name="framing")
    level_sets: bool = False
    quality_limits: QualityLimits = QualityLimits()
    scale_limits: ScaleLimits = ScaleLimits()
    min_nucleated_membership: float = 0.3
    cytoplasm_odds_ratios: tuple[_OddsRatio, _OddsRatio] = (8.0, 0.4)

    def __post_init__(self) -> None:
        if len(self.priors) not in (0, center_count := len(self.center_class_ids)):
            raise ValueError(f"{len(self.priors)} priors do not match {center_count} cluster centers")

    @property
    def center_class_ids(self) -> np.ndarray:
        """The ObjectClass of each FCGAN cluster center. A model from boxes has a last one for unannotated objects."""
        if not self.categories:
            return np.array(list(ObjectClass))
        return np.array([*(category.kind for category in self.categories), ObjectClass.OTHER])
