"""Screening a file again whose results version 0.2 stored, when each of its planes was a field."""

import json
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from toxoscope.core.objects import Annotations
from toxoscope.core.results import FieldResult
from toxoscope.core.review import Field, match_corrections
from toxoscope.imaging.appearance import create_preview, measure_similarity
from toxoscope.io.channels import MIN_SAME_VIEW_SIMILARITY
from toxoscope.storage import rows
from toxoscope.storage.database import Database

_SAME_IMAGE_SIMILARITY = 0.95


def _compare_thumbnails(first: bytes, second: bytes) -> float:
    if not (first and second):
        return 0.0
    images = [cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) for data in (first, second)]
    return measure_similarity(*(create_preview(image) for image in images if image is not None))


def _find_new_page(page: int, thumbnail: bytes, thumbnails: dict[int, bytes]) -> int | None:
    """Return the page among `thumbnails` that shows the view of an old page's `thumbnail`, if there is one."""
    if page in thumbnails and _compare_thumbnails(thumbnail, thumbnails[page]) > _SAME_IMAGE_SIMILARITY:
        return page
    similarity, new_page = max((_compare_thumbnails(thumbnail, other), number) for number, other in thumbnails.items())
    return new_page if similarity > MIN_SAME_VIEW_SIMILARITY else None


def transfer_corrections(
    database: Database, field_ids: Sequence[int], pages: Sequence[tuple[FieldResult, bytes]]
) -> None:
    """Give the row of each page the corrections of all the old fields that the new one replaces.

    Args:
        field_ids: The old fields of one file. Their results have not been overwritten yet.
        pages: The file's new results and thumbnails.
    """
    query = f"{rows.SELECT_FIELDS} WHERE f.id IN (SELECT value FROM json_each(?)) ORDER BY page"
    old_fields = {row["page"]: rows.decode_field(row) for row in database.fetch_all(query, json.dumps(field_ids))}
    results = {result.page: result for result, _ in pages}
    thumbnails = {result.page: thumbnail for result, thumbnail in pages}
    merged: dict[int, Field] = {}
    for page, old in old_fields.items():
        if not (len(old.corrections) or old.excluded_regions) or not old.result.width:
            continue
        (thumbnail,) = database.fetch_values("SELECT thumbnail FROM fields WHERE id = ?", old.id)
        is_one_to_one = old_fields.keys() == results.keys()
        new_page = page if is_one_to_one else _find_new_page(page, thumbnail, thumbnails)
        if page in results:
            merged.setdefault(page, Field(results[page]))  # The row now shows this result.
        if new_page in old_fields and new_page and results[new_page].width:
            result = results[new_page]
            scale = np.divide((result.width, result.height), (old.result.width, old.result.height))
            target, added = merged.get(new_page, Field(result)), old.corrections.transform_coordinates(scale=scale)
            is_repeated = np.isin(np.arange(len(added)), list(match_corrections(added, target.corrections)))
            merged[new_page] = replace(
                target,
                corrections=Annotations.concatenate([target.corrections, added[~is_repeated]]),
                excluded_regions=(*target.excluded_regions, *(polygon * scale for polygon in old.excluded_regions)),
            )
    for page, field in merged.items():
        key = {"field": old_fields[page].id, "fingerprint": old_fields[page].fingerprint}
        database.execute("DELETE FROM corrections WHERE (field, fingerprint) = (?, ?)", *key.values())
        database.insert("corrections", key | rows.encode_instance(rows.CORRECTION_COLUMNS, field))
