from dataclasses import replace

import numpy as np
import pytest
from helpers import create_detections, create_field_result, screen_with
from hypothesis import given
from hypothesis import strategies as st

from toxoscope.assays import edits
from toxoscope.core.grid import Grid
from toxoscope.core.objects import ObjectClass
from toxoscope.core.review import Field
from toxoscope.core.slides import Slide
from toxoscope.core.totals import summarize_slide
from toxoscope.storage import sources
from toxoscope.storage.history import EditHistory

PARASITE, NUCLEUS = ObjectClass.PARASITE, ObjectClass.NUCLEATED_CELL
# Two nuclei; a vacuole of four and a vacuole of one in the first cell; a free parasite.
DETECTIONS = create_detections(
    *((100, 100, NUCLEUS, 0), (400, 100, NUCLEUS, 0)),
    *((x, 160, PARASITE, 0.9, True) for x in (60, 80, 100, 120)),
    *((200, 100, PARASITE, 0.9, True), (400, 200, PARASITE, 0.9)),
)
FIELD = Field(create_field_result(DETECTIONS))


def describe_vacuoles(field):
    """Return the rows of each vacuole's parasites, and the row of its host."""
    links = field.links
    members = (np.flatnonzero(links.vacuole_ids == index) for index in range(links.vacuole_ids.max() + 1))
    return {tuple(rows.tolist()): int(links.host_rows[rows[0]]) for rows in members}


def test_split_keeps_the_rest_of_the_vacuole_together():
    field = edits.split_vacuole(FIELD, np.array([3, 4]))
    assert describe_vacuoles(field) == {(2, 5): 0, (3, 4): 0, (6,): 0}
    assert +field.count(None).vacuole_counts == {1: 1, 2: 2}


def test_merge_joins_whole_vacuoles_and_free_parasites():
    assert describe_vacuoles(edits.merge_vacuoles(FIELD, np.array([2, 6, 7]))) == {(2, 3, 4, 5, 6, 7): 0}


def test_reassignment_changes_the_infection_rate():
    field = edits.reassign_vacuoles(FIELD, np.array([3]), 1)
    assert describe_vacuoles(field) == {(2, 3, 4, 5): 1, (6,): 0}
    assert (FIELD.count(None).infection_rate, field.count(None).infection_rate) == (0.5, 1)
    assert field.model_counts.infection_rate == 0.5


def test_toggle_switches_between_free_and_intracellular():
    field = edits.toggle_intracellular(edits.toggle_intracellular(FIELD, np.array([6])), np.array([7]))
    assert describe_vacuoles(field) == {(2, 3, 4, 5): 0, (7,): 1}
    assert field.objects.intracellular[6:].tolist() == [False, True]
    assert describe_vacuoles(edits.toggle_intracellular(field, np.array([6])))[6,] == 0


def test_added_host_takes_the_vacuole_beside_it():
    field = edits.add_host_cell(FIELD, 250, 100)
    assert (field.count(None).nucleated_cell_count, describe_vacuoles(field)[6,]) == (3, 8)


OPERATIONS = st.sampled_from(
    [
        *(edits.split_vacuole, edits.merge_vacuoles, edits.toggle_intracellular),
        lambda field, rows: edits.reassign_vacuoles(field, rows, 1),
    ]
)


@given(st.lists(st.tuples(OPERATIONS, st.sets(st.integers(2, 7), min_size=1)), max_size=6))
def test_edits_keep_counts_consistent_and_survive_reordered_objects(steps):
    field = FIELD
    for operation, rows in steps:
        field = operation(field, np.array(sorted(rows)))
    counts = field.count(None)
    assert counts.parasite_count == 6
    assert counts.intracellular_count == sum(map(len, describe_vacuoles(field)))
    assert counts.vacuole_count == len(describe_vacuoles(field))
    assert replace(field, result=create_field_result(DETECTIONS[::-1].transform_coordinates(1))).count(None) == counts


def test_chosen_squares_set_the_count_and_the_area():
    grid = Grid((0, np.pi / 2), ((0, 250, 500), (0, 250)), 4, ((0, 0), (1, 0)))
    field, slide = Field(replace(FIELD.result, grid=grid)), Slide("S", depth_um=100, counts_squares=True)

    def get_sample(field):
        return summarize_slide(slide, [field]).get_chamber_sample(slide)

    square_ml = 50 * 50 * 100e-12
    assert get_sample(field) == pytest.approx((6, 2 * square_ml))
    assert get_sample(chosen := edits.toggle_square(field, 300, 100)) == pytest.approx((1, square_ml))
    assert get_sample(edits.toggle_square(chosen, 400, 20)) == pytest.approx((6, 2 * square_ml))
    assert edits.toggle_square(field, 300, 300) is field
    excluded = field.exclude_region([(390, 190), (410, 190), (410, 210), (390, 210)])
    assert get_sample(excluded) == pytest.approx((5, square_ml))


def test_edits_are_stored_and_undone(casebook, smear_file):
    slide_id, history = sources.import_paths(casebook, [smear_file]), EditHistory(casebook)
    screen_with(casebook, DETECTIONS)
    (field,) = casebook.iter_fields(slide_id)
    history.save_corrections([edited := edits.reassign_vacuoles(field, np.array([2]), 1)])
    assert describe_vacuoles(casebook.get_field(field.id)) == describe_vacuoles(edited) != describe_vacuoles(field)
    history.undo()
    assert describe_vacuoles(casebook.get_field(field.id)) == describe_vacuoles(field)
