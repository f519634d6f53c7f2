from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toxoscope.core.geometry import RAY_COUNT
from toxoscope.core.objects import Annotations, ObjectClass
from toxoscope.synthesis import nuclei, protozoa
from toxoscope.synthesis.canvas import Canvas
from toxoscope.synthesis.chamber import ChamberGrid, compute_grid_density
from toxoscope.synthesis.optics import Optics
from toxoscope.synthesis.refractile import render_refractile_particles
from toxoscope.synthesis.sample import GIEMSA
from toxoscope.synthesis.scenes import Scene, add_edges, render_scene
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_tachyzoite

CENTER = np.array([20.0, 20.0])


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(Optics), st.booleans(), st.floats(0, 1))
def test_scene_is_finite_and_has_parasites_only_if_requested(seed, optics, parasites, variability):
    rng = np.random.default_rng(seed)
    rendered = render_scene(rng, 128, 3, parasites=parasites, optics=optics, variability=variability)
    scene = rendered.apply_camera(rng)
    assert (scene.image.shape, scene.image.dtype) == ((128, 128, 3), np.float32)
    assert np.isfinite(scene.image).all()
    assert len(scene.truth) + len(scene.ignored) == len(rendered.truth) + len(rendered.ignored)
    assert parasites or not len(scene.truth.filter_by_class(ObjectClass.PARASITE)) + len(scene.ignored)


@pytest.mark.parametrize(
    "draw",
    [
        protozoa.draw_trypanosome,
        protozoa.draw_amastigotes,
        protozoa.draw_babesia,
        nuclei.draw_bare_nucleus,
        nuclei.draw_apoptotic_bodies,
        nuclei.draw_giant_platelet,
    ],
)
def test_lookalike_is_visible_and_is_not_annotated_as_a_parasite(draw):
    for seed in range(5):
        canvas = Canvas(np.random.default_rng(seed), 160, 4)
        draw(canvas, GIEMSA, CENTER)
        assert canvas.density.max() > 0.2
        assert len(canvas.truth) > 0 == len(canvas.truth.filter_by_class(ObjectClass.PARASITE))


def test_a_parasite_is_ignored_more_often_the_more_an_edge_cuts_it():
    centers = [(1, 80), (6, 80), (80, 80)]
    truth = Annotations.from_arrays(centers, np.full((3, RAY_COUNT), 8), [ObjectClass.PARASITE] * 3)
    kept_counts = Counter()
    for seed in range(100):
        image, cytoplasm = np.ones((160, 160, 3), np.float32), np.zeros((160, 160), np.float32)
        scene = add_edges(np.random.default_rng(seed), Scene(image, 4, truth, cytoplasm, Optics.STAINED, True))
        kept_counts.update(map(tuple, scene.truth.centers.tolist()))
    assert kept_counts[1, 80] < 25 < kept_counts[6, 80] < kept_counts[80, 80] == 100


def test_later_objects_do_not_erase_a_parasite():
    canvas = Canvas(np.random.default_rng(0), 160, 4)
    draw_tachyzoite(canvas, TachyzoiteParameters(GIEMSA, 6, 2.2, 0.4, 0.1), CENTER, 0)
    expected = canvas.density[:, 80, 80].copy()
    canvas.create_full_patch().remove_density(np.ones((160, 160), np.float32))
    assert canvas.density[:, 80, 80].tolist() == expected.tolist()
    assert expected.min() > 0


def test_a_low_variability_gives_fewer_stubby_tachyzoites():
    def count_stubby(variability):
        rng, aspect_ratios = np.random.default_rng(0), []
        for _ in range(200):
            canvas = Canvas(rng, 160, 4)
            draw_tachyzoite(canvas, TachyzoiteParameters.sample_strain(rng, GIEMSA, variability), CENTER, 0)
            minor, major = np.sqrt(np.linalg.eigvalsh(np.cov(np.nonzero(canvas.parasite_mask))))
            aspect_ratios.append(major / minor)
        return np.less(aspect_ratios, 2.3).sum()

    assert count_stubby(0) < 0.6 * count_stubby(1)


def test_grid_has_triple_and_single_lines_at_its_spacing():
    grid = ChamberGrid(50, origin_um=(10.25, 10.25), line_width_um=0.5, triple_interval=4, triple_gap_um=5)
    row = compute_grid_density(Canvas(np.random.default_rng(0), 240, 2), grid)[70]
    assert (np.flatnonzero(row > 0.9 * grid.contrast) / 2).tolist() == [5, 10, 15, 60, 110]


def test_refractile_particles_are_bright_negatives_and_leave_the_density_alone():
    center_factors = []
    for seed in range(30):
        canvas = Canvas(np.random.default_rng(seed), 256, 4)
        factors = render_refractile_particles(canvas)
        x, y = canvas.truth.centers.astype(int).T
        center_factors += factors[y, x, 0].tolist()
        assert not canvas.density.any()
        assert set(canvas.truth.class_ids) <= {ObjectClass.OTHER}
    assert len(center_factors) > 30
    assert np.mean(np.greater(center_factors, 1)) > 0.9


def test_only_stained_specimens_with_lone_tachyzoites_are_typical():
    def list_variabilities(optics):
        rng = np.random.default_rng(0)
        return {render_scene(rng, 64, 3, optics=optics, variability=0).variability for _ in range(20)}

    assert (list_variabilities(Optics.STAINED), list_variabilities(Optics.PHASE)) == ({0, 1}, {1})
