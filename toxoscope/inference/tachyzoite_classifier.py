"""Classification into parasites, red cells, nucleated cells and other objects."""

from dataclasses import dataclass

import numpy as np

from toxoscope.core.objects import HOST_CLASSES, Candidates, CandidateType, Detections, ObjectClass
from toxoscope.core.scores import apply_threshold
from toxoscope.inference.crops import LazyCrops
from toxoscope.inference.folds import suppress_folded_duplicates
from toxoscope.inference.memberships import predict_memberships
from toxoscope.inference.neighbors import compute_neighbor_evidence
from toxoscope.models.calibration import compute_logit
from toxoscope.models.config import ModelConfig
from toxoscope.models.interfaces import BaseDetectionModel

_AUGMENTED_SCORE_RANGE = (0.03, 0.97)
_MAX_AUGMENTED_CROPS = 32  # in one tile
_DEBRIS_CONFIDENCE = 0.03


def get_parasite_confidences(candidates: Candidates) -> np.ndarray:
    """Return the detector's confidence that each of `candidates` is a parasite."""
    types = [candidates.type_ids == CandidateType.PARASITE_SIZED, candidates.type_ids == CandidateType.DEBRIS]
    return np.select(types, [candidates.confidences, _DEBRIS_CONFIDENCE], 0)


def is_nucleated(config: ModelConfig, memberships: np.ndarray, in_cytoplasm: np.ndarray) -> np.ndarray:
    """Return which host cells have a nucleus, with the prior odds estimated from these same cells.

    Args:
        memberships: (n, len(ObjectClass)).
        in_cytoplasm: (n,) bool, from the detector's cytoplasm map.
    """
    odds = memberships[:, ObjectClass.NUCLEATED_CELL] / memberships[:, ObjectClass.RED_CELL]
    odds = odds * np.where(in_cytoplasm, *config.cytoplasm_odds_ratios)
    prior_odds = 1.0
    for _ in range(10):  # expectation-maximization, with a pseudocount of 2 for each class
        red_count = (1 / (1 + prior_odds * odds)).sum()
        prior_odds = (len(odds) - red_count + 2) / (red_count + 2)
    return prior_odds * odds > 1


def classify_hosts(config: ModelConfig, memberships: np.ndarray, candidates: Candidates) -> np.ndarray:
    """Return the ObjectClass of each of `candidates`: a host class by its own calibration, or else OTHER."""
    host_memberships = memberships[:, HOST_CLASSES].sum(1)
    is_red_cell, is_nucleated_cell = (
        candidates.is_cell_sized & (calibration.predict_probabilities(host_memberships, candidates.confidences) >= 0.5)
        for calibration in (config.host_calibration, config.nucleated_calibration or config.host_calibration)
    )
    has_nucleus, is_cell = np.zeros(len(candidates), bool), is_red_cell | is_nucleated_cell
    has_nucleus[is_cell] = is_nucleated(config, memberships[is_cell], candidates.intracellular[is_cell])
    is_nucleated_cell &= host_memberships >= config.min_nucleated_membership
    conditions = [is_red_cell & ~has_nucleus, is_nucleated_cell & has_nucleus]
    return np.select(conditions, [ObjectClass.RED_CELL, ObjectClass.NUCLEATED_CELL], ObjectClass.OTHER)


def select_rows_to_augment(config: ModelConfig, centers: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the rows whose `scores` merit test-time augmentation: at most those whose final log odds are nearest 0."""
    rows = np.flatnonzero((scores > _AUGMENTED_SCORE_RANGE[0]) & (scores < _AUGMENTED_SCORE_RANGE[1]))
    if len(rows) <= _MAX_AUGMENTED_CROPS:
        return rows
    evidence = compute_neighbor_evidence(centers, scores, 1 / config.px_per_um)
    log_odds = compute_logit(scores) + config.calibration.weigh_evidence(evidence)
    return rows[np.argsort(np.abs(log_odds[rows]), kind="stable")[:_MAX_AUGMENTED_CROPS]]


@dataclass(frozen=True)
class TachyzoiteClassifier:
    """The ObjectClassifier of a model whose cluster centers are the four object classes."""

    model: BaseDetectionModel
    batch_size: int | None

    def predict_memberships(self, crops: np.ndarray | LazyCrops) -> np.ndarray:
        memberships = predict_memberships(self.model.classifier, crops, self.batch_size)
        return memberships / memberships.sum(1, keepdims=True)

    def classify_candidates(self, image: np.ndarray, candidates: Candidates) -> Detections:
        """An uncertain crop is also classified after a rotation by 180°. Cell-sized non-hosts are dropped."""
        config = self.model.config
        crops = LazyCrops(image[..., :1] if config.normalizes_contrast else image, candidates, config.crop_spec)
        memberships = self.predict_memberships(crops)
        rows, scores = np.flatnonzero(~candidates.is_cell_sized), self._compute_scores(memberships, candidates)
        if len(rows := rows[select_rows_to_augment(config, candidates.centers[rows], scores[rows])]):
            memberships[rows] = (memberships[rows] + self.predict_memberships(crops[rows][:, ::-1, ::-1])) / 2

        class_ids = classify_hosts(config, memberships, candidates)
        detections = Detections.from_candidates(candidates, class_ids, self._compute_scores(memberships, candidates))
        return apply_threshold(detections[detections.is_host | ~candidates.is_cell_sized], config.threshold)

    def suppress_duplicates(self, image: np.ndarray, detections: Detections) -> Detections:
        return suppress_folded_duplicates(image, detections)

    def _compute_scores(self, memberships: np.ndarray, candidates: Candidates) -> np.ndarray:
        scores = self.model.config.calibration.predict_probabilities(
            memberships[:, ObjectClass.PARASITE], get_parasite_confidences(candidates)
        )
        return scores * ~candidates.is_cell_sized
