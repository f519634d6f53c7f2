"""The queue of files to screen, and the storing of their results. A signed-off slide has no jobs."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from toxoscope.assays.chambers import get_line_gaps_um
from toxoscope.core.planes import PlaneSelection
from toxoscope.core.quality import RefusalReason
from toxoscope.core.results import FieldResult, Status
from toxoscope.storage.database import Database
from toxoscope.storage.legacy_results import transfer_corrections
from toxoscope.storage.overlaps import find_unrelated_fields, link_field
from toxoscope.storage.rows import decode_path, encode_result, encode_value
from toxoscope.storage.sources import SCREENED_STATUSES, read_stamp

_FROM_PENDING_FIELDS = """FROM fields f INDEXED BY pending_fields CROSS JOIN slides s ON s.id = f.slide
    WHERE pending AND signed_by = ''"""
_MERGED_PAGE_MESSAGE = "This page is a plane, frame, channel or preview of another field, and is counted there."


@dataclass(frozen=True)
class Job:
    """A file to screen for one slide, with the slide's pixel size and the file's stamp when the job was listed."""

    slide_id: int
    path: Path
    um_per_px: float | None
    stamp: str
    pixel_size_confirmed: bool = False
    line_gaps_um: tuple[float, ...] = ()
    plane_selections: tuple[tuple[int, PlaneSelection], ...] = ()  # those that a person chose, with their pages


class JobQueue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def enqueue_slide(self, slide_id: int) -> None:
        """Queue every field of a slide. Its results stay until they are replaced."""
        self._database.execute("UPDATE fields SET pending = 1 WHERE slide = ?", slide_id)

    def enqueue_camera(self, camera: str) -> None:
        """Queue the fields from `camera` that were refused because their pixel size was unknown."""
        self._database.execute(
            """UPDATE fields SET pending = 1 WHERE reason = ? AND camera = ?
            AND slide IN (SELECT id FROM slides WHERE signed_by = '' AND um_per_px IS NULL)""",
            RefusalReason.UNKNOWN_PIXEL_SIZE,
            camera,
        )

    def count_pending(self) -> int:
        return int(self._database.fetch_values(f"SELECT count(*) {_FROM_PENDING_FIELDS}")[0])

    def list_jobs(self, preferred_slide_id: int = 0, limit: int = -1) -> list[Job]:
        """Return at most `limit` jobs, or all for -1: those of `preferred_slide_id`, then the rest, oldest first."""
        rows = self._database.fetch_all(
            f"""SELECT slide, path, s.um_per_px, stamp, pixel_size_confirmed, chamber, square_um,
            min(f.id) AS first_id
            {_FROM_PENDING_FIELDS} GROUP BY slide, path ORDER BY slide != ?, first_id LIMIT ?""",
            preferred_slide_id,
            limit,
        )
        jobs = (
            Job(row[0], decode_path(row[1]), row[2], row[3], bool(row[4]), get_line_gaps_um(row[5], row[6]))
            for row in rows
        )
        return [replace(job, plane_selections=self._get_plane_selections(job)) for job in jobs]

    def _get_plane_selections(self, job: Job) -> tuple[tuple[int, PlaneSelection], ...]:
        query = "SELECT page, plane_selection FROM fields WHERE (path, slide) = (?, ?) AND plane_selection NOT NULL"
        rows = self._database.fetch_all(f"{query} ORDER BY page", encode_value(job.path), job.slide_id)
        return tuple((page, msgspec.json.decode(text, type=PlaneSelection)) for page, text in rows)

    def save_results(self, job: Job, fingerprint: str, pages: Sequence[tuple[FieldResult, bytes]]) -> list[int]:
        """Store the result and thumbnail of each page of `job.path`, whose SHA-256 was `fingerprint`.

        Nothing is stored if the job is out of date. A result is never replaced by an error, or by the result of other
        content at the same path; the field gets a `rescreen_error` instead.

        Returns:
            The IDs of other fields whose counts may have changed, because they overlap this file's.
        """
        current_stamp = read_stamp(job.path)
        field_ids = {row["page"]: row["id"] for row in self._list_job_rows(job)}
        unrelated = {
            field_id: find_unrelated_fields(self._database, job.slide_id, field_id, result)
            for result, _ in pages
            if result.signature and (field_id := field_ids.get(result.page))
        }
        with self._database.transaction():
            if not (rows := self._list_job_rows(job)):
                return []
            fingerprints = {row["fingerprint"] for row in rows if row["status"] in SCREENED_STATUSES}
            is_replaced = fingerprint not in fingerprints if fingerprints else current_stamp != job.stamp
            if is_replaced and current_stamp and fingerprint:
                pages = [_build_error(job.path, 1, "The file has changed since it was added. Add it again.")]
            results = {result.page: (result, thumbnail) for result, thumbnail in pages}
            last_result = pages[-1][0]
            missing_page_message = (
                last_result.message if last_result.status is Status.ERROR else "The file no longer has this page."
            )
            legacy_ids = [row["id"] for row in rows if row["status"] in SCREENED_STATUSES and not row["source"]]
            is_migrating = bool(legacy_ids and last_result.source)
            if is_migrating:
                transfer_corrections(self._database, legacy_ids, pages)
            screened_ids = []
            for row in rows:
                page = row["page"]
                if page not in results and (is_migrating or row["status"] == Status.DUPLICATE):
                    results[page] = FieldResult(job.path, page, Status.DUPLICATE, _MERGED_PAGE_MESSAGE), b""
                result, thumbnail = results.pop(page, _build_error(job.path, page, missing_page_message))
                if result.status is Status.ERROR and row["status"] in SCREENED_STATUSES:
                    columns = {"pending": 0, "rescreen_error": encode_value(result.message or result.status)}
                else:
                    columns = _encode_screening(result, fingerprint, thumbnail)
                    screened_ids.append(row["id"])
                self._database.update("fields", row["id"], columns)
            # After the first screening, a page without a row was removed or moved by a person. But version 0.2 read
            # only the first image of some files.
            for page, (result, thumbnail) in results.items():
                if not fingerprints or (is_migrating and not self._is_page_stored(job.path, page, fingerprint)):
                    key = {"slide": job.slide_id, "path": encode_value(job.path), "page": page, "stamp": job.stamp}
                    columns = key | _encode_screening(result, fingerprint, thumbnail)
                    screened_ids.append(self._database.insert("fields", columns))
            changed_ids: set[int] = set()
            for field_id in screened_ids:
                changed_ids.update(link_field(self._database, field_id, unrelated.get(field_id, ())))
        return sorted(changed_ids - {*screened_ids})

    def _is_page_stored(self, path: Path, page: int, fingerprint: str) -> bool:
        """Return whether any slide has this page of the file, or a later one."""
        query = "SELECT 1 FROM fields WHERE path = ? AND page >= ? AND fingerprint = ?"
        return bool(self._database.fetch_all(query, encode_value(path), page, fingerprint))

    def _list_job_rows(self, job: Job) -> list[sqlite3.Row]:
        """Return the rows of the job's file, or none if it was dequeued or its slide or stamp has changed since."""
        rows = self._database.fetch_all(
            """SELECT f.id, page, status, fingerprint, pending, stamp, source, chamber, square_um
            FROM fields f JOIN slides s ON s.id = f.slide
            WHERE path = ? AND slide = ? AND signed_by = '' AND s.um_per_px IS ? AND pixel_size_confirmed = ?""",
            encode_value(job.path),
            job.slide_id,
            job.um_per_px,
            job.pixel_size_confirmed,
        )
        if rows and get_line_gaps_um(rows[0]["chamber"], rows[0]["square_um"]) != job.line_gaps_um:
            return []
        if self._get_plane_selections(job) != job.plane_selections:
            return []
        return rows if any(row["pending"] and row["stamp"] == job.stamp for row in rows) else []


def _build_error(path: Path, page: int, message: str) -> tuple[FieldResult, bytes]:
    return FieldResult(path, page, status=Status.ERROR, message=message), b""


def _encode_screening(result: FieldResult, fingerprint: str, thumbnail: bytes) -> dict[str, object]:
    return encode_result(result) | {
        "pending": 0,
        "fingerprint": fingerprint,
        "thumbnail": thumbnail,
        "rescreen_error": "",
    }
