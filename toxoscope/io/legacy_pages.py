"""The pixels behind results that Toxoscope 0.2 stored, when each plane of a file was a field and none was corrected.

Stored outlines and corrections refer to these pixels and page numbers, so this module must not follow the readers.
"""

__lazy_modules__ = ["tifffile", "toxoscope.io.readers.tiff_pages"]  # The window imports this module at its start.

import math
from pathlib import Path

import cv2
import numpy as np
from tifffile import PHOTOMETRIC, TiffFile, TiffPage

from toxoscope.core.errors import UnreadableImageError
from toxoscope.imaging.resampling import apply_orientation
from toxoscope.io.readers.formats import translate_errors
from toxoscope.io.readers.raster import decode_image
from toxoscope.io.readers.tiff_pages import convert_color_space

_ASSOCIATED_NAMES = ("thumbnail", "label", "macro", "overview")
_MAX_IN_MEMORY_BYTES = 1 << 28  # A larger stack is memory-mapped.


def _convert_to_rgb(samples: np.ndarray, page: TiffPage) -> np.ndarray:
    if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
        samples = page.colormap.T[samples[..., 0].astype(np.uint16)]
    elif page.photometric == PHOTOMETRIC.MINISWHITE:
        samples = (samples.max() if samples.dtype.kind == "f" else 2**page.bitspersample - 1) - samples
    else:
        samples = convert_color_space(samples, page)
    pixels = samples[..., :3] if samples.shape[2] >= 3 else samples[..., [0, 0, 0]]
    if pixels.dtype not in (np.uint8, np.uint16):
        pixels = np.nan_to_num(pixels.astype(np.float32), posinf=0, neginf=0)
        pixels -= min(float(pixels.min()), 0)
    return np.ascontiguousarray(apply_orientation(pixels, int(page.tags.valueof("Orientation", 1))))


def _read_tiff_page(path: Path, page: int) -> np.ndarray:
    plane_index = page - 1
    with TiffFile(path) as tiff:
        for index, series in enumerate(tiff.series):
            if index and (series.keyframe.is_reduced or series.name.lower() in _ASSOCIATED_NAMES):
                continue
            color_axis = "S" if "S" in series.sizes else "C" if series.sizes.get("C") == 3 else ""
            plane_axes = [series.axes.index(axis) for axis in "YX" + color_axis]
            stack_shape = tuple(np.delete(series.shape, plane_axes).tolist())
            if plane_index < math.prod(stack_shape):
                stack = series.asarray(out="memmap" if stack_shape and series.nbytes > _MAX_IN_MEMORY_BYTES else None)
                stack = np.moveaxis(stack.reshape(series.shape), plane_axes, range(-len(plane_axes), 0))
                plane = stack[np.unravel_index(plane_index, stack_shape)]
                return _convert_to_rgb(np.atleast_3d(plane), series.keyframe)
            plane_index -= math.prod(stack_shape)
    raise UnreadableImageError(f"has no page {page}.")


def read_legacy_page(path: Path, page: int) -> np.ndarray:
    """Return the (height, width, 3) pixels that version 0.2 screened as `page` of the file, counted from 1."""
    with translate_errors(path):
        with path.open("rb") as file:
            is_tiff = file.read(2) in (b"II", b"MM")
        return _read_tiff_page(path, page) if is_tiff else decode_image(path, cv2.IMREAD_COLOR_RGB)
