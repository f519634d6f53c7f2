"""The parasites and host cells of a field as an ImageJ ROI set or a label mask, numbered by `object_id`."""

__lazy_modules__ = ["roifile", "tifffile"]  # The window imports this module at its start.

import io
import zipfile
from collections.abc import Iterator

import cv2
import numpy as np
import roifile
import tifffile

from toxoscope.core.objects import ObjectClass
from toxoscope.core.review import Field
from toxoscope.visualization.overlay import COLORS

_FRACTION_BITS = 4
_TILE_SIDE = 1024


def _list_counted_rows(field: Field, threshold: float | None) -> list[int]:
    """Return the rows of the host cells, then those of the parasites, which may lie on them."""
    is_parasite = field.get_class_ids(threshold) == ObjectClass.PARASITE
    return [*np.flatnonzero(field.objects.is_host).tolist(), *np.flatnonzero(is_parasite).tolist()]


def encode_roi_set(field: Field, threshold: float | None) -> bytes:
    """Return a ZIP for ImageJ's ROI Manager, with polygons named like `parasite-12` and `host-3`."""
    class_ids, outlines = field.get_class_ids(threshold), field.objects.outlines
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for row in sorted(_list_counted_rows(field, threshold)):
            label = ObjectClass(class_ids[row]).label
            roi = roifile.ImagejRoi.frompoints(outlines[row], name=f"{label}-{row + 1}")
            roi.roitype, roi.stroke_color = roifile.ROI_TYPE.POLYGON, bytes([255, *COLORS[label]])
            archive.writestr(f"{roi.name}.roi", roi.tobytes())
    return buffer.getvalue()


def encode_label_mask(field: Field, threshold: float | None) -> bytes:
    """Return a TIFF of the field's size in which each pixel is its object's `object_id`, or 0."""
    fits_16_bits = len(field.objects) <= np.iinfo(np.uint16).max
    shape, dtype = (field.result.height, field.result.width), np.uint16 if fits_16_bits else np.int32
    rows = np.array(_list_counted_rows(field, threshold), int)
    centers, radii = field.objects.centers[rows], field.objects.rays[rows].max(1, initial=0) + 1

    def iterate_tiles() -> Iterator[np.ndarray]:
        """A whole slide's mask would not fit in memory."""
        for top in range(0, shape[0], _TILE_SIDE):
            in_band = np.flatnonzero(np.abs(centers[:, 1] - top - _TILE_SIDE / 2) < _TILE_SIDE / 2 + radii)
            for left in range(0, shape[1], _TILE_SIDE):
                in_tile = rows[
                    in_band[np.abs(centers[in_band, 0] - left - _TILE_SIDE / 2) < _TILE_SIDE / 2 + radii[in_band]]
                ]
                polygons = (field.objects[in_tile].outlines - (left + 0.5, top + 0.5)) * 2**_FRACTION_BITS
                labels = np.zeros((_TILE_SIDE, _TILE_SIDE), dtype)
                for row, polygon in zip(in_tile.tolist(), polygons.round().astype(np.int32), strict=True):
                    cv2.fillPoly(labels, [polygon], (row + 1,), shift=_FRACTION_BITS)
                yield labels

    buffer = io.BytesIO()
    tifffile.imwrite(buffer, iterate_tiles(), shape=shape, dtype=dtype, tile=(_TILE_SIDE,) * 2, compression="zlib")
    return buffer.getvalue()
