import subprocess
import sys

import numpy as np
import pytest
import torch
from helpers import DATA, count_parasites, needs_real_data, save_image

from toxoscope.core.matching import MatchCounts, count_matches
from toxoscope.core.objects import HOST_CLASSES, ObjectClass
from toxoscope.core.results import Status
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference import devices
from toxoscope.inference import pipeline as pipeline_module
from toxoscope.inference.detection import detect_in_tiles, detect_objects
from toxoscope.inference.pipeline import InferencePipeline
from toxoscope.inference.postprocessing import postprocess_detections
from toxoscope.inference.request import ScreeningRequest
from toxoscope.models.serialization import load_model
from toxoscope.synthesis.sample import SAMPLE_UM_PER_PX, render_sample


def count_class_matches(expected, detected, *classes):
    centers = (objects.filter_by_class(*classes).centers for objects in (expected, detected))
    return count_matches(*centers, SAMPLE_UM_PER_PX)


def test_rendered_smears_reach_an_f1_of_95_percent_without_a_pixel_size(screen):
    pairs = [(truth, screen(pixels).objects) for pixels, truth in (render_sample(seed, 640) for seed in range(12))]
    for classes in ((ObjectClass.PARASITE,), HOST_CLASSES):
        counts = sum((count_class_matches(*pair, *classes) for pair in pairs), MatchCounts())
        assert counts.true_positives > 100
        assert counts.f1 >= 0.95


def test_clean_fields_with_platelets_seldom_raise_an_alarm(screen):
    results = [screen(render_sample(seed, parasites=False)[0]) for seed in range(10)]
    assert {result.status for result in results} == {Status.OK}
    assert sum(count_parasites(result.objects) for result in results) <= 5


@pytest.mark.parametrize(("dtype", "gain"), [(np.uint16, 257), (np.uint16, 16), (np.float32, 1 / 255)])
def test_bit_depth_does_not_change_scores(screen, smear, dtype, gain):
    expected, result = screen(smear[0]), screen((smear[0] * float(gain)).astype(dtype))
    assert result.um_per_px == expected.um_per_px
    assert np.array_equal(result.objects.scores, expected.objects.scores)


def test_color_cast_vignetting_and_eyepiece_ring_do_not_change_the_count(screen, smear):
    padded = np.pad(smear[0], ((150, 150), (150, 150), (0, 0)), constant_values=236)
    radius = np.hypot(*np.ogrid[-1:1:940j, -1:1:940j])[..., None]
    degraded = (padded * (0.9, 0.7, 0.5) * (1 - 0.35 * radius**2) * (radius < 0.99)).astype(np.uint8)
    assert count_parasites(screen(degraded).objects) == pytest.approx(count_parasites(screen(smear[0]).objects), abs=1)


def test_objects_on_seams_count_once(pipeline, smear):
    field, model = NormalizedImage.from_pixels(smear[0]), pipeline.model.primary
    whole, tiled = (
        postprocess_detections(
            detect_in_tiles(model, field, SAMPLE_UM_PER_PX, None, factor), model.config, SAMPLE_UM_PER_PX
        )
        for factor in (1, 8)
    )
    for classes in ((ObjectClass.PARASITE,), HOST_CLASSES):
        assert count_class_matches(whole, tiled, *classes).error_count <= 1


def test_the_count_depends_on_the_fcgan(smear):
    model, field = load_model().primary, NormalizedImage.from_pixels(smear[0])
    count = count_parasites(detect_objects(model, field, SAMPLE_UM_PER_PX))
    model.classifier.centers = model.classifier.centers.flip(0)  # swaps parasite and other
    assert count_parasites(detect_objects(model, field, SAMPLE_UM_PER_PX)) < count / 2


def test_a_failing_gpu_gets_smaller_batches_and_then_the_cpu(smear_file, pipeline, monkeypatch):
    monkeypatch.setattr(devices, "select_device", lambda name: torch.device("meta"))  # which cannot compute
    monkeypatch.setattr(devices, "is_available", lambda name: True)
    failing = InferencePipeline(device="cuda")
    result, _ = next(failing.screen_file(smear_file))
    assert "the CPU is used" in failing.note
    assert np.array_equal(result.objects.scores, next(pipeline.screen_file(smear_file))[0].objects.scores)


@pytest.mark.parametrize("device", devices.DEVICES[1:])
def test_the_gpu_gives_the_counts_of_the_cpu(smear_file, pipeline, device):
    if not devices.is_available(device):
        pytest.skip(f"there is no {device} device")
    gpu = InferencePipeline(device=device)
    gpu_count, cpu_count = (count_parasites(next(each.screen_file(smear_file))[0].objects) for each in (gpu, pipeline))
    assert (gpu_count, gpu.note) == (cpu_count, "")


def test_an_exception_in_one_field_does_not_stop_the_others(pipeline, smear, tmp_path, monkeypatch):
    def detect_or_fail(model, field, *args):
        if field.size[1] == 300:
            raise ZeroDivisionError
        return smear[1].to_detections()

    monkeypatch.setattr(pipeline_module, "detect_in_tiles", detect_or_fail)
    requests = [ScreeningRequest(save_image(tmp_path / f"{side}.png", smear[0][:side]), 0.14) for side in (300, 400)]
    assert [result.status for ((result, _),) in pipeline.screen_files(requests)] == [Status.ERROR, Status.OK]


@needs_real_data
@pytest.mark.parametrize("options", [[], ["--auto-scale"]])
def test_real_fields_meet_the_first_targets(options):
    scorer = [sys.executable, DATA.parent / "tools" / "score_fields.py", "--first", *options]
    run = subprocess.run([*scorer, *sorted(DATA.glob("eval/*.json"))], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
