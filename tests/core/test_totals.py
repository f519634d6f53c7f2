from dataclasses import replace

import pytest
from helpers import create_detections, create_field_result

from toxoscope.core.counts import Counts
from toxoscope.core.objects import ObjectClass
from toxoscope.core.results import Status
from toxoscope.core.review import Field
from toxoscope.core.slides import Slide
from toxoscope.core.totals import Outcome, SlideSummary, SlideTotals, summarize_slide


def create_field(score, **changes):
    return Field(replace(create_field_result(create_detections((9, 9, ObjectClass.PARASITE, score))), **changes))


@pytest.mark.parametrize(
    ("score", "threshold", "status", "verdict"),
    [
        (0.95, 0.5, Status.OK, "parasites found"),
        (0.55, 0.5, Status.OK, "needs review"),
        (0.4, 0.5, Status.OK, "needs review"),
        (0.95, 0.98, Status.OK, "needs review"),
        (0.01, 0.5, Status.OK, "none found in 1 assessable field"),
        (0.01, 0.5, Status.NOT_ASSESSABLE, "needs review"),
    ],
)
def test_verdict(score, threshold, status, verdict):
    assert SlideTotals([create_field(score, status=status)]).summarize(threshold).verdict == verdict


@pytest.mark.parametrize("status", [Status.NOT_ASSESSABLE, Status.ERROR, Status.WAITING])
def test_corrections_on_refused_field_do_not_count(status):
    corrected = create_field(0.9).add_parasite(200, 200, None)
    refused = replace(corrected, result=replace(create_field_result(create_detections()), status=status))
    slide = Slide("", depth_um=100)
    summary = summarize_slide(slide, [create_field(0.01), refused])
    assert (summary.counts.parasite_count, summary.compute_parasites_per_ml(slide)) == (0, 0)
    assert (summary.field_count, summary.assessable_count) == (2, 1)


def test_each_field_uses_its_model_threshold_unless_slide_has_one():
    totals = SlideTotals([create_field(0.6, threshold=0.7), create_field(0.6, threshold=0.5)])
    assert [totals.summarize(threshold).counts.parasite_count for threshold in (None, 0.4)] == [1, 2]
    totals.add(create_field(0.9))
    assert (totals.summarize(None).model_counts.parasite_count, len(totals.score_table.scores)) == (2, 3)


@pytest.mark.parametrize("state", [{"pending": True}, {"rescreen_error": "The file is missing."}])
def test_slide_with_outdated_result_is_not_negative(state):
    fields = [create_field(0.01), replace(create_field(0.01), **state)]
    assert summarize_slide(Slide(""), fields).outcome is Outcome.NEEDS_REVIEW


def test_duplicate_is_neither_assessable_nor_refused():
    summary = summarize_slide(Slide(""), [create_field(0.01, status=status) for status in Status])
    assert (summary.assessable_count, summary.waiting_count, summary.refused_count) == (1, 1, 2)


def test_fully_excluded_slide_is_not_negative():
    field = create_field(0.9).exclude_region([(0, 0), (500, 0), (500, 400), (0, 400)])
    assert summarize_slide(Slide(""), [field]).outcome is Outcome.NEEDS_REVIEW


def test_parasites_per_ml_matches_hemocytometer_formula():
    summary = SlideSummary(Counts(parasite_count=50), assessed_mm2=1)  # 1 mm² under 0.1 mm: count × 10⁴ × dilution
    assert summary.compute_parasites_per_ml(Slide("", depth_um=100, dilution=2)) == pytest.approx(1e6)
    assert summary.compute_parasites_per_ml(Slide("")) is None


@pytest.mark.parametrize("threshold", [None, 0.3, 0.9])
def test_combined_totals_equal_those_of_all_fields(threshold):
    fields = [create_field(0.95), create_field(0.4, threshold=0.35), create_field(0.6, status=Status.WAITING)] * 3
    parts = [SlideTotals(fields[:2]), SlideTotals(), SlideTotals(fields[2:])]
    for _ in range(2):  # combining must leave the parts unchanged
        combined, expected = (
            totals.summarize(threshold) for totals in (SlideTotals.combine(parts), SlideTotals(fields))
        )
        assert combined.assessed_mm2 == pytest.approx(expected.assessed_mm2)
        assert replace(combined, assessed_mm2=expected.assessed_mm2) == expected
