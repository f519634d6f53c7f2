import numpy as np
import pytest
from helpers import create_detections
from hypothesis import given
from hypothesis import strategies as st

from toxoscope.core.geometry import RAY_DIRECTIONS
from toxoscope.core.matching import find_sorted_pairs
from toxoscope.core.objects import Candidates, ObjectClass
from toxoscope.imaging.display import ImagePyramid
from toxoscope.imaging.tiling import iterate_tiles
from toxoscope.inference.crops import extract_crops
from toxoscope.inference.suppression import suppress_non_maxima
from toxoscope.synthesis.scenes import render_scene


@given(st.integers(1, 300), st.integers(1, 300), st.integers(10, 200), st.integers(0, 30))
def test_every_pixel_has_one_owner(width, height, side, margin):
    owners = np.zeros((height, width), int)
    for (left, top, right, bottom), padded in iterate_tiles((0, 0, width, height), side, margin):
        owners[top:bottom, left:right] += 1
        assert max(right - left, bottom - top) <= side
        assert padded == (
            max(left - margin, 0),
            max(top - margin, 0),
            min(right + margin, width),
            min(bottom + margin, height),
        )
    assert (owners == 1).all()


@given(st.integers(0, 10_000), st.floats(0.5, 30), st.integers(0, 40))
def test_pairs_agree_with_brute_force(seed, reach, count):
    rng = np.random.default_rng(seed)
    points, others = rng.uniform(-50, 50, (30, 2)), rng.uniform(-50, 50, (count, 2))
    first, second, distances = find_sorted_pairs(points, others, reach)
    expected = np.argwhere(np.linalg.norm(points[:, None] - others, axis=2) < reach)
    assert sorted(zip(first, second, strict=True)) == sorted(map(tuple, expected))
    assert (np.diff(distances) >= 0).all()


def test_a_dropped_object_does_not_drop_others():
    chain = create_detections(*((x, 0, ObjectClass.PARASITE, 1) for x in (0, 4, 8)))
    assert suppress_non_maxima(chain, 5).centers[:, 0].tolist() == [0, 8]


def test_a_crop_is_centred_and_levelled():
    image = np.ones((100, 100, 3), np.float32)
    image[40:60, 28:32] = 0
    upright = Candidates.from_arrays(
        [30, 50], 1 / np.linalg.norm(RAY_DIRECTIONS / (2, 10), axis=1), [ObjectClass.PARASITE]
    )
    y, x = np.nonzero(extract_crops(image, upright)[0, ..., 0] < 0.5)
    assert (x.mean(), y.mean()) == pytest.approx((23.5, 15.5))
    assert (np.ptp(x) + 1, np.ptp(y) + 1) == (18, 4)


@pytest.mark.parametrize("zoom", [0.1, 1, 3])
def test_a_view_shows_a_mark_where_it_is(zoom):
    pixels = np.zeros((300, 40_000, 3), np.uint8)
    pixels[100:140, 35_000:35_040] = 255
    y, x = np.nonzero(ImagePyramid(pixels).render_view(np.array([34_950, 50]), zoom, (400, 400))[..., 0] > 128)
    assert (x.mean() + 0.5, y.mean() + 0.5) == pytest.approx((70 * zoom, 70 * zoom), abs=1)


def test_rendering_is_repeatable_and_its_truth_turns_with_it():
    scene, again = (render_scene(np.random.default_rng(3), 200, 4) for _ in range(2))
    assert np.array_equal(scene.image, again.image)

    def under_outlines(scene):
        x, y = (scene.truth.outlines + 0.001 * (scene.truth.centers[:, None] - 99)).astype(int).clip(0, 199).T
        return scene.image[y, x, 1].mean(0)

    assert len(scene.truth) > 3
    assert under_outlines(scene.rotate_clockwise(1)) == pytest.approx(under_outlines(scene), abs=0.03)
