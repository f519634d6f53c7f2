import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import (
    count_parasites,
    create_box_entry,
    create_detections,
    create_field_result,
    read_csv_rows,
    save_image,
    write_json,
)

from toxoscope.cli.main import main
from toxoscope.core.objects import ObjectClass
from toxoscope.core.results import Status
from toxoscope.evaluation import crops
from toxoscope.inference.pipeline import InferencePipeline
from toxoscope.io.box_annotations import read_boxes
from toxoscope.storage import sources
from toxoscope.synthesis.sample import SAMPLE_UM_PER_PX


@pytest.fixture
def evaluate(tmp_path):
    """Run `toxoscope evaluate`, and return each metric's value and sample size."""

    def run(*args):
        assert main(["evaluate", *map(str, args), "--out", str(tmp_path / "out")]) == 0
        assert (tmp_path / "out" / "evaluation.png").stat().st_size > 10_000
        table = read_csv_rows(tmp_path / "out" / "metrics.csv")
        return {row["measure"]: (float(row["value"] or "nan"), int(row["cases"])) for row in table}

    return run


@pytest.fixture(autouse=True)
def screen_image(monkeypatch, smear):
    """A fake predictor: the ground truth for smear.png, a refusal for black.png, and no objects otherwise."""
    truth = smear[1].to_detections()
    truth = replace(truth, scores=(truth.class_ids == ObjectClass.PARASITE).astype(np.float32))

    def screen(self, request, *_):
        path = request.path
        detections = truth if path.name == "smear.png" else create_detections()
        field = replace(create_field_result(detections, path), width=640, height=640, um_per_px=SAMPLE_UM_PER_PX)
        return replace(field, status=Status.NOT_ASSESSABLE, message="Black.") if path.name == "black.png" else field

    monkeypatch.setattr(InferencePipeline, "screen_image", screen)
    return screen


def test_crops_are_labeled_by_directory_and_overrides(evaluate, tmp_path, monkeypatch):
    def detect_dark_center(_, image):
        y, x = np.array(image.shape[:2]) // 2
        return create_detections(
            (x, y, ObjectClass.PARASITE, 0.9) if image[y, x, 0] < 0.5 else (x, y, ObjectClass.RED_CELL, 0)
        )

    monkeypatch.setattr(crops, "detect_in_image", detect_dark_center)
    for name, centers in (("Toxoplasma_400X", (20, 20, 20, 200)), ("RBCs", (200, 200))):
        for index, value in enumerate(centers):
            pixels = np.pad(np.full((10, 10), value, np.uint8), 20, constant_values=220)
            save_image(tmp_path / "crops" / name / f"{index}.png", pixels)
    metrics = evaluate(tmp_path / "crops")
    assert (metrics["recall"], metrics["precision"]) == ((0.75, 4), (1, 3))
    assert evaluate(tmp_path / "crops", "--parasites", "rbcs", "--hosts", "Toxoplasma 400X")["recall"] == (0, 2)


def test_missing_surplus_and_difficult_boxes(evaluate, boxes_file, smear, tmp_path):
    count, metrics = count_parasites(smear[1]), evaluate(boxes_file, "--parasites", "=ring")
    assert metrics["recall"] == metrics["precision"] == metrics["AP50 all parasites"] == (1, count)
    assert "'=ring" in [row["label"] for row in read_csv_rows(tmp_path / "out" / "confusion.csv")]

    (labels,) = json.loads(boxes_file.read_text())
    first, second = [item for item in labels["objects"] if item["category"] == "tachyzoite"][:2]
    first["category"] = "difficult"
    labels["objects"].remove(second)
    labels["objects"] += create_box_entry("", [[0, 0, 3, 3]], ["tachyzoite"])["objects"]
    metrics = evaluate(write_json(boxes_file, [labels]), "--parasites", "=ring")
    assert metrics["recall"] == metrics["precision"] == (pytest.approx((count - 2) / (count - 1), abs=1e-4), count - 1)


def test_refused_field_is_reported_and_not_scored(evaluate, boxes_file, smear, capsys):
    save_image(boxes_file.with_name("black.png"), 0 * smear[0])
    labels = [*json.loads(boxes_file.read_text()), create_box_entry("black.png", [], [])]
    assert evaluate(write_json(boxes_file, labels))["count difference"][1] == 1
    assert "Left out: boxes.json, entry 2 (black.png): Black." in capsys.readouterr().out


def test_blank_fields_without_labels_have_equal_counts_and_no_recall(evaluate, tmp_path):
    save_image(tmp_path / "blank.png", np.full((640, 640, 3), 220, np.uint8))
    metrics = evaluate(write_json(tmp_path / "boxes.json", [create_box_entry("blank.png", [], [])]))
    assert metrics["count difference"] == (0, 1)
    assert np.isnan(metrics["recall"][0])
    assert read_csv_rows(tmp_path / "out" / "confusion.csv") == []


def test_signed_off_casebook_and_its_exported_boxes_score_equally(
    evaluate, casebook, screen_image, smear_file, tmp_path, capsys
):
    slide_id, (job,) = sources.import_paths(casebook, [smear_file]), casebook.queue.list_jobs()
    casebook.queue.save_results(job, sources.compute_fingerprint(job.path), [(screen_image(None, job), b"")])
    field = next(casebook.iter_fields(slide_id))
    casebook.save_corrections(
        [field.toggle_parasite(*field.objects.filter_by_class(ObjectClass.PARASITE).centers[0], None)]
    )
    assert main(["evaluate", "--out", str(tmp_path)]) == 2
    assert "no signed-off slide" in capsys.readouterr().err

    casebook.update_slide(slide_id, signed_by="the tester")
    metrics, count = evaluate(), count_parasites(field.objects)
    assert metrics["precision"] == (pytest.approx(1 - 1 / count, abs=1e-4), count)
    assert metrics["recall"] == (1, count - 1)
    assert main(["export", "--boxes", "--out", str(tmp_path / "export")]) == 0
    assert read_boxes(tmp_path / "export" / "boxes.json")[0].names.count("parasite") == count - 1
    assert evaluate(tmp_path / "export" / "boxes.json")["F1"] == metrics["F1"]
