import cv2
import numpy as np
import pytest
from helpers import DATA, count_parasites, needs_real_data

from toxoscope.core.objects import ObjectClass
from toxoscope.core.quality import RefusalReason, RegionState
from toxoscope.core.results import Status
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.quality_prediction import QualityPredictor
from toxoscope.io.images import read_field_images
from toxoscope.models.config import QUALITY_PX_PER_UM
from toxoscope.synthesis import clutter
from toxoscope.synthesis.canvas import Canvas, apply_blur
from toxoscope.synthesis.optics import Optics, simulate_optics
from toxoscope.synthesis.sample import GIEMSA, SAMPLE_UM_PER_PX, render_sample
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_tachyzoite


def render_document():
    page = np.full((600, 800, 3), 250, np.uint8)
    for y in range(40, 600, 30):
        text = f"Sample {y} was received on Monday and stained the same day."
        cv2.putText(page, text, (30, y), 0, 0.7, (20, 20, 20), 2)
    return page


def render_sparse_field(seed, parasite_count, blur_um=0.15):
    """Return a hazy, vignetted field with `parasite_count` parasites and nothing else."""
    rng = np.random.default_rng(seed)
    canvas = Canvas(rng, 640, 1 / SAMPLE_UM_PER_PX)
    for _ in range(parasite_count):
        draw_tachyzoite(
            canvas, TachyzoiteParameters(GIEMSA, 6.2, 2.3, 0.4, 0.1), rng.uniform(10, 80, 2), rng.uniform(0, 6)
        )
    clutter.draw_haze(canvas, GIEMSA, 0.015)
    image = apply_blur(
        simulate_optics(rng, canvas.density, Optics.STAINED, canvas.px_per_um), blur_um * canvas.px_per_um
    )
    illumination = 220 * (1 - 0.25 * np.hypot(*np.ogrid[-1:1:640j, -1:1:640j])[..., None] ** 2)
    return (image * illumination + rng.normal(0, 1.5, image.shape)).clip(0, 255).astype(np.uint8)


def render_fluorescence(pixels):
    return ((225 - pixels[..., 1:2].astype(int)).clip(0) ** 2 / 160 * (0.1, 1, 0.2) + 6).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("degrade", "reason"),
    [
        (lambda pixels: 0 * pixels, RefusalReason.UNDEREXPOSED),
        (lambda pixels: pixels // 40, RefusalReason.UNDEREXPOSED),
        (lambda pixels: (pixels // 40).astype(np.uint16), RefusalReason.UNDEREXPOSED),
        (lambda pixels: 0 * pixels + 255, RefusalReason.OVEREXPOSED),
        (lambda pixels: (pixels * 3.0).clip(0, 255).astype(np.uint8), RefusalReason.OVEREXPOSED),
        (lambda pixels: render_document(), RefusalReason.NOT_MICROGRAPH),
        (render_fluorescence, RefusalReason.FLUORESCENCE),
    ],
)
@pytest.mark.parametrize("um_per_px", [None, SAMPLE_UM_PER_PX])
def test_an_unusable_field_is_refused_by_name(screen, smear, degrade, reason, um_per_px):
    result = screen(degrade(smear[0]), um_per_px)
    assert (result.status, result.reason) == (Status.NOT_ASSESSABLE, reason)


@pytest.mark.parametrize(
    ("degrade", "reason"),
    [
        (lambda pixels: apply_blur(pixels, 2 / SAMPLE_UM_PER_PX), RefusalReason.OUT_OF_FOCUS),
        (lambda pixels: pixels[:20, :1], RefusalReason.TOO_SMALL),
    ],
)
def test_a_blurred_or_tiny_field_is_refused_with_or_without_a_pixel_size(screen, smear, degrade, reason):
    assert screen(degrade(smear[0]), SAMPLE_UM_PER_PX).reason is reason
    assert screen(degrade(smear[0])).reason in (reason, RefusalReason.UNKNOWN_PIXEL_SIZE)


@pytest.mark.parametrize("noise", [0.5, 2, 6])
def test_an_empty_field_counts_zero(screen, noise):
    pixels = np.random.default_rng(0).normal((215, 210, 220), noise, (480, 640, 3)).astype(np.uint8)
    result = screen(pixels, SAMPLE_UM_PER_PX)
    assert (result.status, count_parasites(result.objects), result.region_states.size) == (Status.OK, 0, 0)


@pytest.mark.parametrize("parasite_count", [0, 1])
def test_sparse_fields_are_counted_with_at_most_one_miss_in_five(screen, parasite_count):
    results = [screen(render_sparse_field(seed, parasite_count), SAMPLE_UM_PER_PX) for seed in range(10)]
    assert {result.status for result in results} == {Status.OK}
    assert 8 * parasite_count <= sum(count_parasites(result.objects) for result in results) <= 10 * parasite_count


def test_a_lone_parasite_on_bare_glass_is_never_taken_for_another_kind_of_image(screen):
    assert {screen(render_sparse_field(seed, 1), SAMPLE_UM_PER_PX).status for seed in range(10, 70)} == {Status.OK}


@pytest.mark.parametrize("seed", range(5))
def test_blurred_parasites_on_bare_glass_are_not_in_the_examined_area(screen, seed):
    assert screen(render_sparse_field(seed, 3, blur_um=2.5), SAMPLE_UM_PER_PX).reason is RefusalReason.OUT_OF_FOCUS


@pytest.mark.parametrize("seed", range(4))
def test_a_blurred_half_is_left_out_of_the_count_and_the_area(screen, seed):
    pixels, truth = render_sample(seed)
    whole = screen(pixels, SAMPLE_UM_PER_PX)
    pixels[:, 450:] = apply_blur(pixels, 2.5 / SAMPLE_UM_PER_PX)[:, 450:]
    half = screen(pixels, SAMPLE_UM_PER_PX)
    assert half.assessed_mm2 / whole.assessed_mm2 == pytest.approx(0.5, abs=0.15)
    assert (half.region_states[:, -8:] == RegionState.BLURRED).mean() > 0.95
    assert half.objects.centers[:, 0].max() < 600
    assert count_parasites(half.objects) >= 0.8 * len(
        truth.filter_by_class(ObjectClass.PARASITE).filter_by_box(0, 0, 380, 900)
    )
    assert "out of focus" in half.message


@pytest.mark.parametrize(
    ("value", "states"), [(0, [RegionState.OUTSIDE]), (255, [RegionState.OUTSIDE, RegionState.SATURATED])]
)
def test_a_surround_or_glare_is_left_out_of_the_area(screen, value, states):
    pixels = (render_sample(0)[0] * 0.85).astype(np.uint8)
    is_disc = np.hypot(*np.ogrid[-1:1:900j, -1:1:900j]) < (0.5 if value else 1)
    pixels[is_disc == bool(value)] = value
    result = screen(pixels, SAMPLE_UM_PER_PX)
    assert np.isin(result.region_states, states).mean() == pytest.approx(0.2, abs=0.05)
    assert result.assessed_mm2 / (900 * SAMPLE_UM_PER_PX / 1000) ** 2 == pytest.approx(0.8, abs=0.06)


@needs_real_data
@pytest.mark.parametrize("blur_um", [2.5, 4])
@pytest.mark.parametrize(
    ("name", "um_per_px"),
    [("toxoplasma/dense_400x.png", 0.33), ("toxoplasma/smear_1000x.png", 0.13), ("spiked/11.jpg", 0.11)],
)
def test_blurred_real_fields_get_no_count(screen, name, um_per_px, blur_um):
    pixels = apply_blur(next(read_field_images(DATA / "eval" / name)).pixels, blur_um / um_per_px)
    assert screen(pixels, um_per_px).reason is RefusalReason.OUT_OF_FOCUS
    assert screen(pixels).status is Status.NOT_ASSESSABLE


@needs_real_data
@pytest.mark.parametrize(
    ("name", "um_per_px", "reason"),
    [
        ("bacteria/Sample000193.png", 0.12, RefusalReason.NONE),
        ("banana_bunches/Banana_002.jpg", None, RefusalReason.NOT_MICROGRAPH),
        ("banana_bunches/Banana_013.jpg", None, RefusalReason.NOT_MICROGRAPH),
        ("specimens/pa_placenta_he/000.jpg", 0.5, RefusalReason.TISSUE_SECTION),
    ],
)
def test_real_images_get_their_reason(pipeline, name, um_per_px, reason):
    assert next(pipeline.screen_file(DATA / "train" / name, um_per_px))[0].reason is reason


def test_empty_tiles_do_not_outvote_a_covered_one(pipeline, smear):
    cells = NormalizedImage.from_pixels(smear[0]).resample_region(QUALITY_PX_PER_UM * SAMPLE_UM_PER_PX)
    tile = np.pad(cells, ((0, 512 - len(cells)),) * 2 + ((0, 0),), "symmetric")
    sparse = np.pad(tile, ((0, 512), (0, 512), (0, 0)), constant_values=1)
    expected, actual = (
        QualityPredictor(pipeline.model, NormalizedImage.from_normalized(image)).predict_field(1 / QUALITY_PX_PER_UM)
        for image in (tile, sparse)
    )
    assert actual.scales == pytest.approx(expected.scales, abs=0.05)
    assert actual.modalities == pytest.approx(expected.modalities, abs=0.05)
