from dataclasses import replace

import numpy as np
import pytest
from helpers import create_detections, create_field_result
from hypothesis import given
from hypothesis import strategies as st

from toxoscope.core.objects import ObjectClass
from toxoscope.core.quality import RegionState
from toxoscope.core.review import Field

P, R, N, X = ObjectClass
DETECTIONS = create_detections(
    (50, 50, P, 0.9), (100, 50, P, 0.6), (150, 50, X, 0.3), (200, 50, R, 0), (200, 50, X, 0.01)
)


def assign(field, class_by_row):
    return field.assign_classes(np.array(list(class_by_row)), np.array(list(class_by_row.values())))


def test_threshold_does_not_change_reviewed_objects():
    field = assign(Field(create_field_result(DETECTIONS)), {0: X, 2: P})
    assert field.get_class_ids(0.02).tolist() == [X, P, P, R, X]
    assert field.get_class_ids(0.98).tolist() == [X, X, P, R, X]
    assert field.result.objects.class_ids.tolist() == [P, P, X, R, X]
    assert field.get_uncertain_mask(None).tolist() == [False, True, False, False, False]


def test_later_decision_replaces_earlier_decision():
    field = assign(assign(Field(create_field_result(DETECTIONS)), {3: N, 0: X}), {1: R, 0: P})
    assert (field.get_class_ids(None).tolist(), len(field.corrections)) == ([P, R, X, N, X], 3)


def test_toggle_parasite_rejects_reclassifies_or_adds():
    field = Field(create_field_result(DETECTIONS))
    for x, y in ((52, 51), (150, 50), (300, 300)):
        field = field.toggle_parasite(x, y, None)
    assert field.get_class_ids(None).tolist() == [X, P, P, R, X, P]
    assert field.toggle_parasite(301, 300, None).count(None).parasite_count == 2


def test_add_parasite_twice_adds_one():
    field = Field(create_field_result(DETECTIONS)).add_parasite(300, 300, None).add_parasite(301, 300, None)
    assert (field.count(None).parasite_count, field.model_counts.parasite_count) == (3, 2)


def test_corrections_match_objects_of_second_screening():
    field = assign(Field(create_field_result(DETECTIONS)), {0: X, 1: P, 4: X}).add_parasite(300, 300, None)
    field = replace(
        field, result=create_field_result(create_detections((301, 302, P, 0.7), (201, 50, R, 0), (52, 49, P, 0.99)))
    )
    # The added parasite is not duplicated, the rejection still applies, and the missed parasite is kept.
    assert field.get_class_ids(None).tolist() == [P, R, X, P, X]
    assert field.objects.centers[3].tolist() == [100, 50]


@given(st.lists(st.tuples(st.integers(30, 220), st.integers(30, 70)), max_size=25), st.floats(0.02, 0.98))
def test_toggle_parasite_changes_count_by_one(points, threshold):
    field = Field(create_field_result(DETECTIONS))
    for x, y in points:
        previous_count, field = field.count(threshold).parasite_count, field.toggle_parasite(x, y, threshold)
        assert abs(field.count(threshold).parasite_count - previous_count) == 1
        assert field.count(threshold).parasite_count == (field.get_class_ids(threshold) == P).sum()


def test_infection_rate_is_over_nucleated_cells():
    cells = [(100, 100, N, 0), (400, 100, N, 0), (400, 300, N, 0), (250, 250, R, 0)]
    small = [(110, 110, P, 0.9, True), (90, 115, P, 0.9, True), (410, 110, X, 0.3, True), (390, 330, P, 0.9)]
    field = Field(create_field_result(create_detections(*cells, *small)))
    counts = field.count(0.5)
    assert (counts.free_count, counts.intracellular_count, counts.host_cell_count) == (1, 2, 4)
    assert (counts.infection_rate, field.count(0.25).infection_rate) == (1 / 3, 2 / 3)
    assert np.flatnonzero(field.get_infected_mask(0.25)).tolist() == [0, 1]


def test_excluded_regions_leave_counts_and_area():
    field = assign(Field(create_field_result(DETECTIONS)), {0: P})
    left_strip = [(-50, -50), (125, -50), (125, 450), (-50, 450)]  # a quarter of the 500 by 400 pixels
    top_strip = [(0, 0), (500, 0), (500, 100), (0, 100)]
    excluded = field.exclude_region(left_strip)
    assert (excluded.count(None).parasite_count, excluded.count(None).host_cell_count) == (0, 1)
    assert (excluded.model_counts.parasite_count, excluded.assessed_mm2) == (2, pytest.approx(0.008 * 0.75))
    overlapping = excluded.exclude_region(top_strip)
    assert (overlapping.count(None).host_cell_count, overlapping.assessed_mm2) == (0, pytest.approx(0.008 * 0.75**2))
    restored = overlapping.remove_excluded_region_at(10, 10)
    assert (restored.count(None), restored.assessed_mm2) == (field.count(None), field.assessed_mm2)


def test_region_that_was_not_examined_is_not_subtracted_twice():
    states = np.array([[RegionState.BLURRED, RegionState.EXAMINED]], np.uint8)
    field = Field(replace(create_field_result(DETECTIONS), region_states=states))
    excluded = field.exclude_region([(0, 0), (375, 0), (375, 400), (0, 400)])
    assert (field.assessed_mm2, excluded.assessed_mm2) == (pytest.approx(0.004), pytest.approx(0.002))
