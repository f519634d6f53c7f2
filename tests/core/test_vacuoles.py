from dataclasses import replace

import numpy as np
import pytest
from helpers import create_detections

from toxoscope.core.geometry import inscribe_ellipses
from toxoscope.core.objects import ObjectClass
from toxoscope.core.vacuoles import NO_LINK, count_size_classes, link_objects
from toxoscope.synthesis.cultures import render_culture

PARASITE, NUCLEUS = ObjectClass.PARASITE, ObjectClass.NUCLEATED_CELL


def test_touching_parasites_share_a_vacuole_and_the_nearest_host():
    links = link_objects(
        create_detections(
            *((100, 100, NUCLEUS, 0), (300, 100, NUCLEUS, 0)),
            *((170, 100, PARASITE, 1, True), (190, 100, PARASITE, 1, True), (210, 100, PARASITE, 1, True)),
            *((260, 100, PARASITE, 1, True), (280, 100, PARASITE, 1, False), (300, 390, PARASITE, 1, True)),
        ),
        0.2,
    )
    assert links.vacuole_ids.tolist() == [NO_LINK, NO_LINK, 0, 0, 0, 1, NO_LINK, 2]
    assert links.host_rows.tolist() == [NO_LINK, NO_LINK, 0, 0, 0, 1, NO_LINK, NO_LINK]


def test_unlikely_object_does_not_join_two_vacuoles():
    row = create_detections(*((x, 100, PARASITE, score, True) for x, score in ((100, 0.9), (120, 0.05), (140, 0.9))))
    first, middle, last = link_objects(row, 0.2).vacuole_ids
    assert first != last
    assert middle in (first, last)


def test_host_distance_follows_the_shape_of_the_nucleus():
    cells = create_detections((100, 100, NUCLEUS, 0), (200, 180, NUCLEUS, 0), (200, 100, PARASITE, 1, True))
    elongated = inscribe_ellipses(np.array([[0, 0, 90, 40]]))[1].astype(np.float32)
    assert link_objects(cells, 0.2).host_rows[2] == 1
    assert link_objects(replace(cells, rays=np.vstack([elongated, elongated, cells.rays[2:]])), 0.2).host_rows[2] == 0


def test_sizes_round_to_the_nearest_number_of_divisions():
    assert count_size_classes(np.array([1, 2, 3, 4, 5, 6, 11, 12, 64])).tolist() == [1, 1, 3, 2, 2]


def test_links_recover_the_ground_truth_of_rendered_cultures():
    sizes, expected_sizes = [], []
    for seed in range(3):
        culture = render_culture(seed, 0.6, side_px=500, um_per_px=0.4)
        vacuole_ids = link_objects(culture.annotations.to_detections(), 0.4).vacuole_ids
        sizes += np.bincount(vacuole_ids[vacuole_ids >= 0]).tolist()
        expected_sizes += np.unique_counts(culture.vacuole_ids[culture.vacuole_ids >= 0]).counts.tolist()
    assert len(expected_sizes) > 20
    assert count_size_classes(np.array(sizes)) == pytest.approx(count_size_classes(np.array(expected_sizes)), abs=2)
