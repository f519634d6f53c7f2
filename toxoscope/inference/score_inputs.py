"""The values from which an object's parasite score was computed. They are not stored, so they are computed again."""

from typing import NamedTuple

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.core.results import FieldResult
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.candidates import find_candidates
from toxoscope.inference.classification import create_classifier
from toxoscope.inference.crops import extract_crops
from toxoscope.inference.neighbors import compute_neighbor_evidence
from toxoscope.inference.tachyzoite_classifier import get_parasite_confidences
from toxoscope.models.interfaces import BaseDetectionModel

_CONTEXT_RADIUS_PX = 96  # at the working scale
_MAX_OFFSET_UM = 2.0  # between the stored object and the candidate that is found again


class ScoreInputs(NamedTuple):
    """Probabilities that an object is a parasite, and the support of its neighbors.

    Attributes:
        neighbor_count: The likely parasites nearby; None if the model gives them no weight.
        clutter_count: The same for the rejected objects nearby.
        field_support: The same for the confident fraction of the field's other plausible objects.
    """

    detector_confidence: float
    membership: float
    neighbor_count: int | None
    clutter_count: int | None
    field_support: float | None


def compute_score_inputs(
    model: BaseDetectionModel, field: NormalizedImage, origin: np.ndarray, result: FieldResult, row: int
) -> ScoreInputs | None:
    """Run `model` around the object in `row` of `result`. Returns None if the detector does not find it again.

    `field` is the part of the screened image whose top left corner lies at `origin`, (x, y).
    """
    config, objects = model.config, result.objects
    zoom, center = config.px_per_um * result.um_per_px, objects.centers[row] - origin
    start, stop = ((center + sign * _CONTEXT_RADIUS_PX / zoom).clip(0, field.size).astype(int) for sign in (-1, 1))
    image = model.preprocess(field.resample_region(zoom, (*start.tolist(), *stop.tolist())))
    candidates = find_candidates(model.detector, image)
    candidates = candidates[~candidates.is_cell_sized]
    distances = np.linalg.norm(candidates.centers - (center - start) * image.shape[1::-1] / (stop - start), axis=1)
    if distances.min(initial=np.inf) > _MAX_OFFSET_UM * config.px_per_um:
        return None
    candidate = candidates[distances.argmin(keepdims=True)]
    memberships = create_classifier(model).predict_memberships(extract_crops(image, candidate, config.crop_spec))
    membership = memberships[:, np.array(config.center_class_ids) == ObjectClass.PARASITE].sum(1)
    confidence = get_parasite_confidences(candidate)
    rows = np.union1d(np.flatnonzero(~objects.is_host), [row])
    evidence = compute_neighbor_evidence(objects.centers[rows], objects.scores[rows], result.um_per_px)[rows == row][0]
    near_weight, clutter_weight, field_weight = config.calibration.evidence_weights
    return ScoreInputs(
        float(confidence[0]),
        float(membership[0]),
        round(np.expm1(evidence[0])) if near_weight else None,
        round(np.expm1(evidence[1])) if clutter_weight else None,
        float(evidence[2]) if field_weight else None,
    )
