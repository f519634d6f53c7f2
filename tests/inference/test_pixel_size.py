import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import tifffile
from helpers import save_image

from toxoscope.core.quality import RefusalReason
from toxoscope.core.results import PixelSizeSource, Status
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.imaging.resampling import resize
from toxoscope.inference import pixel_size, scale_estimation
from toxoscope.inference.request import ScreeningRequest
from toxoscope.io.images import read_fields
from toxoscope.synthesis.canvas import Canvas, apply_blur
from toxoscope.synthesis.cells import draw_leukocyte
from toxoscope.synthesis.optics import Optics, simulate_optics
from toxoscope.synthesis.sample import GIEMSA, SAMPLE_UM_PER_PX, render_sample
from toxoscope.synthesis.scenes import render_scene
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_tachyzoite

EMPTY = np.random.default_rng(0).normal((215, 210, 220), 2, (640, 640, 3)).astype(np.uint8)


@pytest.fixture
def screen_slide(pipeline, tmp_path):
    def run(images, um_per_px=None, is_confirmed=False):
        paths = tuple(save_image(tmp_path / f"{index}.png", pixels) for index, pixels in enumerate(images))
        requests = (ScreeningRequest(path, um_per_px, is_confirmed, paths) for path in paths)
        return [result for ((result, _),) in pipeline.screen_files(requests)]

    return run


@pytest.mark.parametrize("seed", range(4))
def test_red_cells_give_the_pixel_size_within_12_percent(screen, seed):
    result = screen(render_sample(seed, 640)[0])
    assert result.scale_source is PixelSizeSource.ESTIMATE
    assert result.um_per_px == pytest.approx(SAMPLE_UM_PER_PX, rel=0.12)


def render_parasites(positions):
    canvas = Canvas(np.random.default_rng(1), 300, 1 / SAMPLE_UM_PER_PX)
    for position in positions:
        draw_tachyzoite(canvas, TachyzoiteParameters(GIEMSA, 6, 2.3, 0.4, 0.1), np.full(2, position), position)
    return NormalizedImage.from_pixels(
        apply_blur(simulate_optics(canvas.rng, canvas.density, Optics.STAINED, canvas.px_per_um), 1)
    )


@pytest.mark.parametrize("error_factor", [0.72, 1.35])
def test_two_parasites_correct_the_predicted_scale(pipeline, monkeypatch, error_factor):
    field = render_parasites([12, 30])
    monkeypatch.setattr(scale_estimation, "predict_scale", lambda *_: error_factor * SAMPLE_UM_PER_PX)
    assert scale_estimation.estimate_scale(pipeline.model, field) == (pytest.approx(SAMPLE_UM_PER_PX, rel=0.2), True)


@pytest.mark.parametrize("error_factor", [0.72, 1, 1.35])
def test_one_parasite_gives_no_reliable_estimate(pipeline, monkeypatch, error_factor):
    monkeypatch.setattr(scale_estimation, "predict_scale", lambda *_: error_factor * SAMPLE_UM_PER_PX)
    assert not scale_estimation.estimate_scale(pipeline.model, render_parasites([12])).is_reliable


def test_red_cells_that_the_border_cuts_do_not_bias_the_estimate(pipeline):
    def estimate_size(pixels):
        um_per_px, is_reliable = scale_estimation.estimate_scale(pipeline.model, NormalizedImage.from_pixels(pixels))
        return um_per_px if is_reliable else np.nan

    images, height = [render_sample(seed, 640)[0] for seed in range(4)], round(13 / SAMPLE_UM_PER_PX)
    ratios = [[estimate_size(image[top : top + height]) for top in (0, 200, 400)] for image in images]
    ratios = np.divide(ratios, [[estimate_size(image)] for image in images])
    assert np.isfinite(ratios).sum() >= 6
    assert np.nanmean(ratios) == pytest.approx(1, abs=0.03)


def test_an_empty_field_alone_gets_no_count(screen):
    result = screen(EMPTY)
    assert (result.status, result.reason, result.um_per_px) == (
        Status.NOT_ASSESSABLE,
        RefusalReason.UNKNOWN_PIXEL_SIZE,
        0,
    )
    assert "--um-per-px" in result.message


@pytest.mark.parametrize("optics", [Optics.BRIGHT_FIELD, Optics.PHASE, Optics.DIC])
def test_unstained_fields_are_never_counted_at_an_estimated_size(screen, optics):
    images = (render_scene(np.random.default_rng(seed), 400, 5, optics=optics).image for seed in range(4))
    assert {screen((150 * image).clip(0, 255).astype(np.uint8)).status for image in images} == {Status.NOT_ASSESSABLE}


def test_an_empty_field_borrows_only_from_its_own_camera(screen_slide, smear):
    empty, other_camera, full = screen_slide([EMPTY, EMPTY[:500], smear[0]])
    assert (empty.status, empty.scale_source, empty.um_per_px) == (Status.OK, PixelSizeSource.ESTIMATE, full.um_per_px)
    assert other_camera.reason is RefusalReason.UNKNOWN_PIXEL_SIZE


def test_concurrent_fields_estimate_each_sampled_file_once(pipeline, tmp_path, monkeypatch):
    paths = tuple(save_image(tmp_path / f"{level}.png", EMPTY[:64, :64] * 0 + level) for level in range(200, 206))
    levels = []

    def estimate_slowly(_, field):
        levels.append(field.peak)
        time.sleep(0.02)
        return scale_estimation.ScaleEstimate(SAMPLE_UM_PER_PX, is_reliable=True)

    def resolve_size(path):
        predictor = SimpleNamespace(is_scale_plausible=lambda _: True)
        return resolver.resolve(ScreeningRequest(path, slide_paths=paths), next(read_fields(path)), predictor).um_per_px

    monkeypatch.setattr(pixel_size, "estimate_scale", estimate_slowly)
    resolver = pixel_size.PixelSizeResolver(pipeline.model)
    with ThreadPoolExecutor(len(paths)) as pool:
        assert set(pool.map(resolve_size, paths)) == {SAMPLE_UM_PER_PX}
    assert len(levels) == len(set(levels)) == 3


def test_a_field_from_another_objective_keeps_its_own_size(screen_slide):
    images = [render_sample(seed, 500)[0] for seed in range(4)] + [resize(render_sample(4, 1250)[0], 500, 500)]
    sizes = [result.um_per_px / SAMPLE_UM_PER_PX for result in screen_slide(images)]
    assert sizes == pytest.approx([1, 1, 1, 1, 2.5], rel=0.15)


def test_a_field_from_a_weaker_objective_without_measurable_cells_borrows_no_size(screen_slide, smear):
    canvas = Canvas(np.random.default_rng(0), 640, 1 / (3 * SAMPLE_UM_PER_PX))
    for _ in range(200):
        draw_leukocyte(canvas, GIEMSA)
    cytology = 225 * apply_blur(simulate_optics(canvas.rng, canvas.density, Optics.STAINED, canvas.px_per_um), 0.6)
    blood, other = screen_slide([smear[0], cytology.clip(0, 255).astype(np.uint8)])
    assert (blood.status, other.reason) == (Status.OK, RefusalReason.UNKNOWN_PIXEL_SIZE)


def test_a_blurred_field_borrows_the_size_of_its_slide(screen_slide, smear):
    sharp, blurred = screen_slide([smear[0], apply_blur(smear[0], 2 / SAMPLE_UM_PER_PX)])
    assert (blurred.reason, blurred.um_per_px) == (RefusalReason.OUT_OF_FOCUS, sharp.um_per_px)


@pytest.mark.parametrize("error_factor", [0.5, 1.96])
def test_a_contradicted_size_gives_no_count_until_confirmed(screen_slide, smear, error_factor):
    stated = error_factor * SAMPLE_UM_PER_PX
    results = screen_slide([smear[0], EMPTY], stated)
    assert {result.reason for result in results} == {RefusalReason.CONTRADICTED_PIXEL_SIZE}
    assert results[0].estimated_um_per_px == pytest.approx(SAMPLE_UM_PER_PX, rel=0.15)
    (confirmed,) = screen_slide([smear[0]], stated, is_confirmed=True)
    assert (confirmed.status, confirmed.um_per_px) == (Status.OK, stated)


def test_the_user_overrides_the_file_and_the_cells_check_it(pipeline, smear, tmp_path):
    def screen_with_metadata(file_um_per_px, user_um_per_px=None):
        metadata = {"PhysicalSizeX": file_um_per_px, "PhysicalSizeY": file_um_per_px}
        tifffile.imwrite(tmp_path / "field.tif", smear[0], ome=True, metadata=metadata)
        return next(pipeline.screen_file(tmp_path / "field.tif", user_um_per_px))[0]

    assert screen_with_metadata(0.65, 0.15).um_per_px == 0.15
    assert screen_with_metadata(0.13).scale_source is PixelSizeSource.FILE
    contradicted = screen_with_metadata(0.65)
    assert contradicted.reason is RefusalReason.CONTRADICTED_PIXEL_SIZE
    assert "0.65" in contradicted.message
