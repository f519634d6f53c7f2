import numpy as np
import pytest
from helpers import create_detections, create_field_result
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from toxoscope.core.objects import ObjectClass
from toxoscope.core.review import Field
from toxoscope.core.sampling import SAMPLE_SIZE, compute_hypergeometric_interval, draw_review_sample
from toxoscope.core.totals import SlideTotals

CONFIDENT_COUNT, UNCERTAIN_COUNT, TRUE_UNCERTAIN_COUNT = 100, 560, 140
DETECTIONS = create_detections(
    *(
        (30 * (row % 30), 30 * (row // 30), ObjectClass.PARASITE, 0.6 if row < UNCERTAIN_COUNT else 0.95)
        for row in range(UNCERTAIN_COUNT + CONFIDENT_COUNT)
    )
)


def review(field, rows):
    return field.assign_classes(rows, np.where(rows < TRUE_UNCERTAIN_COUNT, ObjectClass.PARASITE, ObjectClass.OTHER))


def get_estimate(field):
    return SlideTotals([field]).summarize(None).estimate


def test_sample_is_stable_during_review_and_estimate_needs_all_of_it():
    field = Field(create_field_result(DETECTIONS), id=7)
    field_ids, rows = draw_review_sample([field], None)
    assert (set(field_ids), len(set(rows)), rows.max() < UNCERTAIN_COUNT) == ({7}, SAMPLE_SIZE, True)
    partly_reviewed = review(field, rows[1:])
    assert draw_review_sample([partly_reviewed], None, 80)[1][:SAMPLE_SIZE].tolist() == rows.tolist()
    assert get_estimate(partly_reviewed) is None
    assert get_estimate(review(field, rows)).sample_size == SAMPLE_SIZE
    assert get_estimate(review(field, np.arange(UNCERTAIN_COUNT))) is None  # The count is exact.


def test_objects_picked_by_eye_give_no_estimate():
    assert get_estimate(review(Field(create_field_result(DETECTIONS)), np.arange(100))) is None


def test_estimate_is_unbiased_and_interval_covers_true_count():
    estimates, expected = [], CONFIDENT_COUNT + TRUE_UNCERTAIN_COUNT
    for seed in range(200):
        field = Field(create_field_result(DETECTIONS), fingerprint=str(seed))
        estimates.append(get_estimate(review(field, draw_review_sample([field], None)[1])))
    assert np.mean([estimate.count for estimate in estimates]) == pytest.approx(expected, abs=7)  # 3 standard errors
    assert np.mean([estimate.lower <= expected <= estimate.upper for estimate in estimates]) >= 0.92


@given(st.integers(0, 50), st.integers(51, 120))
def test_interval_matches_scipy(positive_count, population_size):
    totals = np.arange(population_size + 1)
    upper_tails = hypergeom.pmf(np.arange(positive_count, 51)[:, None], population_size, totals, 50).sum(0)
    lower, _ = compute_hypergeometric_interval(positive_count, 50, population_size)
    _, upper = compute_hypergeometric_interval(50 - positive_count, 50, population_size)
    assert lower == population_size - upper == totals[upper_tails > 0.025][0]
