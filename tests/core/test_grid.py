import numpy as np
from helpers import create_detections
from hypothesis import given
from hypothesis import strategies as st

from toxoscope.core.grid import Grid
from toxoscope.core.objects import ObjectClass

SQUARES = ((0, 0), (1, 0), (0, 1), (1, 1))


def create_parasites(*centers):
    return create_detections(*((x, y, ObjectClass.PARASITE, 1) for x, y in centers))  # The radius is 9 pixels.


def test_edge_rule_counts_the_top_and_left_lines_only():
    grid = Grid((0, np.pi / 2), ((100, 200, 300),) * 2, 4, SQUARES)
    inside, left, top, right, bottom, outside = (150, 150), (95, 150), (150, 95), (195, 150), (150, 195), (85, 150)
    counted = grid.apply_edge_rule(create_parasites(inside, left, top, right, bottom, outside), [(0, 0)])
    assert counted.tolist() == [True, True, True, False, False, False]


@given(st.floats(-0.7, 0.7), st.floats(101, 280), st.floats(101, 280))
def test_each_object_counts_in_exactly_one_square(angle, u, v):
    grid = Grid((angle, angle + np.pi / 2), ((100, 200, 300),) * 2, 4, SQUARES)
    parasites = create_parasites(np.linalg.solve(grid.normals, (u, v)))
    assert sum(grid.apply_edge_rule(parasites, [square])[0] for square in SQUARES) == 1
    assert [grid.find_square_at(*grid.get_corners(square).mean(0)) for square in SQUARES] == list(SQUARES)
