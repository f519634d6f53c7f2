from dataclasses import replace

import numpy as np
import pytest
from helpers import create_detections, create_field_result

from toxoscope.core.geometry import RAY_COUNT
from toxoscope.core.objects import ObjectClass
from toxoscope.core.quality import RegionState
from toxoscope.core.review import Field
from toxoscope.visualization import overlay

P, R, N, X = ObjectClass
LAYER_BY_OBJECT = {
    (50, 50, P, 0.9): "parasite",
    (150, 50, P, 0.6): "uncertain",
    (250, 50, X, 0.3): "uncertain",
    (350, 50, X, 0.01): "other",
    (450, 50, R, 0): "host",
    (50, 300, N, 0): "nucleated",
    (400, 300, N, 0): "infected",
    (440, 340, P, 0.9, True): "parasite",
}
FIELD = Field(create_field_result(create_detections(*LAYER_BY_OBJECT)))


def draw(field, layers, corner=(0, 0), zoom=1, level=250):
    image = np.full((400, 500, 3), level, np.uint8)
    overlay.draw_outlines(image, field, None, np.array(corner, float), zoom, layers)
    return image.astype(int)


def test_each_object_is_in_one_layer():
    members = [(row, layer.name) for layer in overlay.iter_layers(FIELD, None) for row in np.flatnonzero(layer.mask)]
    assert sorted(members) == list(enumerate(LAYER_BY_OBJECT.values()))


@pytest.mark.parametrize("name", [*overlay.DEFAULT_LAYERS, *overlay.HOST_LAYERS])
def test_layer_has_its_color_and_contrasts_with_pale_field(name):
    image = draw(FIELD, [name])
    assert (np.abs(image - overlay.COLORS[name]).max(2) < 40).sum() > 20
    assert (image.mean(2) < 130).sum() > 20


@pytest.mark.parametrize("degrees", [0, 5.625, 11.25])
def test_interpolation_keeps_tip_between_rays(degrees):
    angles = np.linspace(0, 2 * np.pi, RAY_COUNT, endpoint=False) - np.radians(degrees)
    rays = 1 / np.hypot(np.cos(angles) / 3, np.sin(angles))  # a 3:1 ellipse, whose longest ray can be 12% short
    smooth = overlay.interpolate_rays(rays[None], 64)[0]
    assert smooth[::4] == pytest.approx(rays)
    assert smooth.max() == pytest.approx(3, rel=0.03)


def test_excluded_and_blurred_regions_are_shaded_where_they_are():
    states = np.array([[RegionState.EXAMINED, RegionState.BLURRED]], np.uint8)
    field = Field(replace(create_field_result(create_detections()), region_states=states))
    field = field.exclude_region([(0, 0), (150, 0), (150, 50), (0, 50)])
    is_shaded = draw(field, [], corner=(100, 0), zoom=2).max(2) < 240
    assert is_shaded[:98, :98].all()
    assert is_shaded[:, 300:].all()
    assert not is_shaded[104:, :300].any()


def test_scale_bar_has_round_length():
    assert [overlay.choose_scale_bar_um(length) for length in (0.3, 10, 49, 730)] == [0.2, 10, 20, 500]
    image = np.full((300, 300, 3), 128, np.uint8)
    overlay.draw_scale_bar(image, 107)
    assert (image.max(2) == 0).sum(1).max() == 107
