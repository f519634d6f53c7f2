"""Screening of many files as slides, with cancellation and resumption."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from toxoscope.api.chamber import Chamber
from toxoscope.api.checkpoint import Checkpoint
from toxoscope.assays.chambers import get_line_gaps_um
from toxoscope.assays.sample_sheets import apply_sample_sheet, read_sample_sheet
from toxoscope.core.errors import CancelledError, ToxoscopeError
from toxoscope.core.pixel_size import VALID_PIXEL_SIZES
from toxoscope.core.results import FieldResult
from toxoscope.core.review import Field
from toxoscope.core.sample_names import name_samples
from toxoscope.core.slides import Slide, group_by_directory
from toxoscope.imaging.overlaps import resolve_overlaps
from toxoscope.inference.pipeline import InferencePipeline
from toxoscope.inference.request import ScreeningRequest
from toxoscope.io.discovery import find_image_files

log = logging.getLogger(__name__)

SlideFiles = tuple[Slide, list[Path]]


def require_image_files(paths: Sequence[Path]) -> list[Path]:
    """Return the image files in and below `paths`. Raises ToxoscopeError if there are none."""
    if not (files := find_image_files(paths)):
        raise ToxoscopeError(f"There are no images in {', '.join(map(str, paths))}.")
    return files


def create_slide_template(um_per_px: float | None, is_confirmed: bool, chamber: Chamber | None) -> Slide:
    """Return an unnamed slide with the settings that all slides of a batch share."""
    if um_per_px is not None and not VALID_PIXEL_SIZES.includes(um_per_px):
        minimum, maximum = VALID_PIXEL_SIZES
        raise ToxoscopeError(f"um_per_px={um_per_px:g} is outside {minimum:g} to {maximum:g} µm.")
    slide = Slide("", um_per_px=um_per_px, pixel_size_confirmed=is_confirmed)
    return chamber.apply_to_slide(slide) if chamber else slide


def plan_slides(paths: Sequence[Path], template: Slide, sample_sheet: Path | None = None) -> list[SlideFiles]:
    """Return a slide like `template` for each directory of images in and below `paths`.

    Groups and replicates come from `sample_sheet`, or else from the paths. What the sheet leaves unmatched is logged.
    """
    files: dict[Path, list[Path]] = {}
    for directory, directory_files in group_by_directory(require_image_files(paths)).items():
        files.setdefault(Path(os.path.normpath(directory)), []).extend(directory_files)  # Without "..".
    names = name_samples(list(files))
    slides = [
        replace(template, directory=directory, sample_id=name.sample_id, group=name.group, replicate=name.replicate)
        for directory, name in names.items()
    ]
    if sample_sheet:
        assignment = apply_sample_sheet(read_sample_sheet(sample_sheet), slides)
        slides = assignment.slides
        for message in assignment.list_warnings():
            log.warning("%s", message)
    return list(zip(slides, files.values(), strict=True))


def _screen_files(
    pipeline: InferencePipeline,
    requests: Sequence[ScreeningRequest],
    is_cancelled: Callable[[], bool],
    on_progress: Callable[[float], object],
) -> Iterator[list[FieldResult]]:
    """Yield the results of each of `requests` in order, ending early once `is_cancelled()`."""

    def check_cancelled(fraction: float) -> None:
        on_progress(fraction)
        if is_cancelled():
            raise CancelledError

    try:
        for results in pipeline.screen_files(takewhile(lambda _: not is_cancelled(), requests), check_cancelled):
            yield [result for result, _ in results]
    except CancelledError:
        return


def iter_slides(
    pipeline: InferencePipeline,
    slides: Sequence[SlideFiles],
    checkpoint: Checkpoint | None = None,
    is_cancelled: Callable[[], bool] = lambda: False,
    on_file_done: Callable[[], object] = lambda: None,
    *,
    on_progress: Callable[[float], object] = lambda _: None,
    keep_duplicates: bool = False,
    keep_overlaps: bool = False,
) -> Iterator[tuple[Slide, list[Field]]]:
    """Screen `slides`, and yield each with its fields.

    Args:
        checkpoint: Supplies the files that an earlier run finished, and receives the others.
        is_cancelled: Once it returns True, each unfinished file is yielded as one field with the status WAITING.
        on_file_done: Called for each file that is screened or found in `checkpoint`.
        on_progress: Called from any thread with the fraction of a field that is done.
        keep_duplicates: Count a field even if another field of its slide shows the same view.
        keep_overlaps: Count the part that neighboring fields share in each of them.
    """
    requests, keys = {}, {}
    for slide, paths in slides:
        slide_paths, line_gaps_um = tuple(paths), get_line_gaps_um(slide.chamber, slide.square_um)
        settings = pipeline.model.label, slide.um_per_px, slide.pixel_size_confirmed, line_gaps_um, len(paths)
        for path in paths:
            requests[path] = ScreeningRequest(
                path, slide.um_per_px, slide.pixel_size_confirmed, slide_paths, line_gaps_um
            )
            keys[path] = Checkpoint.compute_key(path, settings)
    restored = {path: checkpoint.get_results(key, path) if checkpoint else [] for path, key in keys.items()}
    screened = _screen_files(
        pipeline, [requests[path] for path in requests if not restored[path]], is_cancelled, on_progress
    )

    def iterate_results(paths: Sequence[Path]) -> Iterator[FieldResult]:
        for path in paths:
            results = restored.pop(path)
            if not results and (results := next(screened, [])) and checkpoint:
                checkpoint.add_results(keys[path], results)
            if results:
                on_file_done()
            yield from results or [FieldResult(path)]

    for slide, paths in slides:
        resolved = resolve_overlaps(
            iterate_results(paths), keep_duplicates=keep_duplicates, keep_overlaps=keep_overlaps
        )
        yield slide, [Field(result) for result in resolved]
    next(screened, None)  # Shuts down the pipeline's thread pool.
