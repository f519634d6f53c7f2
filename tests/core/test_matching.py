import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from toxoscope.core.matching import MatchCounts, count_matches, find_close_pairs, find_nearest, match_optimally


def test_the_closest_pair_does_not_block_two_matches():
    expected, detected = np.array([[0.0, 0], [3, 0]]), np.array([[2.0, 0], [5, 0]])
    assert count_matches(expected, detected, 1) == MatchCounts(2, 0, 0)


@given(st.integers(0, 10_000), st.integers(0, 30), st.floats(0.5, 15))
def test_sparse_matching_equals_dense_assignment(seed, count, radius):
    rng = np.random.default_rng(seed)
    points, others = rng.uniform(0, 50, (20, 2)), rng.uniform(0, 50, (count, 2))
    distances = cdist(points, others)
    optimum = distances[linear_sum_assignment(np.where(distances < radius, distances, 1e6))]
    matches = match_optimally(*find_close_pairs(points, others, radius))
    assert len(matches) == len(set(matches.values())) == (optimum < radius).sum()
    assert sum(distances[pair] for pair in matches.items()) == pytest.approx(optimum[optimum < radius].sum())


@pytest.mark.parametrize(("others", "rows", "distances"), [([], [-1], [np.inf]), ([[9, 0], [3, 4]], [1], [5])])
def test_nearest_neighbor_within_the_radius(others, rows, distances):
    result = find_nearest(np.zeros((1, 2)), np.reshape(others, (-1, 2)), 6)
    assert [column.tolist() for column in result] == [rows, distances]


@pytest.mark.parametrize("count", [30, 700])
def test_find_nearest_agrees_with_all_distances_for_few_and_many_points(count):
    points, others = np.random.default_rng(count).uniform(0, 10 * count**0.5, (2, count, 2))
    expected = cdist(points, others)
    rows, distances = find_nearest(points, others, 5)
    assert rows.tolist() == np.where(expected.min(1) < 5, expected.argmin(1), -1).tolist()
    assert distances == pytest.approx(np.where(expected.min(1) < 5, expected.min(1), np.inf))
