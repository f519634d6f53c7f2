"""Fitting a model's score calibrations, on scenes that its networks were not trained on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from toxoscope.core.matching import find_nearest
from toxoscope.core.objects import HOST_CLASSES, ObjectClass
from toxoscope.inference.candidates import find_candidates
from toxoscope.inference.crops import extract_crops
from toxoscope.inference.memberships import predict_memberships
from toxoscope.inference.neighbors import compute_neighbor_evidence
from toxoscope.inference.tachyzoite_classifier import get_parasite_confidences, is_nucleated
from toxoscope.models.bundle import DetectionModel
from toxoscope.models.calibration import ScoreCalibration, compute_logit
from toxoscope.models.config import ModelConfig
from toxoscope.synthesis.scenes import Scene

# Of an error in a scene without parasites, relative to one in a scene with them. Without color it is doubled, which
# halves the false alarms on held-out unstained sources.
_COLOR_FALSE_ALARM_COST, _GRAY_FALSE_ALARM_COST = 4.0, 8.0
_EVIDENCE_WEIGHT_BOUNDS = ((0, 2), (-2, 0), (0, 2))  # in the order of ScoreCalibration.evidence_weights
_MAX_NEIGHBOR_COUNT = 8  # Without a limit, the scores in dense held-out scenes are too high.
_ON_TARGET_UM, _OFF_TARGET_UM = 1.3, 1.9  # a candidate between these distances from a parasite is left out


class Samples(NamedTuple):
    """The networks' outputs for candidates, with their labels and regression weights."""

    memberships: np.ndarray
    confidences: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    centers_um: np.ndarray


def collect_samples(model: DetectionModel, scene: Scene) -> tuple[Samples, Samples, Samples]:
    """Run `model` on the preprocessed `scene`, and return the samples of parasites, red cells and nucleated cells."""
    candidates = find_candidates(model.detector, scene.image)
    memberships = predict_memberships(model.classifier, extract_crops(scene.image, candidates))
    small, cells = candidates[~candidates.is_cell_sized], candidates[candidates.is_cell_sized]
    parasites, hosts = scene.truth.filter_by_class(ObjectClass.PARASITE), scene.truth.filter_by_class(*HOST_CLASSES)

    _, distances = find_nearest(small.centers, parasites.centers, _OFF_TARGET_UM * scene.px_per_um)
    is_parasite = distances < _ON_TARGET_UM * scene.px_per_um
    is_near_ignored = find_nearest(small.centers, scene.ignored.centers, 2 * _OFF_TARGET_UM * scene.px_per_um)[0] >= 0
    cost = _GRAY_FALSE_ALARM_COST if model.config.normalizes_contrast else _COLOR_FALSE_ALARM_COST
    parasite_samples = Samples(
        memberships[~candidates.is_cell_sized, ObjectClass.PARASITE],
        get_parasite_confidences(small),
        is_parasite,
        (is_parasite | (np.isinf(distances) & ~is_near_ignored)) * (1 if len(parasites) else cost),
        small.centers / scene.px_per_um,
    )
    rows, distances = find_nearest(cells.centers, hosts.centers, 10 * scene.px_per_um)
    host_samples = Samples(
        memberships[candidates.is_cell_sized][:, HOST_CLASSES].sum(1),
        cells.confidences,
        distances < 0.7 * np.pad(hosts.rays.mean(1), (0, 1))[rows],
        np.full(len(cells), float(scene.is_complete)),
        cells.centers / scene.px_per_um,
    )
    has_nucleus = is_nucleated(model.config, memberships[candidates.is_cell_sized], cells.intracellular)
    return (
        parasite_samples,
        host_samples._replace(weights=host_samples.weights * ~has_nucleus),
        host_samples._replace(weights=host_samples.weights * has_nucleus),
    )


def _fit_coefficients(features: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> list[float]:
    """Return the coefficients and then the intercept. One sample of each label at the origin keeps the fit defined."""
    regression = LogisticRegression(max_iter=500).fit(
        np.pad(features, ((0, 2), (0, 0))), np.append(labels, [False, True]), np.append(weights, [1, 1])
    )
    return np.append(regression.coef_, regression.intercept_).round(4).tolist()


def fit_evidence_weights(
    log_odds: np.ndarray, evidence: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> list[float]:
    """Return the w within _EVIDENCE_WEIGHT_BOUNDS for which `log_odds + evidence @ w` best predicts `labels`."""
    signs = np.where(labels, -1, 1)

    def compute_loss(w: np.ndarray) -> float:
        return float(weights @ np.logaddexp(0, signs * (log_odds + evidence @ w)) + w @ w / 2)

    return minimize(compute_loss, np.zeros(evidence.shape[1]), bounds=_EVIDENCE_WEIGHT_BOUNDS).x.round(4).tolist()


def _concatenate_samples(scenes: Sequence[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*scenes, strict=True)))


def _fit_calibration(samples: Samples) -> ScoreCalibration:
    features = compute_logit(np.column_stack([samples.memberships, samples.confidences]))
    membership_weight, confidence_weight, bias = _fit_coefficients(features, samples.labels, samples.weights)
    return ScoreCalibration(membership_weight, confidence_weight, bias)


def _fit_parasite_calibration(scenes: Sequence[Samples]) -> ScoreCalibration:
    """The weights of neighbors are fitted last and alone, so that an isolated parasite loses nothing by them."""
    samples = _concatenate_samples(scenes)
    calibration = structs.replace(_fit_calibration(samples), max_neighbor_count=_MAX_NEIGHBOR_COUNT)
    scores = [calibration.predict_probabilities(scene.memberships, scene.confidences) for scene in scenes]
    evidence = [
        compute_neighbor_evidence(scene.centers_um, part, 1) for scene, part in zip(scenes, scores, strict=True)
    ]
    log_odds, limited = compute_logit(np.concatenate(scores)), calibration.limit_evidence(np.concatenate(evidence))
    near, clutter, field = fit_evidence_weights(log_odds, limited, samples.labels, samples.weights)
    return structs.replace(calibration, neighbor_weight=near, clutter_weight=clutter, field_weight=field)


def calibrate_config(config: ModelConfig, scenes: Sequence[tuple[Samples, Samples, Samples]]) -> ModelConfig:
    """Return `config` with its calibrations fitted to `scenes`, each a result of `collect_samples`."""
    parasite_scenes, red_cell_scenes, nucleated_scenes = zip(*scenes, strict=True)
    without_fcgan = [scene._replace(memberships=np.full_like(scene.memberships, 0.5)) for scene in parasite_scenes]
    return structs.replace(
        config,
        calibration=_fit_parasite_calibration(parasite_scenes),
        host_calibration=_fit_calibration(_concatenate_samples(red_cell_scenes)),
        nucleated_calibration=_fit_calibration(_concatenate_samples(nucleated_scenes)),
        detector_only_calibration=_fit_parasite_calibration(without_fcgan),
    )
