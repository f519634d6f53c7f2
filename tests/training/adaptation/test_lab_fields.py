import numpy as np
import pytest
from helpers import create_detections

from toxoscope.core.objects import ObjectClass
from toxoscope.models.bundle import DetectionModel
from toxoscope.training.adaptation import lab_fields
from toxoscope.training.adaptation.lab_fields import LabField, mine_field

PARASITE, OTHER = ObjectClass.PARASITE, ObjectClass.OTHER


@pytest.mark.parametrize(
    ("is_control", "corrections", "expected_labels", "expected_locations"),
    [
        (False, [], {50: PARASITE, 100: OTHER}, []),
        (True, [], {}, [50, 100]),
        (False, [(50, 50, OTHER, 0), (100, 50, PARASITE, 1)], {100: PARASITE}, [50, 100]),
    ],
)
def test_mining_uses_corrections_then_control_flag_then_scores(
    monkeypatch, is_control, corrections, expected_labels, expected_locations
):
    detections = create_detections((50, 50, PARASITE, 0.99), (100, 50, OTHER, 0.4), (150, 50, OTHER, 0))
    monkeypatch.setattr(lab_fields, "detect_objects", lambda *_: detections)
    field = LabField(
        "", np.zeros((200, 200, 3), np.uint8), False, is_control, create_detections(*corrections).to_annotations()
    )
    mined = mine_field(field, DetectionModel())
    labels = mined.real_field.annotations
    assert dict(zip(labels.centers[:, 0].tolist(), labels.class_ids.tolist(), strict=True)) == expected_labels
    assert mined.locations[:, 0].tolist() == expected_locations
