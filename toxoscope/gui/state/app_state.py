"""The state that the views share: the open slide, its fields and the selection."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import batched, islice
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from toxoscope.core.objects import ObjectClass
from toxoscope.core.results import Status
from toxoscope.core.review import Field
from toxoscope.core.scores import DEFAULT_THRESHOLD
from toxoscope.core.slides import Slide
from toxoscope.core.totals import SlideSummary, SlideTotals
from toxoscope.core.translation import tr
from toxoscope.storage.history import Edit, EditHistory
from toxoscope.storage.repository import SlideRepository

_LOAD_BATCH_SIZE = 25  # fields read in one iteration of the event loop, whose totals are cached together


class ObjectRef(NamedTuple):
    field_id: int
    row: int  # in Field.objects


class AppState(QObject):
    """Every edit is stored first, and shown only once that has succeeded. Without an open slide, the worklist shows."""

    slide_changed = Signal()  # another slide is open, or its details changed
    slide_loaded = Signal()  # the last field of a slide that was opened without a `field_id` has been read
    slides_modified = Signal(object)  # ids of the slides whose stored data changed; None for any slide
    selected_slides_changed = Signal()
    field_list_changed = Signal()
    field_changed = Signal(int)
    counts_changed = Signal()
    current_field_changed = Signal()
    selection_changed = Signal()
    history_changed = Signal()
    message_posted = Signal(str)  # for the status bar

    def __init__(self, casebook: SlideRepository, parent: QObject) -> None:
        super().__init__(parent)
        self.casebook, self.history = casebook, EditHistory(casebook)
        self.slide: Slide | None = None
        self.selected_slide_ids: list[int] = []  # in the worklist
        self.fields: dict[int, Field] = {}  # by id, in display order
        self.current_field_id = 0
        self.selection: ObjectRef | None = None
        self._totals: SlideTotals | None = None
        self._chunk_totals: dict[tuple[Field, ...], SlideTotals] = {}
        self._summary: SlideSummary | None = None
        self._is_opening = False
        self._load_timer = QTimer(self, singleShot=True, interval=0)
        self._load_timer.timeout.connect(self.load_new_fields)

    @property
    def current_field(self) -> Field | None:
        return self.fields.get(self.current_field_id)

    @property
    def is_loading(self) -> bool:
        return self._load_timer.isActive()

    @property
    def is_editable(self) -> bool:
        return self.slide is not None and not self.slide.is_signed_off

    @property
    def target_slide_ids(self) -> list[int]:
        """The slides that a command applies to: the open one, or else those selected in the worklist."""
        return [self.slide.id] if self.slide else self.selected_slide_ids

    @property
    def user_threshold(self) -> float | None:
        return self.slide.threshold if self.slide else None

    @property
    def threshold(self) -> float:
        """The user's threshold, or else the model's for the first assessed field."""
        thresholds = (field.result.threshold for field in self.fields.values() if field.result.status is Status.OK)
        return self.user_threshold or next(thresholds, DEFAULT_THRESHOLD)

    @property
    def totals(self) -> SlideTotals:
        if self._totals is None:
            self._update_chunk_totals()
            self._totals = SlideTotals.combine(self._chunk_totals.values())
        return self._totals

    @property
    def summary(self) -> SlideSummary:
        if self._summary is None:
            self._summary = self.totals.summarize(self.user_threshold)
        return self._summary

    def _update_chunk_totals(self) -> None:
        chunks = batched(self.fields.values(), _LOAD_BATCH_SIZE, strict=False)
        self._chunk_totals = {chunk: self._chunk_totals.get(chunk) or SlideTotals(chunk) for chunk in chunks}

    def list_target_slides(self) -> list[Slide]:
        return [slide for slide_id in self.target_slide_ids if (slide := self.casebook.get_slide(slide_id))]

    def _invalidate_counts(self, *, have_fields_changed: bool) -> None:
        self._summary = None
        if have_fields_changed:
            self._totals = None

    # Navigation

    def open_slide(self, slide_id: int | None, field_id: int = 0) -> None:
        """Open a slide at `field_id`, or show the worklist if there is no such slide."""
        if slide_id != (self.slide and self.slide.id):
            self.message_posted.emit("")  # the last message was about another slide
        self.slide = self.casebook.get_slide(slide_id or 0)
        self.fields, self.current_field_id, self._is_opening = {}, field_id, not field_id
        self._invalidate_counts(have_fields_changed=True)
        self._load_timer.stop()
        self.select(None)
        self.field_list_changed.emit()
        self.slide_changed.emit()
        self.current_field_changed.emit()
        self.load_new_fields()

    def reload_slide(self) -> None:
        """Read the open slide again, after its fields were moved, removed or relinked."""
        if self.slide:
            self.open_slide(self.slide.id, self.current_field_id)

    def load_new_fields(self) -> None:
        """Read a batch of the open slide's fields that are not loaded yet, and schedule the next batch."""
        if not self.slide:
            return
        stored_fields = self.casebook.iter_fields(self.slide.id, after=max(self.fields, default=0))
        batch, previous_field = list(islice(stored_fields, _LOAD_BATCH_SIZE)), self.current_field
        self.fields |= {field.id: field for field in batch}
        if any(field.result.page > 1 for field in batch):  # keep the pages of one file adjacent
            first_ids = {field.result.path: field.id for field in reversed(self.fields.values())}
            self.fields = dict(sorted(self.fields.items(), key=lambda item: (first_ids[item[1].result.path], item[0])))
        if len(batch) == _LOAD_BATCH_SIZE:
            self._load_timer.start()
        if self.current_field_id not in self.fields and not (self.current_field_id and self.is_loading):
            self.current_field_id = next(iter(self.fields), 0)
        self._invalidate_counts(have_fields_changed=True)
        self._update_chunk_totals()  # Left to the last batch, this would stall the event loop.
        if batch:
            self.field_list_changed.emit()
        self.counts_changed.emit()
        if self.current_field is not previous_field:
            self.current_field_changed.emit()
        if self._is_opening and not self.is_loading:
            self._is_opening = False
            self.slide_loaded.emit()

    def replace_fields(self, fields: Iterable[Field]) -> None:
        """Show newer versions of those `fields` that are loaded."""
        for field in fields:
            if previous := self.fields.get(field.id):
                self.fields[field.id] = field
                self._invalidate_counts(have_fields_changed=True)
                if self.selection and self.selection.field_id == field.id and not has_same_rows(previous, field):
                    self.select(None)
                self.field_changed.emit(field.id)
        self.counts_changed.emit()

    def show_field(self, field_id: int) -> None:
        if field_id != self.current_field_id and field_id in self.fields:
            self.current_field_id = field_id
            self.current_field_changed.emit()

    def select(self, selection: ObjectRef | None) -> None:
        self.selection = selection
        self.selection_changed.emit()

    def select_slides(self, slide_ids: list[int]) -> None:
        self.selected_slide_ids = slide_ids
        self.selected_slides_changed.emit()

    def preview_threshold(self, threshold: float) -> None:
        """Show the counts at `threshold` without storing it."""
        if self.slide:
            self.slide = replace(self.slide, threshold=threshold)
            self._invalidate_counts(have_fields_changed=False)
            self.counts_changed.emit()

    # Edits

    def classify_objects(self, objects: np.ndarray, object_class: ObjectClass | None) -> None:
        """Assign `object_class` to `objects`, (n, 2) field ids and rows. None confirms each one's current class."""
        corrected_fields = []
        for field_id in np.unique(objects[:, 0]).tolist():
            field, rows = self.fields[field_id], objects[objects[:, 0] == field_id, 1]
            current_class_ids = field.get_class_ids(self.user_threshold)[rows]
            class_ids = current_class_ids if object_class is None else np.full(len(rows), object_class)
            corrected_fields.append(field.assign_classes(rows, class_ids))
        self.save_corrections(corrected_fields)

    def add_parasite(self, x: float, y: float) -> None:
        if field := self.current_field:
            self.save_corrections([field := field.add_parasite(x, y, self.user_threshold)])
            row = field.find_object_at(x, y, field.is_reviewed)
            self.select(None if row is None else ObjectRef(field.id, row))

    def save_corrections(self, fields: Sequence[Field]) -> None:
        """Store the corrections and excluded regions of `fields` as one undoable edit."""
        if fields:
            edit = self.history.save_corrections(fields)
            self.replace_fields(fields)
            self._announce_edit(_describe_saved_edit(edit), [edit.slide_id])

    def update_slides(self, slide_ids: Sequence[int], **changes: Any) -> None:
        """Store `changes` to attributes of Slide as one undoable edit."""
        self.show_edit(self.history.update_slides(slide_ids, **changes), slide_ids=list(slide_ids))

    def undo(self) -> None:
        if edit := self.history.undo():
            self._show_history_step(edit, tr("Undone: {edit}"))

    def redo(self) -> None:
        if edit := self.history.redo():
            self._show_history_step(edit, tr("Redone: {edit}"))

    def show_edit(self, edit: Edit, message: str = "", slide_ids: list[int] | None = None) -> None:
        """Update the views after `edit` was stored through `history`. `slide_ids` are those it changed, if known."""
        if edit.field_ids and not edit.changes_field_list:
            slide_ids = [edit.slide_id]
        if self.slide and edit.changes_field_list:
            self.reload_slide()
        elif self.slide:
            self.slide = self.casebook.get_slide(self.slide.id)
            self._invalidate_counts(have_fields_changed=False)
            self.slide_changed.emit()
            self.replace_fields(filter(None, map(self.casebook.get_field, edit.field_ids)))
        self._announce_edit(message or _describe_saved_edit(edit), slide_ids)

    def _show_history_step(self, edit: Edit, message_template: str) -> None:
        field_id = next(iter(edit.field_ids), 0)
        if self.slide and self.slide.id != edit.slide_id:
            self.open_slide(edit.slide_id, field_id)
        slide = self.casebook.get_slide(edit.slide_id)
        description = f"{edit.description} ({slide.sample_id})" if slide else edit.description
        self.show_edit(edit, message_template.format(edit=description))
        self.show_field(field_id)

    def _announce_edit(self, message: str, slide_ids: list[int] | None) -> None:
        self.slides_modified.emit(slide_ids)
        self.history_changed.emit()
        self.message_posted.emit(message)


def _describe_saved_edit(edit: Edit) -> str:
    return tr("Saved: {edit}").format(edit=edit.description)


def has_same_rows(previous: Field, field: Field) -> bool:
    """Return whether every row of `previous.objects` still denotes the same object in `field`."""
    row_count = len(previous.objects)
    return previous is field or np.array_equal(previous.objects.centers, field.objects.centers[:row_count])
