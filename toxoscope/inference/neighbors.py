"""The evidence from a field's other objects: likely parasites raise a score, and rejected objects lower it."""

from dataclasses import replace

import numpy as np

from toxoscope.core.matching import find_close_pairs
from toxoscope.core.objects import Detections
from toxoscope.core.scores import DEFAULT_THRESHOLD, is_confident
from toxoscope.models.calibration import ScoreCalibration

_MIN_DISTANCE_UM = 4.0  # a closer detection may be the other end of the same parasite
_MAX_DISTANCE_UM = 25.0
_MIN_PLAUSIBLE_SCORE = 0.05


def compute_neighbor_evidence(centers: np.ndarray, scores: np.ndarray, um_per_px: float) -> np.ndarray:
    """Return three values for each object, (n, 3), from the `centers`, (n, 2), and `scores`, (n,), of all non-hosts.

    Returns:
        log(1 + count) of the parasites nearby. Each counts by its squared score, because none in a blurred crowd is
        confident. Then the same of the rejected objects nearby. Then the fraction of the other plausible objects, at
        any distance, that are confident; one false alarm among many look-alikes leaves it near 0.
    """
    rows, neighbor_rows, distances = find_close_pairs(centers, centers, _MAX_DISTANCE_UM / um_per_px)
    is_separate = distances > _MIN_DISTANCE_UM / um_per_px

    def sum_over_pairs(values: np.ndarray, pair_mask: np.ndarray) -> np.ndarray:
        return np.bincount(rows, values[neighbor_rows] * pair_mask, len(centers))

    nearby_counts = [sum_over_pairs(values, is_separate) for values in (scores**2, scores < DEFAULT_THRESHOLD)]
    confident_counts, plausible_counts = (
        mask.sum() - sum_over_pairs(mask, ~is_separate)
        for mask in (is_confident(scores), scores >= _MIN_PLAUSIBLE_SCORE)
    )
    return np.column_stack([*np.log1p(nearby_counts), confident_counts / (plausible_counts + 1)])


def add_neighbor_evidence(detections: Detections, calibration: ScoreCalibration, um_per_px: float) -> Detections:
    """Add the weighted evidence to the log odds of `detections`, which hold no host cells."""
    scores = detections.scores
    evidence = compute_neighbor_evidence(detections.centers, scores, um_per_px)
    odds_ratios = np.exp(calibration.weigh_evidence(evidence))
    return replace(detections, scores=(scores * odds_ratios / (scores * odds_ratios + 1 - scores)).astype(np.float32))
