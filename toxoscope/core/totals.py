"""A slide's totals. The window, the worklist, the tables and the report all take them from SlideTotals."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from toxoscope.core.counts import Counts, ScoreTable, sum_counts
from toxoscope.core.results import Status
from toxoscope.core.review import Field
from toxoscope.core.sampling import SAMPLE_SIZE, CountEstimate, SamplingFrame, estimate_count
from toxoscope.core.slides import Slide

_ML_PER_MM2_UM = 1e-6  # the volume under 1 mm² at a depth of 1 µm


class Outcome(StrEnum):
    """What screening and review have shown of a slide. It is not a diagnosis."""

    POSITIVE = "parasites found"
    NEEDS_REVIEW = "needs review"
    NEGATIVE = "none found"


def decide_outcome(confident_count: int, uncertain_count: int, waiting_count: int, assessed_mm2: float) -> Outcome:
    """A slide is negative only if some area was assessed and nothing is left to screen or review."""
    if confident_count:
        return Outcome.POSITIVE
    return Outcome.NEEDS_REVIEW if uncertain_count or waiting_count or not assessed_mm2 else Outcome.NEGATIVE


@dataclass(frozen=True)
class SlideSummary:
    """The totals over a slide's assessable fields.

    Attributes:
        counts: The counts as reviewed.
        model_counts: The counts before review, at the model's threshold.
        waiting_count: The fields without a current result: queued, for the first time or again, or failed again.
        refused_count: The fields that are not assessable or could not be read. Duplicates are not among them.
        assessed_mm2: The area examined, which does not include `excluded_mm2`.
        estimate: The parasite count as corrected by a reviewed random sample, if there is one.
        square_mm2: The area of the counted squares of a chamber's grid.
    """

    counts: Counts = field(default_factory=Counts)
    model_counts: Counts = field(default_factory=Counts)
    field_count: int = 0
    assessable_count: int = 0
    waiting_count: int = 0
    refused_count: int = 0
    assessed_mm2: float = 0.0
    excluded_mm2: float = 0.0
    estimate: CountEstimate | None = None
    square_mm2: float = 0.0

    @property
    def outcome(self) -> Outcome:
        counts = self.counts
        return decide_outcome(counts.confident_count, counts.uncertain_count, self.waiting_count, self.assessed_mm2)

    @property
    def verdict(self) -> str:
        """The value of the `summary` column."""
        if self.outcome is not Outcome.NEGATIVE:
            return self.outcome.value
        return f"none found in {self.assessable_count:,} assessable field{'s' * (self.assessable_count != 1)}"

    def get_chamber_sample(self, slide: Slide) -> tuple[int, float]:
        """Return the parasites counted in the chamber, and the mL of undiluted sample that held them; 0 if unknown."""
        count, area_mm2 = self.counts.parasite_count, self.assessed_mm2
        if slide.counts_squares:
            count, area_mm2 = self.counts.square_count, self.square_mm2
        return count, area_mm2 * (slide.depth_um or 0) * _ML_PER_MM2_UM / slide.dilution

    def compute_parasites_per_ml(self, slide: Slide) -> float | None:
        """Return the concentration in the undiluted sample, or None without a chamber depth or a counted area."""
        count, volume_ml = self.get_chamber_sample(slide)
        return count / volume_ml if volume_ml else None


class SlideTotals:
    """Accumulates a slide's fields, keeping only their scores, and summarizes them at any threshold."""

    def __init__(self, fields: Iterable[Field] = ()) -> None:
        self._status_counts: Counter[Status] = Counter()
        self._assessed_mm2 = self._excluded_mm2 = self._square_mm2 = 0.0
        self._reviewed_count = self._waiting_count = 0
        self._model_counts: list[Counts] = []
        # Both are keyed by the model's threshold, which differs between fields that different models screened.
        self._tables: defaultdict[float, list[ScoreTable]] = defaultdict(list)
        self._frames: defaultdict[float, list[SamplingFrame]] = defaultdict(list)
        self._is_merged = True
        for added_field in fields:
            self.add(added_field)

    def add(self, field: Field) -> None:
        """Include `field`. Unless its status is OK, it adds only to the number of fields."""
        self._status_counts[field.result.status] += 1
        self._waiting_count += field.result.status is Status.WAITING or field.pending or bool(field.rescreen_error)
        if field.result.status is Status.OK:
            self._assessed_mm2 += field.assessed_mm2
            self._excluded_mm2 += field.excluded_mm2
            self._square_mm2 += field.square_mm2
            self._reviewed_count += len(field.corrections)
            self._model_counts.append(field.model_counts)
            self._tables[field.result.threshold].append(field.score_table)
            self._frames[field.result.threshold].append(field.sampling_frame)
            self._is_merged = False

    @classmethod
    def combine(cls, parts: Iterable[SlideTotals]) -> SlideTotals:
        """Return the totals of all the fields of `parts`."""
        totals = cls()
        for part in parts:
            part._merge()
            totals._status_counts += part._status_counts
            for name in ("_assessed_mm2", "_excluded_mm2", "_square_mm2", "_reviewed_count", "_waiting_count"):
                setattr(totals, name, getattr(totals, name) + getattr(part, name))
            totals._model_counts += part._model_counts
            for threshold, tables in part._tables.items():
                totals._tables[threshold] += tables
                totals._frames[threshold] += part._frames[threshold]
        totals._is_merged = False
        return totals

    def _merge(self) -> None:
        """Join the parts, so that summarizing again costs a few array operations whatever the number of fields."""
        if not self._is_merged:
            self._model_counts = [sum_counts(self._model_counts)]
            for tables in self._tables.values():
                tables[:] = [ScoreTable.concatenate(tables)]
            for frames in self._frames.values():
                frames[:] = [SamplingFrame(*map(np.concatenate, zip(*frames, strict=True)))]
            self._is_merged = True

    @property
    def score_table(self) -> ScoreTable:
        """The scores of all assessable fields."""
        self._merge()
        return ScoreTable.concatenate(tables[0] for tables in self._tables.values())

    def summarize(self, slide_threshold: float | None) -> SlideSummary:
        """Return the totals at `slide_threshold` or, if it is None, at the threshold of each field's model."""
        self._merge()
        counts = sum_counts(
            [tables[0].count_at_threshold(slide_threshold or threshold) for threshold, tables in self._tables.items()]
        )
        frames = [(frames[0], slide_threshold or threshold) for threshold, frames in self._frames.items()]
        return SlideSummary(
            counts=counts,
            model_counts=sum_counts(self._model_counts),
            field_count=self._status_counts.total(),
            assessable_count=self._status_counts[Status.OK],
            waiting_count=self._waiting_count,
            refused_count=self._status_counts[Status.NOT_ASSESSABLE] + self._status_counts[Status.ERROR],
            assessed_mm2=self._assessed_mm2,
            excluded_mm2=self._excluded_mm2,
            square_mm2=self._square_mm2,
            estimate=estimate_count(frames, counts.parasite_count) if self._reviewed_count >= SAMPLE_SIZE else None,
        )


def summarize_slide(slide: Slide, fields: Iterable[Field]) -> SlideSummary:
    """Return the totals of `fields` at the threshold of `slide`."""
    return SlideTotals(fields).summarize(slide.threshold)
