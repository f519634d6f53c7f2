"""The casebook's slides, fields and corrections."""

import json
import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from toxoscope.core.errors import CasebookDamagedError, SlideLockedError, ToxoscopeError
from toxoscope.core.objects import Category
from toxoscope.core.review import Field
from toxoscope.core.slides import Slide, get_timestamp
from toxoscope.core.translation import tr
from toxoscope.storage import rows, snapshots
from toxoscope.storage.audit import AuditTrail
from toxoscope.storage.database import Database, create_database, get_sidecar_path
from toxoscope.storage.jobs import JobQueue
from toxoscope.storage.overlaps import link_field
from toxoscope.storage.settings import Settings
from toxoscope.storage.worklist import Worklist

_FIELDS_PER_QUERY = 50
_MAX_BYTES_CHECKED_AT_START = 64_000_000  # A larger casebook is checked in the background, with each snapshot.
_IN_ID_LIST = "IN (SELECT value FROM json_each(?))"

type RowCopy = tuple[str, dict[str, Any]]  # a table's name, and the columns of one of its rows


def _open_database(path: Path, *, read_only: bool) -> Database:
    if not read_only and not path.exists():
        if snapshots.list_snapshots(path):
            raise CasebookDamagedError(tr("The casebook {path} is missing.").format(path=path))
        create_database(path)
    marker_path = get_sidecar_path(path, "-damaged")
    check_integrity = marker_path.exists() or path.stat().st_size <= _MAX_BYTES_CHECKED_AT_START
    database = Database(path, read_only=read_only, check_integrity=check_integrity)
    if not read_only:
        marker_path.unlink(missing_ok=True)
    return database


def delete_owned_image(path: Path) -> None:
    """Delete an image that the casebook owns, and its directory unless other images are in it."""
    with suppress(OSError):
        path.unlink(missing_ok=True)
        path.parent.rmdir()


class SlideRepository:
    """A casebook. Methods that change a signed-off slide raise SlideLockedError.

    A person's edits go through storage.history.EditHistory, which adds the audit entry and the undo step.

    Attributes:
        image_directory: Holds the images that the casebook owns: the sample, and those of restored backups.
    """

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        """Open the casebook at `path`, creating or migrating it unless `read_only`, which changes nothing on disk.

        Raises:
            CasebookDamagedError: The file is corrupt or empty, or is missing although it has snapshots.
        """
        self.database = _open_database(path, read_only=read_only)
        self.settings = Settings(self.database)
        self.queue = JobQueue(self.database)
        self.audit = AuditTrail(self.database)
        self.worklist = Worklist(self.database)
        self.image_directory = path.parent / "images"
        self._released_paths: set[Path] = set()  # of removed fields, whose removal can be undone until `close`

    def close(self) -> None:
        try:
            self._delete_released_images()
        finally:
            self.database.close()

    # Slides

    def list_slides(self) -> list[Slide]:
        return [rows.decode_slide(row) for row in self.database.fetch_all("SELECT * FROM slides ORDER BY id")]

    def get_slide(self, slide_id: int) -> Slide | None:
        matches = self.database.fetch_all("SELECT * FROM slides WHERE id = ?", slide_id)
        return rows.decode_slide(matches[0]) if matches else None

    def add_slide(self, slide: Slide) -> int:
        """Insert `slide` as a new slide, with a new `id`, `uid` and `created_at`, and return its ID."""
        slide = replace(slide, uid=uuid.uuid4().hex, created_at=get_timestamp())
        return self.database.insert("slides", rows.encode_instance(rows.SLIDE_COLUMNS, slide))

    def check_unlocked(self, slide_ids: Iterable[int]) -> None:
        """Raise SlideLockedError if any of `slide_ids` is signed off."""
        query = f"SELECT sample_id FROM slides WHERE signed_by != '' AND id {_IN_ID_LIST}"
        if sample_ids := self.database.fetch_values(query, json.dumps(list(slide_ids))):
            message = tr("“{sample_id}” is signed off. Reopen it to change it.")
            raise SlideLockedError(message.format(sample_id=sample_ids[0]))

    def update_slide(self, slide_id: int, **changes: Any) -> None:
        """Set attributes of Slide. A signed-off slide accepts only an empty `signed_by`, which reopens it."""
        with self.database.transaction():
            if changes.get("signed_by", True):
                self.check_unlocked([slide_id])
            self.database.update("slides", slide_id, rows.encode_attributes(rows.SLIDE_COLUMNS, changes))

    def delete_slide(self, slide_id: int) -> None:
        self.delete_slides([slide_id])

    def delete_slides(self, slide_ids: Collection[int]) -> None:
        """Erase slides from the casebook, its log and its snapshots, with the images that the casebook owns."""
        slides = [slide for slide in map(self.get_slide, slide_ids) if slide]
        id_list = json.dumps(list(slide_ids))
        field_rows = self.database.fetch_all(f"SELECT id, path FROM fields WHERE slide {_IN_ID_LIST}", id_list)
        with snapshots.erase_from_copies(self.database.path, slides, [(row[0], row[1]) for row in field_rows]):
            self.database.execute(f"DELETE FROM slides WHERE id {_IN_ID_LIST}", id_list)
        self.database.truncate_log()
        self._released_paths.update(rows.decode_path(row["path"]) for row in field_rows)
        self._delete_released_images()

    def _delete_released_images(self) -> None:
        while self._released_paths:
            path = self._released_paths.pop()
            if path.parent.parent == self.image_directory.resolve() and self.find_slide_id(path) is None:
                delete_owned_image(path)

    # Fields

    def _select_fields(self, clauses: str, *parameters: object) -> list[Field]:
        return [
            rows.decode_field(row) for row in self.database.fetch_all(f"{rows.SELECT_FIELDS} {clauses}", *parameters)
        ]

    def iter_fields(self, slide_id: int, after: int = 0) -> Iterator[Field]:
        """Yield a slide's fields whose ID exceeds `after`. They are read in batches, so other threads can proceed."""
        clauses = f"WHERE slide = ? AND f.id > ? ORDER BY f.id LIMIT {_FIELDS_PER_QUERY}"
        while fields := self._select_fields(clauses, slide_id, after):
            yield from fields
            after = fields[-1].id

    def get_field(self, field_id: int) -> Field | None:
        return next(iter(self._select_fields("WHERE f.id = ?", field_id)), None)

    def list_pages(self, slide_id: int, path: Path) -> list[Field]:
        """Return the fields that a slide has from the file at `path`."""
        return self._select_fields("WHERE slide = ? AND path = ? ORDER BY page", slide_id, rows.encode_value(path))

    def list_paths(self, slide_id: int) -> list[Path]:
        """Return the path of each of a slide's files, in the order of its fields."""
        paths = self.database.fetch_values("SELECT path FROM fields WHERE slide = ? ORDER BY id", slide_id)
        return list(map(rows.decode_path, dict.fromkeys(paths)))

    def find_slide_id(self, path: Path) -> int | None:
        """Return the ID of the newest slide that has a field from `path`, if there is one."""
        query = "SELECT max(slide) FROM fields WHERE path = ?"
        slide_id: int | None = self.database.fetch_values(query, rows.encode_value(path))[0]
        return slide_id

    def get_slide_ids(self, field_ids: Iterable[int]) -> dict[int, int]:
        """Map each of `field_ids` that exists to the ID of its slide."""
        query = f"SELECT id, slide FROM fields WHERE id {_IN_ID_LIST}"
        return {row[0]: row[1] for row in self.database.fetch_all(query, json.dumps(list(field_ids)))}

    def list_categories(self, slides: Iterable[Slide]) -> list[Category]:
        """Return the categories of every model that screened a field of `slides`."""
        column = rows.RESULT_COLUMNS["categories"]
        assert column.decode
        query = f"SELECT DISTINCT {column.name} FROM fields WHERE slide {_IN_ID_LIST}"
        values = self.database.fetch_values(query, json.dumps([slide.id for slide in slides]))
        return [category for value in values for category in column.decode(value)]

    def get_thumbnail(self, field_id: int) -> bytes:
        """Return a field's JPEG thumbnail, which is empty before screening."""
        return b"".join(self.database.fetch_values("SELECT thumbnail FROM fields WHERE id = ?", field_id))

    def add_files(self, slide_id: int, stamps: dict[Path, str]) -> None:
        """Queue files on a slide, given the stamp of each path. A file that the slide already has is queued again."""
        with self.database.transaction() as connection:
            self.check_unlocked([slide_id])
            for path, stamp in stamps.items():
                parameters = [stamp, slide_id, rows.encode_value(path)]
                query = "UPDATE fields SET pending = 1, stamp = ? WHERE slide = ? AND path = ?"
                if not connection.execute(query, parameters).rowcount:
                    connection.execute("INSERT INTO fields (stamp, slide, path) VALUES (?, ?, ?)", parameters)

    def move_fields(self, field_ids: Sequence[int], slide_id: int) -> None:
        """Move fields to a slide. Raises ToxoscopeError if it would then have two different files with one path."""
        with self.database.transaction():
            self.check_unlocked([slide_id, *self.get_slide_ids(field_ids).values()])
            for field_id in field_ids:
                if conflicts := self.database.fetch_values(
                    """SELECT held.path FROM fields moved JOIN fields held ON held.path = moved.path
                    WHERE moved.id = ? AND held.slide = ? AND held.id != moved.id
                    AND (held.page = moved.page OR held.fingerprint != moved.fingerprint)""",
                    field_id,
                    slide_id,
                ):
                    message = tr("The slide already has a different field from {path}.")
                    raise ToxoscopeError(message.format(path=rows.decode_path(conflicts[0])))
                self.database.update("fields", field_id, {"slide": slide_id})
            for field_id in self.get_slide_ids(field_ids):
                link_field(self.database, field_id)

    def remove_fields(self, field_ids: Sequence[int]) -> list[RowCopy]:
        """Delete fields with their corrections, and return the deleted rows for `restore_rows`."""
        id_list = json.dumps(list(field_ids))
        with self.database.transaction():
            self.check_unlocked(self.get_slide_ids(field_ids).values())
            corrections = self.database.fetch_all(f"SELECT * FROM corrections WHERE field {_IN_ID_LIST}", id_list)
            fields = self.database.execute(f"DELETE FROM fields WHERE id {_IN_ID_LIST} RETURNING *", id_list)
        self._released_paths.update(rows.decode_path(row["path"]) for row in fields)
        return [("fields", dict(row)) for row in fields] + [("corrections", dict(row)) for row in corrections]

    def restore_rows(self, row_copies: Sequence[RowCopy]) -> None:
        """Insert deleted rows again, with their IDs. A field replaces one that was added from its file since."""
        with self.database.transaction() as connection:
            for table, columns in row_copies:
                if table == "fields":
                    self.check_unlocked([columns["slide"]])
                    connection.execute("DELETE FROM fields WHERE (path, slide, page) = (:path, :slide, :page)", columns)
                self.database.insert(table, columns)

    def relink_file(self, old_path: Path, fingerprint: str, new_path: Path, stamp: str) -> int:
        """Point the fields with `old_path` and `fingerprint` at `new_path`, and return how many there are.

        The content is the same, so this applies to signed-off slides too. A failed second screening is queued again.
        """
        query = """UPDATE OR IGNORE fields SET path = ?, stamp = ?, pending = pending OR rescreen_error != ''
            WHERE path = ? AND fingerprint = ? RETURNING id"""
        parameters = rows.encode_value(new_path), stamp, rows.encode_value(old_path), fingerprint
        return len(self.database.execute(query, *parameters))

    def save_corrections(self, fields: Iterable[Field]) -> None:
        """Store the corrections and excluded regions of `fields`, for the file content that each was screened from."""
        fields = list(fields)
        with self.database.transaction() as connection:
            slide_ids = self.get_slide_ids(field.id for field in fields)
            self.check_unlocked(slide_ids.values())
            for field in fields:
                if field.id in slide_ids:
                    key = {"field": field.id, "fingerprint": field.fingerprint}
                    connection.execute(
                        "DELETE FROM corrections WHERE (field, fingerprint) = (:field, :fingerprint)", key
                    )
                    self.database.insert("corrections", key | rows.encode_instance(rows.CORRECTION_COLUMNS, field))
