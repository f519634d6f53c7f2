"""Estimating the pixel size of one field from its red cells or its stained tachyzoites."""

from typing import NamedTuple

import cv2
import numpy as np

from toxoscope.core.objects import Candidates, CandidateType, ObjectClass
from toxoscope.core.pixel_size import USUAL_PIXEL_SIZES
from toxoscope.core.quality import Modality
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.candidates import find_candidates
from toxoscope.inference.classification import ObjectClassifier, create_classifier
from toxoscope.inference.crops import extract_crops
from toxoscope.inference.quality_prediction import MIN_SIDE, QualityPrediction, predict_quality
from toxoscope.models.config import PX_PER_UM, QUALITY_PX_PER_UM, SCALE_BINS, ScaleLimits
from toxoscope.models.interfaces import BaseModelBundle

_CANDIDATE_SCALES = np.arange(-0.25, 6.01, 0.125)  # log2 of px/µm: from 1.2 down to 0.016 µm/px
_LOG_PRIOR = -0.5 * ((_CANDIDATE_SCALES - 2.7) / 1.5) ** 2
_VIEW_SIDE = 256
_DETAIL_SIDE, _CENTER_PREFERENCE = 192, 1.5
_WINDOW_UM, _MAX_REFERENCE_COUNT = 90, 32
_BORDER_MARGIN_UM = 0.5  # The outline of a cut cell often ends just inside the border.
_CELL_LOG_SIGMA, _NETWORK_LOG_SIGMA = 0.15, 0.3  # of one cell's radius, and of the network's prediction


class ScaleEstimate(NamedTuple):
    um_per_px: float
    is_reliable: bool = False  # an unreliable one is never used for a count


def _find_detailed_point(field: NormalizedImage) -> np.ndarray:
    """Return the center of `field`, or that of another ninth of it with far more detail, as (x, y)."""
    gray = cv2.cvtColor(field.resample_region(_DETAIL_SIDE / max(field.size)), cv2.COLOR_RGB2GRAY)
    detail = cv2.resize(np.abs(cv2.Laplacian(gray, -1)), (3, 3), interpolation=cv2.INTER_AREA)
    detail[1, 1] *= _CENTER_PREFERENCE
    return (np.unravel_index(detail.argmax(), detail.shape)[::-1] + np.full(2, 0.5)) / 3 * field.size


def _resample_around(field: NormalizedImage, point: np.ndarray, zoom: float, side: float) -> np.ndarray:
    """Return a region of `field` around `point`, resized by `zoom` to at most `side` pixels across."""
    size = np.minimum(round(side / zoom), field.size)
    left, top = (point - size / 2).clip(0, field.size - size).astype(int).tolist()
    return field.resample_region(zoom, (left, top, left + int(size[0]), top + int(size[1])))


def _predict_around(
    model: BaseModelBundle, field: NormalizedImage, point: np.ndarray, zoom: float
) -> QualityPrediction:
    return predict_quality(model, _resample_around(field, point, zoom, _VIEW_SIDE))


def predict_scale(model: BaseModelBundle, field: NormalizedImage, point: np.ndarray) -> float:
    """Return the pixel size on which the quality network's predictions around `point`, at every power of 2, agree."""
    evidence = _LOG_PRIOR.copy()
    for level in range(int(np.log2(max(min(field.size) / (1.5 * MIN_SIDE), 1))) + 1):
        scales = _predict_around(model, field, point, 0.5**level).scales
        evidence += np.interp(_CANDIDATE_SCALES - level, SCALE_BINS, np.log(scales + 0.01))
    weights = np.exp(evidence - evidence.max()) * (
        np.abs(_CANDIDATE_SCALES - _CANDIDATE_SCALES[evidence.argmax()]) <= 0.5
    )
    return float(2 ** -np.average(_CANDIDATE_SCALES, weights=weights))


def _are_red_cells(classifier: ObjectClassifier, crops: np.ndarray, limits: ScaleLimits) -> bool:
    """Return whether `crops` typically show red cells. At a wrong scale, nuclei get it with less membership."""
    if not len(crops):
        return False
    height, width = crops.shape[1:3]
    red_transmittances = crops[:, height // 3 : -height // 3, 2 * width // 5 : -2 * width // 5, 0].mean((1, 2))
    return bool(
        np.median(classifier.predict_memberships(crops)[:, ObjectClass.RED_CELL]) >= limits.min_red_cell_membership
        and np.median(red_transmittances) >= limits.min_red_transmittance
    )


def _measure_references(
    model: BaseModelBundle, field: NormalizedImage, point: np.ndarray, um_per_px: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mean radii of samples of the clear red cells, clear parasites and counted parasites around `point`.

    They are in the pixels of `field`. The radius of a cell that the border cuts would be too small, and is NaN.
    """
    zoom, detection_model = um_per_px * PX_PER_UM, model.select_model(field.grayscale)
    limits, classifier = model.config.scale_limits, create_classifier(detection_model)
    image = detection_model.preprocess(_resample_around(field, point, zoom, _WINDOW_UM * PX_PER_UM))
    candidates = find_candidates(detection_model.detector, image)
    candidates = candidates[candidates.confidences > 0.3]
    groups = [
        candidates.filter_by_type(type_id) for type_id in (CandidateType.CELL_SIZED, CandidateType.PARASITE_SIZED)
    ]
    sample = Candidates.concatenate([group[:: len(group) // _MAX_REFERENCE_COUNT + 1] for group in groups])
    detections = classifier.classify_candidates(image, sample)
    is_red_cell = detections.class_ids == ObjectClass.RED_CELL
    is_red_cell &= _are_red_cells(
        classifier, extract_crops(image, detections[detections.is_host].to_candidates()), limits
    )
    border_distances = np.minimum(detections.outlines, image.shape[1::-1] - detections.outlines).min((1, 2))
    radii = np.where(border_distances >= _BORDER_MARGIN_UM * PX_PER_UM, detections.rays.mean(1) / zoom, np.nan)
    is_counted = detections.class_ids == ObjectClass.PARASITE
    is_counted &= is_counted.sum() >= limits.min_parasite_fraction * (~detections.is_host).sum()
    return radii[is_red_cell], radii[is_counted & (detections.scores >= limits.min_parasite_score)], radii[is_counted]


def estimate_scale(model: BaseModelBundle, field: NormalizedImage) -> ScaleEstimate:
    """Correct the quality network's prediction for `field` by the measured radii of its red cells and parasites.

    The result is reliable only for a stained field with enough of either. In an unstained one, any round cell can
    pass for a red cell and any elongated cell for a tachyzoite, at the wrong scale.
    """
    limits, point = model.config.scale_limits, _find_detailed_point(field)
    predicted = predict_scale(model, field, point)
    if predicted > 1.5 * USUAL_PIXEL_SIZES.maximum:
        return ScaleEstimate(predicted)

    def is_stained(um_per_px: float) -> bool:
        modalities = _predict_around(model, field, point, QUALITY_PX_PER_UM * um_per_px).modalities
        return bool(modalities[Modality.STAINED] >= modalities[Modality.UNSTAINED])

    # At a wrong scale, a few stained cells can look unstained. A field with color is judged again at the corrected one.
    is_stained_as_predicted = is_stained(predicted)
    if field.grayscale and not is_stained_as_predicted:
        return ScaleEstimate(predicted)
    um_per_px = predicted
    for _ in range(3):
        red_cell_radii, clear_radii, counted_radii = _measure_references(model, field, point, um_per_px)
        # At a wrong scale few parasites are clear. Those that count then choose the scale that is tried next.
        is_clear = len(red_cell_radii) >= limits.red_cell.min_count or len(clear_radii) >= limits.parasite.min_count
        parasite_radii = clear_radii if is_clear else counted_radii
        log_sizes, weights = [np.log(predicted)], [_NETWORK_LOG_SIGMA**-2]
        for radii, reference in ((red_cell_radii, limits.red_cell), (parasite_radii, limits.parasite)):
            if len(radii) >= reference.min_count and (whole_count := np.isfinite(radii).sum()):
                log_sizes.append(np.log(reference.radius_um / np.nanmedian(radii)))
                weights.append(1 / (reference.log_sigma**2 + _CELL_LOG_SIGMA**2 / whole_count))
        if len(weights) == 1:
            break
        previous, um_per_px = um_per_px, float(np.exp(np.average(log_sizes, weights=weights)))
        if is_clear and abs(np.log(um_per_px / previous)) < 0.12:
            if is_stained_as_predicted or is_stained(um_per_px):
                return ScaleEstimate(float(f"{um_per_px:.3g}"), is_reliable=True)
            break
    return ScaleEstimate(predicted)
