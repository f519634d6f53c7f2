import numpy as np
import pytest

from toxoscope.imaging.illumination import NormalizedImage


@pytest.mark.parametrize("seed", range(6))
def test_each_pyramid_level_holds_the_means_of_complete_blocks(seed):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(256, size=(*rng.integers(390, 900, 2), 3), dtype=np.uint8)
    pyramid = NormalizedImage.from_pixels(pixels).pyramid
    assert 2 in pyramid
    for factor, level in pyramid.items():
        height, width = (side // factor for side in pixels.shape[:2])
        blocks = pixels[: height * factor, : width * factor].reshape(height, factor, width, factor, 3)
        np.testing.assert_allclose(level, blocks.mean((1, 3)) / 255, atol=5e-4)


@pytest.mark.parametrize("zoom", [0.2, 0.45, 1.3])
def test_bit_depth_does_not_change_a_resampled_region(zoom):
    pixels = np.random.default_rng(0).integers(100, 256, (801, 903, 3), dtype=np.uint8)
    copies = pixels, pixels * np.uint16(257), pixels / np.float32(255)
    expected, *others = (NormalizedImage.from_pixels(copy).resample_region(zoom, (31, 20, 700, 801)) for copy in copies)
    np.testing.assert_array_equal(others, [expected] * 2)
