import numpy as np
import pytest
from helpers import create_detections

from toxoscope.core.objects import ObjectClass
from toxoscope.inference.neighbors import compute_neighbor_evidence
from toxoscope.inference.postprocessing import postprocess_detections
from toxoscope.models.calibration import ScoreCalibration
from toxoscope.models.config import ModelConfig

CONFIG = ModelConfig(calibration=ScoreCalibration(neighbor_weight=1, clutter_weight=-1))


@pytest.mark.parametrize(
    ("neighbor", "expected"),
    [
        ((180, 100, ObjectClass.PARASITE, 1.0), 0.75),  # odds of 1.5, doubled
        ((180, 100, ObjectClass.OTHER, 0.0), 3 / 7),  # halved
        ((180, 100, ObjectClass.PARASITE, 0.5), 15 / 23),  # multiplied by 1.25
        ((180, 100, ObjectClass.RED_CELL, 0.0), 0.6),
        ((300, 100, ObjectClass.OTHER, 0.1), 0.6),  # 50 µm away
    ],
)
def test_only_near_parasite_sized_objects_change_a_score(neighbor, expected):
    detections = postprocess_detections(
        create_detections((100, 100, ObjectClass.PARASITE, 0.6), neighbor), CONFIG, 0.25
    )
    assert detections.scores[np.argmin(detections.centers[:, 0])] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("others", "expected_support"),
    [
        ([], 0),
        ([(900, 0.9)], 1 / 2),
        ([(900, 0.7)], 0),
        ([(110, 0.9)], 0),  # the other end of the same parasite
        ([(900, 0.9), (1000, 0.01)], 1 / 2),
        ([(900, 0.9), *((1000 + 50 * index, 0.1) for index in range(98))], 1 / 100),
    ],
)
def test_distant_confident_parasites_support_a_score_unless_look_alikes_outnumber_them(others, expected_support):
    x, scores = np.transpose([(100, 0.4), *others])
    evidence = compute_neighbor_evidence(np.column_stack([x, np.zeros_like(x)]), scores, 0.25)
    assert evidence[0].tolist() == pytest.approx([0, 0, expected_support])


@pytest.mark.parametrize(("count", "expected_odds"), [(1, 2), (3, 4), (7, 4)])
def test_parasites_beyond_the_limit_add_no_evidence(count, expected_odds):
    config = ModelConfig(calibration=ScoreCalibration(neighbor_weight=1, max_neighbor_count=3))
    angles = np.arange(count) * 2 * np.pi / count
    neighbors = [(80 * np.cos(angle), 80 * np.sin(angle), ObjectClass.PARASITE, 1.0) for angle in angles]
    detections = postprocess_detections(create_detections((0, 0, ObjectClass.PARASITE, 0.5), *neighbors), config, 0.25)
    assert detections.scores.min() == pytest.approx(expected_odds / (1 + expected_odds))
