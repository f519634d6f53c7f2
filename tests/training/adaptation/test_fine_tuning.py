import cv2
import pytest
import torch
from helpers import save_image

from toxoscope.cli.main import main
from toxoscope.core.objects import ObjectClass
from toxoscope.io.app_paths import BUNDLED_MODEL
from toxoscope.models.bundle import DetectionModel
from toxoscope.models.serialization import load_model, save_model
from toxoscope.synthesis.sample import SAMPLE_UM_PER_PX, render_sample
from toxoscope.training.adaptation.fine_tuning import Adaptation, AdaptationConfig
from toxoscope.training.adaptation.lab_fields import LabFile

CPU = torch.device("cpu")
# A rendered check runs only if its scenes hold a parasite, which too few check_scenes leave to chance.
SHORT_RUN = AdaptationConfig(training_steps=2, rendered_scenes=4, check_scenes=24)


def test_too_small_an_area_is_refused(smear_file, tmp_path, capsys):
    assert main(["adapt", str(smear_file), "--out", str(tmp_path / "new.toxo")]) == 2
    assert "too little to learn from" in capsys.readouterr().err
    assert not (tmp_path / "new.toxo").exists()


def test_run_skips_unreadable_files_checks_marked_fields_and_keeps_the_starting_model(tmp_path):
    (tmp_path / "damaged.png").write_bytes(b"\x89PNG truncated")
    files = [LabFile(tmp_path / "damaged.png"), LabFile(tmp_path / "missing.png")]
    for seed in range(4):
        pixels, truth = render_sample(seed, parasites=seed > 1)
        corrections = {1: truth.filter_by_class(ObjectClass.PARASITE)[:3]}
        files.append(LabFile(save_image(tmp_path / f"{seed}.png", pixels), SAMPLE_UM_PER_PX, seed <= 1, corrections))
    adaptation = Adaptation(BUNDLED_MODEL, files, "adapted", CPU, SHORT_RUN)
    assert {"heatmaps", "anchor", "cycle"} <= {name for step in adaptation.run_stages() for name in step.losses}
    assert len(adaptation.fields) == 4
    assert sorted(("damaged.png" in message, "missing.png" in message) for message in adaptation.skipped) == [
        (False, True),
        (True, False),
    ]
    assert [check.denominator for check in adaptation.comparison.checks[3:]] == [
        *["in 1 field"] * 2,
        "of 3 corrections",
    ]
    starting, adapted = (m.primary.detector.maps.weight for m in (adaptation.starting_model, adaptation.adapted_model))
    assert torch.equal(starting, load_model().primary.detector.maps.weight)
    assert not torch.equal(starting, adapted)
    assert adaptation.adapted_model.config.provenance["adapted"]["from"] == adaptation.starting_model.label


@pytest.mark.parametrize(("is_grayscale", "expected"), [(False, "primary"), (True, "gray")])
def test_of_separate_detection_models_only_the_fields_own_is_trained(tmp_path, is_grayscale, expected):
    model = load_model()
    model.gray = DetectionModel(model.select_model(True).config)
    save_model(model, tmp_path / "start.toxo")
    images = [render_sample(seed)[0] for seed in range(3)]
    images = [cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in images] if is_grayscale else images
    files = [
        LabFile(save_image(tmp_path / f"{index}.png", pixels), SAMPLE_UM_PER_PX) for index, pixels in enumerate(images)
    ]
    adaptation = Adaptation(tmp_path / "start.toxo", files, "adapted", CPU, SHORT_RUN)
    list(adaptation.run_stages())
    before, after = adaptation.starting_model.state_dict(), adaptation.adapted_model.state_dict()
    assert {name.partition(".")[0] for name in before if not torch.equal(before[name], after[name])} == {expected}
