import cv2
import numpy as np
import pytest
from helpers import DATA, needs_real_data

from toxoscope.assays.chambers import PRESETS, measure_pixel_size
from toxoscope.assays.grid_detection import detect_grid
from toxoscope.assays.grid_suppression import suppress_grid
from toxoscope.core.grid import Grid
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.synthesis.chamber import ChamberGrid, render_chamber

NEUBAUER_GAPS_UM = PRESETS["neubauer-improved"].gaps_um


@pytest.mark.parametrize("contrast", [0.6, 0.12, -0.12, -0.4])
@pytest.mark.parametrize("angle", [0, 0.03, 0.4, np.pi / 4, 1.3])
def test_grid_gives_the_pixel_size_and_is_removed(contrast, angle):
    grid = ChamberGrid(angle=angle, origin_um=(70, 95), contrast=contrast, triple_interval=4)
    pixels, _ = render_chamber(1, grid, side_px=600, parasite_count=20)
    without_grid, _ = render_chamber(1, ChamberGrid(contrast=0), side_px=600, parasite_count=20)
    detected = detect_grid(image := NormalizedImage.from_pixels(pixels))
    assert measure_pixel_size(detected.grid, NEUBAUER_GAPS_UM) == pytest.approx(0.3, rel=0.01)
    assert detected.grid.compute_area_px(detected.grid.squares[:1]) * 0.3**2 == pytest.approx(50**2, rel=0.03)
    errors = [np.square(1.0 * result - without_grid).mean() for result in (pixels, suppress_grid(image, detected))]
    assert errors[1] < 0.1 * errors[0]


def test_large_neubauer_squares_are_told_from_small_ones_by_line_width():
    pixels, _ = render_chamber(1, ChamberGrid(250, 0.1, (100, 60), 2), side_px=800, um_per_px=0.55, parasite_count=5)
    grid = detect_grid(NormalizedImage.from_pixels(pixels)).grid
    assert measure_pixel_size(grid, NEUBAUER_GAPS_UM) == pytest.approx(0.55, rel=0.01)


def test_gaps_must_fit_the_chamber():
    buerker = Grid((0, np.pi / 2), ((0, 100, 500, 600), (50, 450, 550)), 4)
    assert measure_pixel_size(buerker, PRESETS["buerker"].gaps_um) == pytest.approx(0.5)
    assert measure_pixel_size(Grid((0, np.pi / 2), ((0, 100, 250, 480), ()), 4), NEUBAUER_GAPS_UM) is None
    assert measure_pixel_size(Grid((0, np.pi / 2), ((10,), (20,)), 4), NEUBAUER_GAPS_UM) is None


@pytest.mark.parametrize("is_expected", [False, True])
def test_images_without_lines_have_no_grid(smear, is_expected):
    suspension, _ = render_chamber(1, ChamberGrid(contrast=0), side_px=500, parasite_count=60)
    for pixels in (smear[0], suspension, np.zeros((200, 200, 3), np.uint8), np.ones((5, 900, 3), np.uint8)):
        assert detect_grid(NormalizedImage.from_pixels(pixels), is_expected=is_expected) is None


@needs_real_data
@pytest.mark.parametrize(("name", "expected"), [("001", 0.468), ("006", 0.347), ("008", 0.187), ("017", 0.16)])
def test_real_neubauer_fields_give_their_pixel_size(name, expected):
    pixels = cv2.imread(str(DATA / "train" / "specimens" / "neubauer_yeast" / f"{name}.jpg"), cv2.IMREAD_COLOR_RGB)
    grid = detect_grid(NormalizedImage.from_pixels(pixels)).grid
    assert measure_pixel_size(grid, NEUBAUER_GAPS_UM) == pytest.approx(expected, rel=0.05)


@needs_real_data
def test_rows_of_parasites_in_a_padded_mosaic_are_no_grid():
    pixels = cv2.imread(str(DATA / "inputs" / "missing_corner_tile" / "mosaic.png"), cv2.IMREAD_COLOR_RGB)
    assert detect_grid(NormalizedImage.from_pixels(pixels)) is None


@pytest.mark.parametrize(("dash_length", "is_grid"), [(8, False), (14, True)])
def test_only_continuous_lines_form_a_grid(dash_length, is_grid):
    y, x = np.indices((600, 600))
    is_dark = ((x % 150 // 4 == 20) & (y % 14 < dash_length)) | ((y % 150 // 4 == 20) & (x % 14 < dash_length))
    pixels = np.where(is_dark, 110, 200)[..., None] + np.random.default_rng(0).integers(5, size=(600, 600, 3))
    assert bool(detect_grid(NormalizedImage.from_pixels(pixels.astype(np.uint8)))) == is_grid
