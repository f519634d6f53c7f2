"""Finding the fields of a slide that show the same view, wholly or in part."""

import math
from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from toxoscope.core.matching import MATCH_RADIUS_UM, find_nearest, find_sorted_pairs, match_greedily
from toxoscope.core.objects import Detections, ObjectClass
from toxoscope.core.overlaps import GRID_SIDE, Overlap, apply_overlaps
from toxoscope.core.quality import is_examined
from toxoscope.core.results import FieldResult, PixelSizeSource, Status
from toxoscope.imaging.registration import DESCRIPTOR_LENGTH, Alignment, decode_detail, iterate_alignments

NEIGHBOR_COUNT = 50  # Overlaps are looked for this far along the order of the fields, and copies everywhere.
_MAX_COPY_CANDIDATES = 20
_MIN_DESCRIPTOR_CORRELATION = 0.85
_MIN_MATCHED_OBJECTS = 4
_MIN_AGREEING_FRACTION = 0.85
_MIN_COPY_CORRELATION = 0.97
_MAX_STILL_SHIFT = 1.5  # in pixels of a signature
_SIZE_TOLERANCE = 0.02
_LOSSY_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".avif", ".gif")


def decode_descriptors(signatures: Sequence[bytes]) -> np.ndarray:
    """Return the unit-length descriptor of each signature, or of its first DESCRIPTOR_LENGTH bytes."""
    data = b"".join(signature[:DESCRIPTOR_LENGTH] for signature in signatures)
    descriptors = np.frombuffer(data, np.int8).reshape(-1, DESCRIPTOR_LENGTH).astype(np.float32)
    return descriptors / np.maximum(np.linalg.norm(descriptors, axis=1, keepdims=True), 1)


def list_candidates(descriptors: np.ndarray, index: int) -> list[int]:
    """Return the rows of `descriptors`, in the order of the fields, that are worth comparing with row `index`."""
    correlations = descriptors @ descriptors[index]
    similar = np.flatnonzero(correlations > _MIN_DESCRIPTOR_CORRELATION)[:_MAX_COPY_CANDIDATES]
    neighbors = range(max(index - NEIGHBOR_COUNT, 0), min(index + NEIGHBOR_COUNT + 1, len(descriptors)))
    return sorted({*similar.tolist(), *neighbors} - {index})


def get_quality_rank(result: FieldResult) -> tuple[bool, int, int, bool]:
    """Return a key that is greater for the better picture of a view: calibrated, large, sharp and lossless."""
    detail = decode_detail(result.signature, 1)
    sharpness = cv2.Laplacian(detail, cv2.CV_32F).std() / (detail.std() + 1e-9)
    return (
        result.scale_source is PixelSizeSource.FILE,
        result.width * result.height,
        round(math.log(sharpness + 1e-9, 1.3)),
        result.path.suffix.lower() not in _LOSSY_SUFFIXES,
    )


def _iterate_scales(owner: FieldResult, other: FieldResult) -> Iterator[float]:
    """Yield the plausible sizes of a pixel of `other` in pixels of `owner`: resized, or cropped."""
    if math.isclose(owner.width * other.height, other.width * owner.height, rel_tol=_SIZE_TOLERANCE):
        yield owner.width / other.width
    is_same_magnification = math.isclose(owner.um_per_px, other.um_per_px, rel_tol=0.1)
    is_comparable = 0.3 < max(other.width, other.height) / max(owner.width, owner.height) < 3
    if (owner.width, owner.height) != (other.width, other.height) and is_same_magnification and is_comparable:
        yield 1


def _is_same_view(alignment: Alignment, views: Sequence[Detections], is_copy_likely: bool) -> bool:
    """Decide by the objects of both fields, in the coordinates of `alignment`, whether it is no coincidence.

    The correlation alone would not do: dust, a scale bar or a counting chamber's grid recur in distinct fields.
    """
    counted = [alignment.compare_at(objects.centers[objects.class_ids != ObjectClass.OTHER]) for objects in views]
    agreement_count, compared_count = np.sum(np.concatenate(counted) > 0), np.count_nonzero(np.concatenate(counted))
    if agreement_count < _MIN_AGREEING_FRACTION * compared_count:
        return False
    is_still = np.abs(alignment.shift).max() <= _MAX_STILL_SHIFT  # Then debris may be dust, and is no evidence.
    evidence = counted if is_still else [alignment.compare_at(objects.centers) for objects in views]
    if all(np.sum(comparisons > 0) >= _MIN_MATCHED_OBJECTS for comparisons in evidence):
        return True
    return bool(is_still and alignment.correlation > _MIN_COPY_CORRELATION and (is_copy_likely or compared_count))


def _create_overlap(
    owner: FieldResult, other: FieldResult, scale: float, offset: np.ndarray, is_different: np.ndarray
) -> Overlap:
    """Return what `other` cedes. Its pixel p lies at about `p * scale + offset` in `owner`.

    `is_different` marks those of its objects at which the two pictures differ.
    """
    owner_size, radius = np.array([owner.width, owner.height]), MATCH_RADIUS_UM / owner.um_per_px
    objects = other.objects.transform_coordinates(offset / scale, scale)
    nearest, _ = find_nearest(objects.centers, owner.objects.centers, radius)
    if np.count_nonzero(nearest >= 0) >= _MIN_MATCHED_OBJECTS:
        correction = np.median(owner.objects.centers[nearest[nearest >= 0]] - objects.centers[nearest >= 0], axis=0)
        objects, offset = objects.transform_coordinates(correction), offset + correction

    def is_examined_in_owner(points: np.ndarray) -> np.ndarray:
        is_inside = ((points >= 0) & (points < owner_size)).all(1)
        return is_inside & is_examined(owner.region_states, points / owner_size)

    # The owner may have missed an object that its border cuts, or have found it with its center further in.
    # Such an object is ceded only if the owner has a counterpart. A border that both fields share cuts nothing new.
    other_box = np.array([offset, offset + scale * np.array([other.width, other.height])])
    corners = objects.boxes.reshape(-1, 2, 2).clip(other_box[0] + radius, other_box[1] - radius)
    is_ceded = is_examined_in_owner(corners[:, 0]) & is_examined_in_owner(corners[:, 1])
    is_ceded &= objects.is_host | ~is_different  # A parasite that only this picture shows must not be lost.
    owner_types = owner.objects.class_ids == ObjectClass.PARASITE, owner.objects.is_host
    for is_type, is_owner_type in zip((~objects.is_host, objects.is_host), owner_types, strict=True):
        rows, columns, _ = find_sorted_pairs(objects.centers[is_type], owner.objects.centers[is_owner_type], radius)
        is_ceded[np.flatnonzero(is_type)[list(match_greedily(rows, columns))]] = True
    cell_centers = (np.indices((GRID_SIDE, GRID_SIDE))[::-1].reshape(2, -1).T + 0.5) / GRID_SIDE
    mask = is_examined_in_owner(other_box[0] + cell_centers * (other_box[1] - other_box[0]))
    return Overlap.from_arrays(mask, np.flatnonzero(is_ceded))


def find_overlap(owner: FieldResult, other: FieldResult) -> Overlap | None:
    """Return what `other` would cede to `owner`, or None if they share no view. Both must have a signature."""
    detail_zoom = max(decode_detail(owner.signature, 1).shape) / max(owner.width, owner.height)
    # Two blank exposures differ only in noise, which a signature hardly holds. A copy is identical, or was converted.
    is_copy_likely = owner.signature == other.signature or (
        (owner.width, owner.path.suffix.lower()) != (other.width, other.path.suffix.lower())
    )
    for scale in _iterate_scales(owner, other):
        zoom = round(scale * max(other.width, other.height) / max(owner.width, owner.height), 3)
        for alignment in iterate_alignments(owner.signature, other.signature, zoom):
            offset = alignment.shift / detail_zoom
            views = [
                owner.objects.transform_coordinates(scale=detail_zoom),
                other.objects.transform_coordinates(offset / scale, scale * detail_zoom),
            ]
            if _is_same_view(alignment, views, is_copy_likely):
                return _create_overlap(owner, other, scale, offset, alignment.compare_at(views[1].centers) < 0)
    return None


def resolve_overlaps(
    stream: Iterable[FieldResult], *, keep_duplicates: bool = False, keep_overlaps: bool = False
) -> list[FieldResult]:
    """Return the results of one slide with each view counted once: in its best picture or, among equals, the first.

    Each result is compared as `stream` yields it, so that later fields can be screened meanwhile.
    `keep_duplicates` and `keep_overlaps` are as in `apply_overlaps`.
    """
    if keep_duplicates and keep_overlaps:
        return list(stream)
    results, indices, ranks, descriptors = [], list[int](), {}, decode_descriptors([])
    overlaps: list[dict[int, Overlap]] = []
    for index, result in enumerate(stream):
        results.append(result)
        overlaps.append({})
        if result.status is not Status.OK or not result.signature:
            continue
        indices.append(index)
        ranks[index] = get_quality_rank(result), -index
        descriptors = np.vstack([descriptors, decode_descriptors([result.signature])])
        for earlier_row in list_candidates(descriptors, len(descriptors) - 1):
            other, owner = sorted((index, indices[earlier_row]), key=ranks.__getitem__)
            if overlap := find_overlap(results[owner], results[other]):
                overlaps[other][owner] = overlap
    return [
        apply_overlaps(
            result,
            [(results[owner].name, by_owner[owner]) for owner in sorted(by_owner, key=ranks.__getitem__, reverse=True)],
            keep_duplicates=keep_duplicates,
            keep_overlaps=keep_overlaps,
        )
        for result, by_owner in zip(results, overlaps, strict=True)
    ]
