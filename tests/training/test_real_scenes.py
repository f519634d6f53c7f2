import numpy as np
import pytest
from scipy import ndimage

from toxoscope.core.objects import ObjectClass
from toxoscope.core.quality import Modality
from toxoscope.training.real_fields import BACKGROUND_LEVEL, RealField
from toxoscope.training.real_scenes import compose_scene


def compose_scenes(modality, *, parasites):
    pixels = np.random.default_rng(0).normal(BACKGROUND_LEVEL, 1, (300, 300, 3)).astype(np.uint8)
    field = RealField(pixels, 4, modality)
    return [compose_scene(np.random.default_rng(seed), field, 200, parasites=parasites) for seed in range(30)]


@pytest.mark.parametrize("modality", [Modality.STAINED, Modality.UNSTAINED])
def test_a_parasite_free_scene_has_neither_labelled_nor_ignored_parasites(modality):
    for scene in compose_scenes(modality, parasites=False):
        assert len(scene.truth.filter_by_class(ObjectClass.PARASITE)) == len(scene.ignored) == 0


def test_most_parasites_on_an_empty_stained_field_are_labelled():
    scenes = compose_scenes(Modality.STAINED, parasites=True)
    labelled_count = sum(len(scene.truth.filter_by_class(ObjectClass.PARASITE)) for scene in scenes)
    assert labelled_count > 3 * sum(len(scene.ignored) for scene in scenes) > 0


def test_a_parasite_that_touches_a_dark_nucleus_is_labelled():
    y, x = np.ogrid[:300, :300]
    is_nucleus = np.hypot(x % 60 - 30, y % 60 - 30) < 16
    pixels = np.where(is_nucleus, 30, BACKGROUND_LEVEL).astype(np.uint8)[..., None].repeat(3, 2)
    field, touching_count = RealField(pixels, 4, Modality.STAINED), 0
    for seed in range(30):
        scene = compose_scene(np.random.default_rng(seed), field, 200, parasites=True)
        is_dark = scene.image[..., 1] < 0.35 * np.percentile(scene.image[..., 1], 80)
        is_in_nucleus = ndimage.binary_opening(is_dark, np.ones((13, 13)))  # wider than any tachyzoite
        columns, rows = scene.truth.filter_by_class(ObjectClass.PARASITE).outlines.astype(int).clip(0, 199).T
        touching_count += ndimage.binary_dilation(is_in_nucleus, iterations=2)[rows, columns].any(0).sum()
    assert touching_count >= 90  # about 3 in each scene
