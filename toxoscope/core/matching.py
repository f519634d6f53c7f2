"""Neighbor searches and one-to-one matching, in time that grows with the points and not with their pairs."""

from dataclasses import dataclass

import numpy as np
import scipy  # loads each subpackage on first use, which keeps them out of the program's start

MATCH_RADIUS_UM = 2.5
# Up to this many pairs are compared directly: importing scipy.spatial takes longer than screening a field.
_MAX_DIRECT_PAIRS = 250_000


def _compute_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    dx, dy = (np.subtract.outer(points[:, axis], others[:, axis], dtype=float) for axis in (0, 1))
    return np.sqrt(dx**2 + dy**2)


def find_close_pairs(points: np.ndarray, others: np.ndarray, radius: float) -> tuple[np.ndarray, ...]:
    """Return the rows of `points` and of `others`, both (n, 2), and the distance, of each pair closer than `radius`."""
    if len(points) * len(others) <= _MAX_DIRECT_PAIRS:
        rows, columns = np.nonzero((distances := _compute_distances(points, others)) < radius)
        return rows, columns, distances[rows, columns]
    tree = scipy.spatial.KDTree(points)
    other_tree = tree if others is points else scipy.spatial.KDTree(others)
    pairs = tree.sparse_distance_matrix(other_tree, radius, output_type="ndarray")
    pairs = pairs[pairs["v"] < radius]
    return pairs["i"], pairs["j"], pairs["v"]


def find_sorted_pairs(points: np.ndarray, others: np.ndarray, radius: float) -> tuple[np.ndarray, ...]:
    """Return the result of `find_close_pairs`, closest first."""
    rows, columns, distances = find_close_pairs(points, others, radius)
    order = np.lexsort((columns, rows, distances))
    return rows[order], columns[order], distances[order]


def find_nearest(points: np.ndarray, others: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the row of the nearest of `others` to each of `points`, and its distance; -1 and inf beyond `radius`."""
    if not len(others):
        return np.full(len(points), -1), np.full(len(points), np.inf)
    distances, rows = (values[:, 0] for values in find_k_nearest(points, others, 1))
    return np.where(distances < radius, rows, -1), np.where(distances < radius, distances, np.inf)


def find_k_nearest(points: np.ndarray, others: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the distances and rows, both (n, `count`), of the nearest `others` to each of `points`, nearest first."""
    if len(points) * len(others) > _MAX_DIRECT_PAIRS:
        return scipy.spatial.KDTree(others).query(points, range(1, count + 1))
    distances = _compute_distances(points, others)
    rows = distances.argmin(1, keepdims=True) if count == 1 else np.argsort(distances, kind="stable")[:, :count]
    return np.take_along_axis(distances, rows, 1), rows


def match_greedily(rows: np.ndarray, columns: np.ndarray) -> dict[int, int]:
    """Map `rows` to `columns` one to one, in the given order. COCO defines average precision on this matching."""
    matches: dict[int, int] = {}
    used_columns = set()
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        if row not in matches and column not in used_columns:
            matches[row] = column
            used_columns.add(column)
    return matches


def match_optimally(rows: np.ndarray, columns: np.ndarray, costs: np.ndarray) -> dict[int, int]:
    """Map as many of `rows` to `columns` one to one as the given pairs allow, at the least sum of `costs` (>= 0)."""
    if not len(rows):
        return {}
    nodes = rows, rows.max() + 1 + columns
    graph = scipy.sparse.coo_array((np.ones(len(rows)), nodes), (nodes[1].max() + 1,) * 2)
    components = scipy.sparse.csgraph.connected_components(graph, directed=False)[1][rows]
    order = np.argsort(components, kind="stable")
    matches: dict[int, int] = {}
    for pairs in np.split(order, np.flatnonzero(np.diff(components[order])) + 1):
        (row_ids, i), (column_ids, j) = (np.unique(ids[pairs], return_inverse=True) for ids in (rows, columns))
        gains = np.zeros((len(row_ids), len(column_ids)))
        gains[i, j] = 1 + costs[pairs].sum() - costs[pairs]  # one more match outweighs any saving in cost
        i, j = scipy.optimize.linear_sum_assignment(gains, maximize=True)
        is_pair = gains[i, j] > 0
        matches.update(zip(row_ids[i[is_pair]].tolist(), column_ids[j[is_pair]].tolist(), strict=True))
    return matches


@dataclass(frozen=True)
class MatchCounts:
    true_positives: int = 0
    false_negatives: int = 0
    false_positives: int = 0

    def __add__(self, other: MatchCounts) -> MatchCounts:
        return MatchCounts(
            self.true_positives + other.true_positives,
            self.false_negatives + other.false_negatives,
            self.false_positives + other.false_positives,
        )

    @property
    def error_count(self) -> int:
        return self.false_negatives + self.false_positives

    @property
    def f1(self) -> float:
        return 2 * self.true_positives / max(2 * self.true_positives + self.error_count, 1)


def count_matches(expected: np.ndarray, detected: np.ndarray, um_per_px: float) -> MatchCounts:
    """Match the centers `expected` and `detected`, both (n, 2) in pixels, one to one within MATCH_RADIUS_UM."""
    match_count = len(match_optimally(*find_close_pairs(expected, detected, MATCH_RADIUS_UM / um_per_px)))
    return MatchCounts(match_count, len(expected) - match_count, len(detected) - match_count)
