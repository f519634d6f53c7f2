"""The quality stage: whether a field can be counted, and which regions of it."""

from typing import NamedTuple

import cv2
import numpy as np

from toxoscope.core.pixel_size import USUAL_PIXEL_SIZES
from toxoscope.core.quality import FocusState, Modality, RefusalReason, RegionState
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.imaging.resampling import resize
from toxoscope.inference.quality_prediction import QualityPredictor
from toxoscope.models.config import QualityLimits

_MIN_SIDE_UM = 8
_SAMPLE_SIDE = 256
_MODALITY_REASONS = {
    Modality.TISSUE_SECTION: RefusalReason.TISSUE_SECTION,
    Modality.FLUORESCENCE: RefusalReason.FLUORESCENCE,
    Modality.NOT_MICROGRAPH: RefusalReason.NOT_MICROGRAPH,
}


class QualityAssessment(NamedTuple):
    reason: RefusalReason = RefusalReason.NONE
    region_states: np.ndarray = np.zeros((0, 0), np.uint8)  # RegionState, on a grid that is stretched over the field


def _sample_exposure(field: NormalizedImage) -> np.ndarray:
    """Return a subsample of the pixels of `field`, (3, height, width), as fractions of the camera's full scale."""
    step = max(max(field.size) // _SAMPLE_SIDE, 1)
    sample = np.moveaxis(field.pixels[::step, ::step], 2, 0).copy()  # NumPy reduces a short last axis slowly
    maximum = float(sample.max())
    if sample.dtype == np.uint16:  # cameras fill 8, 10, 12, 14 or 16 of the bits
        return sample / np.float32(next(2**bits - 1 for bits in (8, 10, 12, 14, 16) if maximum < 2**bits))
    return sample / np.float32(max(255, maximum) if sample.dtype == np.uint8 or maximum > 2 else max(1, maximum))


def _check_exposure(exposure: np.ndarray, limits: QualityLimits) -> RefusalReason:
    brightness = exposure.max(0)
    if np.percentile(brightness, 90) < limits.min_exposure:
        has_bright_objects = np.percentile(brightness, 99.8) > 4 * limits.min_exposure
        return RefusalReason.FLUORESCENCE if has_bright_objects else RefusalReason.UNDEREXPOSED
    is_overexposed = (exposure.min(0) >= 0.995).mean() > limits.max_saturated_fraction
    return RefusalReason.OVEREXPOSED if is_overexposed else RefusalReason.NONE


def _find_blurred_regions(focus_map: np.ndarray, cell_um: float, limits: QualityLimits) -> np.ndarray:
    """An empty region has no focus of its own. It takes that of the objects near it, or else of the whole field."""
    is_blurred = focus_map[..., FocusState.BLURRED] > limits.min_blur_probability
    evidence = is_blurred - np.float32(limits.sharp_weight) * (focus_map[..., FocusState.SHARP] > 0.5)
    local_evidence = cv2.GaussianBlur(evidence, (0, 0), limits.focus_smoothing_um / cell_um)
    is_mostly_blurred = evidence.sum() * cell_um**2 > limits.min_blurred_area_um2
    return local_evidence > (-limits.min_blur_evidence if is_mostly_blurred else limits.min_blur_evidence)


def _find_glare(field: NormalizedImage, exposure: np.ndarray, width: int, height: int) -> np.ndarray:
    """A scanner's white background is saturated too; only glare that is brighter than the background hides objects."""
    is_saturated = resize((exposure.min(0) >= 0.995).astype(np.float32), width, height) > 0.95
    if not is_saturated.any() or np.percentile(field.background[::8, ::8].min(2), 25) * exposure.max() >= 0.9:
        return np.zeros_like(is_saturated)
    return cv2.morphologyEx(is_saturated.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3))) > 0


def assess_quality(predictor: QualityPredictor, um_per_px: float) -> QualityAssessment:
    """Decide by the network and limits of `predictor` whether its field can be counted, and in which regions."""
    field, limits = predictor.field, predictor.model.config.quality_limits
    exposure = _sample_exposure(field)
    if reason := _check_exposure(exposure, limits):
        return QualityAssessment(reason)
    if min(field.size) * um_per_px < _MIN_SIDE_UM:
        return QualityAssessment(RefusalReason.TOO_SMALL)
    _, modalities, focus_map = prediction = predictor.predict_field(um_per_px)
    is_covered = prediction.covered_fraction >= limits.min_covered_fraction
    if is_covered and modalities[list(_MODALITY_REASONS)].sum() > limits.max_unsupported_probability:
        return QualityAssessment(_MODALITY_REASONS[max(_MODALITY_REASONS, key=lambda modality: modalities[modality])])
    if um_per_px > USUAL_PIXEL_SIZES.maximum:
        return QualityAssessment(RefusalReason.LOW_MAGNIFICATION)

    height, width, _ = focus_map.shape
    cell_um = um_per_px * field.size[0] / width
    states = np.select(
        [
            resize(field.valid_mask, width, height) < 0.5,
            _find_glare(field, exposure, width, height),
            _find_blurred_regions(focus_map, cell_um, limits),
        ],
        [RegionState.OUTSIDE, RegionState.SATURATED, RegionState.BLURRED],
    ).astype(np.uint8)
    counts = np.bincount(states.ravel(), minlength=len(RegionState))
    if counts[RegionState.EXAMINED] <= limits.min_examined_fraction * (states.size - counts[RegionState.OUTSIDE]):
        is_blurred = counts[RegionState.BLURRED] > counts[RegionState.SATURATED]
        return QualityAssessment(RefusalReason.OUT_OF_FOCUS if is_blurred else RefusalReason.OVEREXPOSED)
    return QualityAssessment(RefusalReason.NONE, states) if states.any() else QualityAssessment()
