"""Suppression of the second detection on a tachyzoite that dried folded into a V: it has only one nucleus."""

import cv2
import numpy as np

from toxoscope.core.geometry import Outlines
from toxoscope.core.matching import find_close_pairs
from toxoscope.core.objects import Detections
from toxoscope.core.scores import MIN_UNCERTAIN_SCORE
from toxoscope.models.config import PX_PER_UM

_MAX_ARM_DISTANCE_UM, _MAX_NUCLEUS_DISTANCE_UM, _NUCLEUS_BLUR_UM = 2.5, 0.6, 0.4
_MIN_FOLD_ANGLE = np.radians(45)


def _locate_nuclei(density: np.ndarray, objects: Outlines) -> np.ndarray:
    """Return the point of highest `density` inside each of `objects`, (n, 2)."""
    centers, fractions = objects.centers[:, None], np.linspace(0, 0.9, 6, dtype=np.float32)
    points = np.hstack([centers + fraction * (objects.outlines - centers) for fraction in fractions])
    samples = cv2.remap(density, points[..., 0] - 0.5, points[..., 1] - 0.5, cv2.INTER_LINEAR)
    return points[np.arange(len(points)), samples.argmax(1)]


def suppress_folded_duplicates(image: np.ndarray, detections: Detections) -> Detections:
    """Of two `detections` that meet at an angle in one nucleus of `image`, keep the one with the higher score."""
    rows = np.flatnonzero(detections.scores >= MIN_UNCERTAIN_SCORE)
    rows = rows[np.argsort(-detections.scores[rows], kind="stable")]
    arms = detections[rows]
    first, second, _ = find_close_pairs(arms.centers, arms.centers, _MAX_ARM_DISTANCE_UM * PX_PER_UM)
    is_folded = (first < second) & (np.abs(np.sin(arms[first].angles - arms[second].angles)) > np.sin(_MIN_FOLD_ANGLE))
    if not is_folded.any():
        return detections
    first, second = first[is_folded], second[is_folded]
    density = cv2.GaussianBlur(
        -np.log(np.maximum(cv2.extractChannel(image, 1), 0.03)), (0, 0), _NUCLEUS_BLUR_UM * PX_PER_UM
    )
    distances = np.linalg.norm(_locate_nuclei(density, arms[first]) - _locate_nuclei(density, arms[second]), axis=1)
    duplicate_rows = rows[second[distances < _MAX_NUCLEUS_DISTANCE_UM * PX_PER_UM]]
    return detections[np.delete(np.arange(len(detections)), duplicate_rows)]
