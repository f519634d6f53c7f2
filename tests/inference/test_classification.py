import numpy as np
import pytest

from toxoscope.core.geometry import RAY_COUNT
from toxoscope.core.objects import Candidates, CandidateType, ObjectClass
from toxoscope.inference.tachyzoite_classifier import classify_hosts, is_nucleated, select_rows_to_augment
from toxoscope.models.calibration import ScoreCalibration
from toxoscope.models.config import ModelConfig


@pytest.mark.parametrize(("others", "expected"), [((0, 0.99, 0.01, 0), [0, 0, 1]), ((0, 0.01, 0.99, 0), [1, 1, 1])])
def test_an_ambiguous_host_follows_the_majority(others, expected):
    memberships = np.array([(0, 0.4, 0.6, 0), (0, 0.6, 0.4, 0), (0, 0.001, 0.999, 0), *[others] * 40])
    assert is_nucleated(ModelConfig(), memberships, np.zeros(len(memberships), bool))[:3].tolist() == expected


def test_augmentation_is_limited_to_the_scores_nearest_the_threshold():
    centers, scores = np.arange(2000.0).reshape(1000, 2) * 200, np.linspace(0.001, 0.999, 1000)
    assert sorted(select_rows_to_augment(ModelConfig(), centers, scores)) == list(range(484, 516))
    assert len(select_rows_to_augment(ModelConfig(), centers[::40], scores[::40])) == 24


@pytest.mark.parametrize(
    ("nucleated_calibration", "expected_class"),
    [(None, ObjectClass.NUCLEATED_CELL), (ScoreCalibration(1, 0, 0), ObjectClass.OTHER)],
)
def test_each_host_class_has_its_own_calibration(nucleated_calibration, expected_class):
    config = ModelConfig(host_calibration=ScoreCalibration(0, 1, 0), nucleated_calibration=nucleated_calibration)
    memberships = np.array([(0, 0.2, 1e-4, 0.8), (0, 1e-4, 0.9, 0.1), (0, 1e-4, 0.4, 0.6), (0, 1e-4, 0.2, 0.8)])
    candidates = Candidates.from_arrays(
        np.zeros((4, 2)), np.ones((4, RAY_COUNT)), [CandidateType.CELL_SIZED] * 4, np.full(4, 0.9)
    )
    expected = [ObjectClass.RED_CELL, ObjectClass.NUCLEATED_CELL, expected_class, ObjectClass.OTHER]
    assert classify_hosts(config, memberships, candidates).tolist() == expected


def test_overstained_red_cells_without_cytoplasm_are_not_nucleated():
    odds = np.exp(np.append(np.random.default_rng(0).normal(-0.7, 1.3, 150).clip(max=3), 3))
    memberships = np.column_stack([0 * odds, 1 / (1 + odds), odds / (1 + odds), 0 * odds])
    in_cytoplasm = np.arange(len(odds)) == 150
    assert is_nucleated(ModelConfig(), memberships, in_cytoplasm).tolist() == in_cytoplasm.tolist()
