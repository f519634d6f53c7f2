from dataclasses import replace

import cv2
import numpy as np
import pytest
from image_files import draw_field

from toxoscope.imaging.illumination import NormalizedImage

RGB = draw_field(width=640, height=480, cell_count=200)


def get_valid_fraction(pixels):
    return NormalizedImage.from_pixels(pixels).valid_mask.mean()


@pytest.mark.parametrize("value", [0, 255])
@pytest.mark.parametrize("padding", [(240, 240, 320, 320), (0, 0, 0, 300), (0, 100, 50, 0)])
@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_padding_is_not_valid(value, padding, suffix):
    padded = cv2.copyMakeBorder(RGB, *padding, cv2.BORDER_CONSTANT, value=(value,) * 3)
    padded = cv2.imdecode(cv2.imencode(suffix, padded)[1], cv2.IMREAD_COLOR)
    assert get_valid_fraction(padded) == pytest.approx(RGB.size / padded.size, rel=0.07)


@pytest.mark.parametrize("value", [0, 255])
@pytest.mark.parametrize(("left", "top"), [(0, 0), (160, 120), (480, 120)])
def test_missing_tile_is_not_valid(value, left, top):
    mosaic = RGB.copy()
    mosaic[top : top + 120, left : left + 160] = value
    assert get_valid_fraction(mosaic) == pytest.approx(15 / 16, abs=0.01)


@pytest.mark.parametrize("cell_count", [1, 10, 200])
@pytest.mark.parametrize("has_grid", [False, True])
def test_overexposed_background_is_valid(cell_count, has_grid):
    pixels = cv2.convertScaleAbs(draw_field(width=640, height=480, cell_count=cell_count), alpha=1.3)
    if has_grid:
        pixels[50::100] = pixels[:, 50::100] = 80
    assert get_valid_fraction(pixels) == 1


def test_eyepiece_surround_is_not_valid():
    circle = cv2.circle(np.zeros_like(RGB), (320, 240), 230, (1, 1, 1), -1)
    assert get_valid_fraction(RGB * circle) == pytest.approx(circle.mean(), abs=0.04)


def test_dark_background_between_bright_objects_is_valid():
    objects = np.zeros_like(RGB)
    for center in ((120, 300), (320, 200), (520, 320)):
        cv2.circle(objects, center, 80, (1, 1, 1), -1)
    assert get_valid_fraction(RGB * objects) == 1


@pytest.mark.parametrize("zoom", [0.06, 0.12, 0.24])
@pytest.mark.parametrize("box", [None, (301, 207, 1502, 1100)])
def test_the_cached_pyramid_resamples_like_the_pixels(zoom, box):
    field = NormalizedImage.from_pixels(cv2.resize(RGB, (2561, 1921), interpolation=cv2.INTER_CUBIC))
    expected = replace(field, pyramid={}).resample_region(zoom, box)
    assert np.abs(field.resample_region(zoom, box) - expected).mean() < 0.15 * expected.std()
