import json

import numpy as np
import pytest
import torch
from helpers import count_parasites, create_box_entry, read_csv_rows, save_image, write_json

from toxoscope.cli.main import main
from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.objects import ObjectClass
from toxoscope.io.app_paths import BUNDLED_MODEL
from toxoscope.io.box_annotations import read_boxes
from toxoscope.synthesis.sample import SAMPLE_UM_PER_PX
from toxoscope.training.box_training import BoxTrainingConfig, resolve_training_classes, train_from_boxes


def test_unknown_class_is_rejected_before_training(boxes_file, tmp_path, capsys):
    assert main(["train", "--boxes", str(boxes_file), "--out", str(tmp_path / "own.toxo")]) == 2
    assert "“=ring”. List each of them after --parasites" in capsys.readouterr().err
    assert not list(tmp_path.glob("own*"))


def test_unknown_pixel_size_is_rejected(tmp_path, capsys):
    save_image(tmp_path / "blank.png", np.full((200, 200), 200, np.uint8))
    boxes_path = write_json(tmp_path / "boxes.json", [create_box_entry("blank.png", [[10, 10, 30, 30]], ["RBC"])])
    assert main(["train", "--boxes", str(boxes_path), "--out", str(tmp_path / "own.toxo")]) == 2
    assert "entry 1 (blank.png): the pixel size is unknown" in capsys.readouterr().err


@pytest.mark.parametrize("change", [None, "pixels", "box", "pixel size"])
def test_checkpoints_are_reused_only_for_identical_data(boxes_file, smear, smear_file, tmp_path, change):
    def start_training():
        fields = read_boxes(boxes_file)
        classes = resolve_training_classes(fields, {"=ring": ObjectClass.PARASITE})
        config, device = BoxTrainingConfig(), torch.device("cpu")
        return next(train_from_boxes(config, fields, classes, tmp_path / "own.toxo", device, BUNDLED_MODEL))

    (labels,) = json.loads(boxes_file.read_text())
    labels["image"]["um_per_px"] = SAMPLE_UM_PER_PX
    write_json(boxes_file, [labels])
    first_progress = start_training()
    if change is None:
        assert start_training() == first_progress
        return
    labels["objects"][0]["bounding_box"]["maximum"]["c"] += change == "box"
    labels["image"]["um_per_px"] *= 2 if change == "pixel size" else 1
    write_json(boxes_file, [labels])
    save_image(smear_file, smear[0][::-1] if change == "pixels" else smear[0])
    with pytest.raises(ToxoscopeError, match="checkpoints of other data"):
        start_training()


def test_trained_model_counts_its_own_classes(boxes_file, smear, smear_file, tmp_path):
    """The model is tested on its training field; the tolerances allow for its 150 training steps."""
    (labels,) = json.loads(boxes_file.read_text())
    write_json(boxes_file, [labels | {"image": labels["image"] | {"um_per_px": SAMPLE_UM_PER_PX}}])
    model, options = str(tmp_path / "own.toxo"), ["--um-per-px", str(SAMPLE_UM_PER_PX), "--out", str(tmp_path)]
    assert main(["train", "--boxes", str(boxes_file), "--parasites", "=ring", "--out", model, "--effort", "0.03"]) == 0
    assert main(["screen", str(smear_file), "--model", model, *options]) == 0
    (counts,), categories = (
        read_csv_rows(tmp_path / "counts.csv"),
        [row["category"] for row in read_csv_rows(tmp_path / "objects.csv")],
    )
    assert int(counts["parasites"]) == int(counts["count =ring"]) + int(counts["count tachyzoite"])
    assert int(counts["parasites"]) == pytest.approx(count_parasites(smear[1]), rel=0.25)
    assert int(counts["count RBC"]) == int(counts["host_cells"]) == categories.count("RBC") > 10
    assert main(["evaluate", str(boxes_file), "--model", model, *options]) == 0
    assert {row["measure"]: float(row["value"] or 0) for row in read_csv_rows(tmp_path / "metrics.csv")}[
        "AP50 RBC"
    ] > 0.8
