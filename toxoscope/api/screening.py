"""The entry point of the Python API."""

__lazy_modules__ = ["tifffile"]  # only an array needs it

import os
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import tifffile

from toxoscope.api.batch import create_slide_template, iter_slides, plan_slides
from toxoscope.api.chamber import Chamber
from toxoscope.api.results import Results
from toxoscope.core.errors import ToxoscopeError
from toxoscope.inference.pipeline import InferencePipeline
from toxoscope.io.app_paths import BUNDLED_MODEL

type PathLike = str | os.PathLike[str]

_ARRAY_NAME = "array"


def _write_array(pixels: np.ndarray, path: Path) -> None:
    is_color = pixels.ndim == 3 and pixels.shape[2] in (3, 4)
    if not (pixels.ndim == 2 or is_color) or not pixels.size or pixels.dtype.kind not in "uif":
        raise ToxoscopeError(
            "Expected a numeric array of shape (height, width) or (height, width, 3 or 4), "
            f"not {pixels.dtype} of shape {pixels.shape}."
        )
    tifffile.imwrite(path, pixels[..., :3] if is_color else pixels, photometric="rgb" if is_color else "minisblack")


def screen(
    source: PathLike | Iterable[PathLike] | np.ndarray,
    *,
    um_per_px: float | None = None,
    confirm_pixel_size: bool = False,
    chamber: Chamber | None = None,
    sample_sheet: PathLike | None = None,
    keep_duplicates: bool = False,
    keep_overlaps: bool = False,
    model: PathLike | None = None,
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto",
) -> Results:
    """Find and count tachyzoites, as `toxoscope screen` does.

    Args:
        source: Image files or directories, of which each directory is a slide; or one field as an array of shape
            (height, width), or (height, width, 3) in RGB order. Its slide and its file are then named "array".
        um_per_px: The pixel size. By default it comes from the chamber's grid, the file or the cells.
        confirm_pixel_size: Use the stated pixel size even if the cells contradict it.
        chamber: The counting chamber that the fields show.
        sample_sheet: A CSV or XLSX sample sheet or plate map, which overrides the groups that directories give.
        keep_duplicates: Count a field even if another field of its slide shows the same view.
        keep_overlaps: Count the part that neighboring fields share in each of them.
        model: A .toxo file. By default, the bundled model.

    Raises:
        ToxoscopeError: An argument is invalid, or `source` holds no images. An unreadable file is no exception, but a
            row of `counts` with the status "error".
    """
    template = create_slide_template(um_per_px, confirm_pixel_size, chamber)
    pipeline = InferencePipeline(Path(model or BUNDLED_MODEL), device)
    if isinstance(source, np.ndarray):
        with tempfile.TemporaryDirectory() as directory:  # An array takes the same path through the reader as a file.
            _write_array(source, path := Path(directory, f"{_ARRAY_NAME}.tif"))
            ((slide, fields),) = iter_slides(pipeline, [(replace(template, sample_id=_ARRAY_NAME), [path])])
        slides = [(slide, [replace(field, result=replace(field.result, path=Path(_ARRAY_NAME))) for field in fields])]
    else:
        paths = [Path(source)] if isinstance(source, str | os.PathLike) else list(map(Path, source))
        planned = plan_slides(paths, template, Path(sample_sheet) if sample_sheet else None)
        slides = list(iter_slides(pipeline, planned, keep_duplicates=keep_duplicates, keep_overlaps=keep_overlaps))
    return Results(slides, pipeline.model.config.categories)
