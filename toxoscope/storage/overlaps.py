"""Links between the fields of a slide that show the same view.

A field's `overlaps` column maps the `uid` of each field that counts a part of it to an Overlap. A link applies only
while that field is counted on the same slide, so removing or moving it, and undoing that, need no further step.
"""

import json
import uuid
from collections.abc import Collection

from toxoscope.core.results import FieldResult
from toxoscope.imaging.overlaps import decode_descriptors, find_overlap, get_quality_rank, list_candidates
from toxoscope.imaging.registration import DESCRIPTOR_LENGTH, iterate_alignments
from toxoscope.storage.database import Database
from toxoscope.storage.rows import SELECT_FIELDS, decode_result, encode_json

_SELECT_DESCRIPTORS = f"""SELECT id, substr(signature, 1, {DESCRIPTOR_LENGTH}) FROM fields
    INDEXED BY field_descriptors WHERE slide = ? AND signature != x'' ORDER BY id"""
# Only pictures of one size align in the same way whichever of them would own the view.
_SELECT_SIGNATURES = """SELECT id, signature FROM fields
    WHERE id IN (SELECT value FROM json_each(?)) AND width = ? AND height = ? AND signature != x''"""

type FieldVersion = tuple[int, bytes]  # a field's ID and its descriptor, which changes with its image


def _list_candidates(database: Database, slide_id: int, field_id: int, signature: bytes) -> set[FieldVersion]:
    """Return the fields of a slide that are worth comparing with the one that has, or will have, `signature`."""
    descriptors = dict(map(tuple, database.fetch_all(_SELECT_DESCRIPTORS, slide_id))) | {field_id: signature}
    versions = sorted(descriptors.items())
    index = versions.index((field_id, signature))
    return {versions[row] for row in list_candidates(decode_descriptors([version[1] for version in versions]), index)}


def find_unrelated_fields(database: Database, slide_id: int, field_id: int, result: FieldResult) -> set[FieldVersion]:
    """Return the candidates that share no view with `result`. This is most of the work, and needs no transaction."""
    candidates = dict(_list_candidates(database, slide_id, field_id, result.signature))
    rows = database.fetch_all(_SELECT_SIGNATURES, json.dumps(list(candidates)), result.width, result.height)
    return {
        (other_id, candidates[other_id])
        for other_id, signature in rows
        if not any(iterate_alignments(result.signature, signature))
    }


def link_field(database: Database, field_id: int, unrelated: Collection[FieldVersion] = ()) -> list[int]:
    """Compare a field that was just screened or moved with the others of its slide, and replace its links.

    The better picture of a view counts it. But a field with corrections cedes nothing to one without, so that they
    stay in force. The `unrelated` fields are not compared again.

    Returns:
        The IDs of the other fields whose counts may have changed.
    """
    (stored,) = database.fetch_all("SELECT slide, uid, signature FROM fields WHERE id = ?", field_id)
    slide_id, old_uid, signature = stored
    uid = old_uid or f"f{uuid.uuid4().hex}"  # A JSON path cannot start with a digit.
    database.update("fields", field_id, {"uid": uid, "overlaps": "{}"})
    unlinked_rows = database.execute(
        """UPDATE fields INDEXED BY overlapping_fields SET overlaps = json_remove(overlaps, '$.' || ?1)
        WHERE slide = ?2 AND overlaps != '{}' AND instr(overlaps, ?1) RETURNING id""",
        uid,
        slide_id,
    )
    changed_ids = [row["id"] for row in unlinked_rows]
    if not signature:
        return changed_ids
    candidates = _list_candidates(database, slide_id, field_id, signature).difference(unrelated)
    query = f"{SELECT_FIELDS} WHERE f.id IN (SELECT value FROM json_each(?))"
    rows = {row["id"]: row for row in database.fetch_all(query, json.dumps([field_id, *dict(candidates)]))}
    results = {row_id: decode_result(row) for row_id, row in rows.items()}
    ranks = {
        row_id: (bool(row["correction_objects"]), get_quality_rank(results[row_id]), -row_id)
        for row_id, row in rows.items()
    }
    for candidate_id in rows.keys() - {field_id}:
        other_id, owner_id = sorted((field_id, candidate_id), key=ranks.__getitem__)
        if overlap := find_overlap(results[owner_id], results[other_id]):
            query = "UPDATE fields SET overlaps = json_set(overlaps, '$.' || ?, json(?)) WHERE id = ?"
            owner_uid = rows[owner_id]["uid"]
            database.execute(query, owner_uid, encode_json(overlap), other_id)
            changed_ids += [other_id] * (other_id != field_id)
    return changed_ids
