"""A person's edits. Each is one transaction, is recorded in the audit trail, and can be undone in order."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.objects import ObjectClass
from toxoscope.core.planes import PlaneSelection
from toxoscope.core.review import Field
from toxoscope.core.slides import Slide, get_timestamp
from toxoscope.core.translation import tr, tr_count
from toxoscope.storage.repository import RowCopy, SlideRepository
from toxoscope.storage.rows import SCREENING_COLUMN_NAMES, encode_json

_MAX_STEP_COUNT = 1000
_SCREENING_ATTRIBUTES = {"um_per_px", "pixel_size_confirmed", "chamber", "square_um"}  # a change outdates the results

type Operation = Callable[[], Operation]  # changes the casebook, and returns the operation that reverts the change
type AuditNote = tuple[int, str, str]  # a slide's ID, the action and its detail


@dataclass(frozen=True)
class Edit:
    """What an edit changed, for the views to reload.

    Attributes:
        description: A translated imperative phrase, such as "Move 2 fields".
        slide_id: The slide on which the person made the edit.
        changes_field_list: Whether the slide's fields must be read again. Otherwise only `field_ids` have changed.
    """

    description: str
    slide_id: int
    field_ids: tuple[int, ...] = ()
    changes_field_list: bool = False


@dataclass(frozen=True)
class _Step:
    edit: Edit
    operation: Operation
    audit_notes: Sequence[AuditNote]


class _SlideChangedError(ToxoscopeError):
    """A signature cannot be restored, because the slide has changed outside the history."""


class EditHistory:
    """Applies edits to a casebook. Those of a signed-off slide raise SlideLockedError, and change nothing."""

    def __init__(self, casebook: SlideRepository) -> None:
        self._casebook, self._database = casebook, casebook.database
        self._undo_stack: deque[_Step] = deque(maxlen=_MAX_STEP_COUNT)
        self._redo_stack: deque[_Step] = deque()

    @property
    def undo_description(self) -> str:
        return self._undo_stack[-1].edit.description if self._undo_stack else ""

    @property
    def redo_description(self) -> str:
        return self._redo_stack[-1].edit.description if self._redo_stack else ""

    def undo(self) -> Edit | None:
        """Revert the latest edit and return it, or return None if there is none."""
        return self._replay(self._undo_stack, self._redo_stack, "undo ")

    def redo(self) -> Edit | None:
        return self._replay(self._redo_stack, self._undo_stack, "redo ")

    def _replay(self, source: deque[_Step], target: deque[_Step], action_prefix: str) -> Edit | None:
        if not source:
            return None
        try:
            target.append(self._run(source[-1], action_prefix))
        except _SlideChangedError:
            source.pop()  # It can never succeed, and would block the steps below it.
            raise
        return source.pop().edit

    def _run(self, step: _Step, action_prefix: str = "") -> _Step:
        with self._database.transaction():
            inverse = step.operation()
            for slide_id, action, detail in step.audit_notes:
                if self._casebook.get_slide(slide_id):
                    self._casebook.audit.record(slide_id, action_prefix + action, detail)
        return replace(step, operation=inverse)

    def _apply(self, edit: Edit, operation: Operation, audit_notes: Sequence[AuditNote]) -> Edit:
        """Run `operation` as a new step. Without `audit_notes` nothing has changed, and no step is added."""
        if audit_notes:
            self._undo_stack.append(self._run(_Step(edit, operation, audit_notes)))
            self._redo_stack.clear()
        return edit

    def _get_slide(self, slide_id: int) -> Slide:
        if not (slide := self._casebook.get_slide(slide_id)):
            raise ToxoscopeError(tr("The slide has been deleted."))
        return slide

    def _list_fields(self, field_ids: Iterable[int]) -> list[Field]:
        return [field for field in map(self._casebook.get_field, field_ids) if field]

    def _describe_fields(self, field_ids: Sequence[int]) -> dict[int, str]:
        """Map the ID of each slide of `field_ids` to the names of those fields."""
        slide_ids, names = self._casebook.get_slide_ids(field_ids), dict[int, list[str]]()
        for field in self._list_fields(field_ids):
            names.setdefault(slide_ids[field.id], []).append(field.result.name)
        return {slide_id: ", ".join(field_names) for slide_id, field_names in names.items()}

    # Corrections

    def save_corrections(self, fields: Iterable[Field]) -> Edit:
        """Store the corrections and excluded regions of `fields`."""
        by_id = {field.id: field for field in fields}
        slide_ids = self._casebook.get_slide_ids(by_id)
        audit_notes, object_count, region_change, has_link_edits = [], 0, 0, False
        for stored in self._list_fields(by_id):
            edited, slide = by_id[stored.id], self._get_slide(slide_ids[stored.id])
            original = replace(edited, corrections=stored.corrections)
            decisions = _count_decisions(original, edited, slide.threshold)
            details = [f"{count} {decision}" for decision, count in decisions.items()]
            if added_region_count := len(edited.excluded_regions) - len(stored.excluded_regions):
                details.append(f"excluded area {stored.excluded_mm2:.3g} to {edited.excluded_mm2:.3g} mm²")
            if edited.manual_links != stored.manual_links:
                details.append("vacuoles edited")
                has_link_edits = True
            if edited.chosen_squares != stored.chosen_squares:
                details.append(f"{len(edited.counted_squares)} squares counted")
            audit_notes.append((slide.id, "review", f"{edited.result.name}: {', '.join(details) or 'edited'}"))
            object_count += decisions.total()
            region_change += added_region_count
        if object_count:
            description = tr_count("Review {count} object", "Review {count} objects", object_count)
        elif region_change:
            description = tr("Exclude a region") if region_change > 0 else tr("Remove an excluded region")
        elif has_link_edits:
            description = tr("Edit vacuoles")
        else:
            description = tr("Edit a field")
        edit = Edit(description, next(iter(slide_ids.values()), 0), tuple(slide_ids))
        return self._apply(edit, partial(self._write_corrections, list(by_id.values())), audit_notes)

    def _write_corrections(self, fields: Sequence[Field]) -> Operation:
        previous = self._list_fields(field.id for field in fields)
        self._casebook.save_corrections(fields)
        return partial(self._write_corrections, previous)

    # Details

    def update_slide(self, slide_id: int, **changes: Any) -> Edit:
        return self.update_slides([slide_id], **changes)

    def update_slides(self, slide_ids: Sequence[int], **changes: Any) -> Edit:
        """Set attributes of Slide on each of `slide_ids`. A new pixel size queues the slide for screening."""
        return self.update_each_slide(dict.fromkeys(slide_ids, changes))

    def update_each_slide(self, changes_by_id: Mapping[int, Mapping[str, Any]]) -> Edit:
        """Like update_slides, with other changes for each slide."""
        slide_ids, names = list(changes_by_id), {name for changes in changes_by_id.values() for name in changes}
        operations: list[Operation] = []
        audit_notes, is_queued = [], False
        for slide, changes in zip(map(self._get_slide, slide_ids), changes_by_id.values(), strict=True):
            if changed := {name: value for name, value in changes.items() if getattr(slide, name) != value}:
                operations.append(partial(self._write_details, slide.id, changed))
                if changed.keys() & _SCREENING_ATTRIBUTES:
                    operations.append(partial(self._enqueue, slide.id))
                    is_queued = True
                audit_notes += [
                    (slide.id, "edit", f"{name}: {_format_value(getattr(slide, name))} to {_format_value(value)}")
                    for name, value in changed.items()
                ]
        if "chamber" in names:
            description = tr("Change the counting chamber")
        elif is_queued:
            description = tr("Change the pixel size")
        else:
            description = tr("Change the threshold") if names == {"threshold"} else tr("Edit details")
        edit = Edit(description, slide_ids[0], changes_field_list=is_queued)
        return self._apply(edit, partial(_run_in_order, operations), audit_notes)

    def _write_details(self, slide_id: int, changes: dict[str, Any]) -> Operation:
        slide = self._get_slide(slide_id)
        self._casebook.update_slide(slide_id, **changes)
        return partial(self._write_details, slide_id, {name: getattr(slide, name) for name in changes})

    # Screening

    def screen_again(self, slide_id: int) -> Edit:
        """Queue a slide for screening. Undoing this brings its earlier results back."""
        edit = Edit(tr("Screen again"), slide_id, changes_field_list=True)
        return self._apply(edit, partial(self._enqueue, slide_id), [(slide_id, "screen again", "")])

    def select_planes(self, field_ids: Sequence[int], selection: PlaneSelection | None) -> Edit:
        """Queue fields of one slide for screening with these planes and channels, or with the default ones for None."""
        ((slide_id, names),) = self._describe_fields(field_ids).items()
        text = selection and encode_json(selection)

        def write_selection() -> Operation:
            query = f"SELECT plane_selection, {', '.join(SCREENING_COLUMN_NAMES)} FROM fields WHERE id = ?"
            previous = {field_id: dict(self._database.fetch_all(query, field_id)[0]) for field_id in field_ids}
            self._write_columns(slide_id, {field_id: {"plane_selection": text, "pending": 1} for field_id in field_ids})
            return partial(self._write_columns, slide_id, previous)

        edit = Edit(tr("Change the plane or channel"), slide_id, tuple(field_ids), changes_field_list=True)
        return self._apply(edit, write_selection, [(slide_id, "select planes", f"{names}: {text or 'automatic'}")])

    def set_keeps_overlaps(self, field_ids: Sequence[int], keeps_overlaps: bool) -> Edit:
        """Count all of each field although other fields show the same view, or return to counting each view once."""
        names = self._describe_fields(field_ids)
        fields = [replace(field, keeps_overlaps=keeps_overlaps) for field in self._list_fields(field_ids)]
        description = tr("Count the whole field") if keeps_overlaps else tr("Count each view once")
        action = "count whole field" if keeps_overlaps else "count each view once"
        edit = Edit(description, next(iter(names), 0), tuple(field_ids))
        audit_notes = [(slide_id, action, text) for slide_id, text in names.items()]
        return self._apply(edit, partial(self._write_corrections, fields), audit_notes)

    def keep_earlier_results(self, slide_id: int) -> Edit:
        """Count the earlier results of the fields whose second screening failed."""
        query = "SELECT id FROM fields WHERE slide = ? AND rescreen_error != ''"
        field_ids = self._database.fetch_values(query, slide_id)
        operation = partial(self._write_columns, slide_id, {field_id: {"rescreen_error": ""} for field_id in field_ids})
        audit_notes = [(slide_id, "keep earlier results", names) for names in self._describe_fields(field_ids).values()]
        return self._apply(Edit(tr("Keep the earlier results"), slide_id, tuple(field_ids)), operation, audit_notes)

    def _write_columns(self, slide_id: int, columns_by_id: dict[int, dict[str, Any]]) -> Operation:
        self._casebook.check_unlocked([slide_id])
        previous = {}
        for field_id, columns in columns_by_id.items():
            for row in self._database.fetch_all(f"SELECT {', '.join(columns)} FROM fields WHERE id = ?", field_id):
                previous[field_id] = dict(row)
            self._database.update("fields", field_id, columns)
        return partial(self._write_columns, slide_id, previous)

    def _enqueue(self, slide_id: int) -> Operation:
        self._casebook.check_unlocked([slide_id])
        query = f"SELECT id, {', '.join(SCREENING_COLUMN_NAMES)} FROM fields WHERE slide = ?"
        results = {row["id"]: dict(row) for row in self._database.fetch_all(query, slide_id)}
        self._casebook.queue.enqueue_slide(slide_id)

        def restore_results() -> Operation:
            self._casebook.queue.enqueue_slide(slide_id)  # Fields that were added since have no earlier result.
            self._write_columns(slide_id, results)
            return partial(self._enqueue, slide_id)

        return restore_results

    # Fields

    def move_fields(self, field_ids: Sequence[int], target: int | Slide) -> Edit:
        """Move fields to the slide whose ID is `target`, or to a new slide that is created from `target`."""
        names = self._describe_fields(field_ids)
        with self._database.transaction():
            target_id = self._casebook.add_slide(target) if isinstance(target, Slide) else target
            operations: list[Operation] = [partial(self._write_slide_ids, dict.fromkeys(field_ids, target_id))]
            if isinstance(target, Slide):
                operations.insert(0, lambda: partial(self._delete_if_empty, target_id))
            # Slides are named by number: an entry must not keep the sample ID of a slide that is deleted later.
            audit_notes = [
                note
                for slide_id, text in names.items()
                for note in (
                    (slide_id, "move fields", f"{text} to slide #{target_id}"),
                    (target_id, "move fields", f"{text} from slide #{slide_id}"),
                )
            ]
            description = tr_count("Move {count} field", "Move {count} fields", len(field_ids))
            edit = Edit(description, next(iter(names), target_id), tuple(field_ids), changes_field_list=True)
            return self._apply(edit, partial(_run_in_order, operations), audit_notes)

    def _write_slide_ids(self, slide_ids: dict[int, int]) -> Operation:
        previous = self._casebook.get_slide_ids(slide_ids)
        for target_id in set(slide_ids.values()):
            field_ids = [field_id for field_id, slide_id in slide_ids.items() if slide_id == target_id]
            self._casebook.move_fields(field_ids, target_id)
        return partial(self._write_slide_ids, previous)

    def _delete_if_empty(self, slide_id: int) -> Operation:
        query = "DELETE FROM slides WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM fields WHERE slide = ?1) RETURNING *"
        deleted = [("slides", dict(row)) for row in self._database.execute(query, slide_id)]
        return partial(self._restore_rows, deleted, partial(self._delete_if_empty, slide_id))

    def remove_fields(self, field_ids: Sequence[int]) -> Edit:
        names = self._describe_fields(field_ids)
        description = tr_count("Remove {count} field", "Remove {count} fields", len(field_ids))
        edit = Edit(description, next(iter(names), 0), tuple(field_ids), changes_field_list=True)
        audit_notes = [(slide_id, "remove fields", text) for slide_id, text in names.items()]
        return self._apply(edit, partial(self._delete_fields, edit.field_ids), audit_notes)

    def _delete_fields(self, field_ids: Sequence[int]) -> Operation:
        deleted = self._casebook.remove_fields(field_ids)
        return partial(self._restore_rows, deleted, partial(self._delete_fields, field_ids))

    def _restore_rows(self, row_copies: Sequence[RowCopy], inverse: Operation) -> Operation:
        self._casebook.restore_rows(row_copies)
        return inverse

    # Sign-off and deletion

    def sign_off(self, slide_id: int, name: str) -> Edit:
        """Record that `name`, which must not be empty, has signed a slide off, and lock the slide."""
        if not name:
            raise ValueError("name must not be empty")
        operation = partial(self._write_signature, slide_id, name, get_timestamp(), self._read_state(slide_id))
        return self._apply(Edit(tr("Sign off"), slide_id), operation, [(slide_id, "sign off", name)])

    def reopen_slide(self, slide_id: int) -> Edit:
        """Withdraw a slide's signature, which unlocks it."""
        signed_by = self._get_slide(slide_id).signed_by
        audit_notes = [(slide_id, "reopen", f"was signed off by {signed_by}")] if signed_by else []
        operation = partial(self._write_signature, slide_id, "", "", None)
        return self._apply(Edit(tr("Reopen the slide"), slide_id), operation, audit_notes)

    def _read_state(self, slide_id: int) -> list[tuple[Any, ...]]:
        """Return what importing and screening can change on a slide without a step in this history."""
        query = "SELECT id, pending, status, fingerprint, model, um_per_px FROM fields WHERE slide = ? ORDER BY id"
        return list(map(tuple, self._database.fetch_all(query, slide_id)))

    def _write_signature(self, slide_id: int, name: str, time: str, expected_state: object) -> Operation:
        slide, state = self._get_slide(slide_id), self._read_state(slide_id)
        if name and state != expected_state:
            raise _SlideChangedError(tr("The slide has changed since it was signed off. Sign it off again."))
        self._casebook.update_slide(slide_id, signed_by=name, signed_at=time)
        return partial(self._write_signature, slide_id, slide.signed_by, slide.signed_at, state)

    def delete_slide(self, slide_id: int) -> None:
        self.delete_slides([slide_id])

    def delete_slides(self, slide_ids: Collection[int]) -> None:
        """Erase slides. This cannot be undone, and it clears the history, whose steps may hold their data."""
        self._casebook.delete_slides(slide_ids)
        self._undo_stack.clear()
        self._redo_stack.clear()


def _run_in_order(operations: Sequence[Operation]) -> Operation:
    inverses = [operation() for operation in operations]
    return partial(_run_in_order, inverses[::-1])


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else f'"{value}"' if isinstance(value, str) else str(value)


def _count_decisions(original: Field, edited: Field, slide_threshold: float | None) -> Counter[str]:
    """Count the objects that differ between two versions of a field, by a phrase such as "parasite to other"."""
    old_ids, new_ids = original.get_class_ids(slide_threshold), edited.get_class_ids(slide_threshold)
    shared_count = min(len(old_ids), len(new_ids))
    is_changed = (old_ids[:shared_count] != new_ids[:shared_count]) | (
        edited.is_reviewed[:shared_count] & ~original.is_reviewed[:shared_count]
    )
    names = [object_class.name.lower().replace("_", " ") for object_class in ObjectClass]
    decisions = Counter(
        f"{names[new_ids[row]]} confirmed"
        if old_ids[row] == new_ids[row]
        else f"{names[old_ids[row]]} to {names[new_ids[row]]}"
        for row in np.flatnonzero(is_changed)
    )
    decisions.update(f"{names[class_id]} added" for class_id in new_ids[shared_count:])
    return decisions
