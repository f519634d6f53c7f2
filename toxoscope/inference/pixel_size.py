"""The pixel size stage: the user's size, else the file's, else a reliable estimate that the slide's fields share."""

import threading
import zlib
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from os import fsencode
from pathlib import Path
from typing import NamedTuple

import numpy as np

from toxoscope.core.errors import UnreadableImageError
from toxoscope.core.quality import RefusalReason
from toxoscope.core.results import PixelSizeSource
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.quality_prediction import QualityPredictor
from toxoscope.inference.request import ScreeningRequest
from toxoscope.inference.scale_estimation import ScaleEstimate, estimate_scale
from toxoscope.io.images import FieldImage, read_fields
from toxoscope.models.interfaces import BaseModelBundle

_POOLED_ESTIMATE_COUNT = 3
_MAX_FILES_TO_CHECK, _MAX_FILES_TO_SEARCH = 5, 200  # with a stated pixel size, and without
_MAX_PAGES_PER_FILE = 20
_MAX_CACHED_FILES = 4 * _MAX_FILES_TO_SEARCH


class PixelSize(NamedTuple):
    """The result of the stage.

    Attributes:
        um_per_px: With the reason UNKNOWN_PIXEL_SIZE, a guess that serves only to assess the field's quality.
        estimated_um_per_px: The reliable estimate, if one was made; else 0.
    """

    um_per_px: float
    source: PixelSizeSource
    reason: RefusalReason = RefusalReason.NONE
    estimated_um_per_px: float = 0.0


def _compute_ratio(first: float, second: float) -> float:
    return max(first / second, second / first)


@lru_cache(maxsize=4)
def _shuffle_paths(paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """The order depends on the names alone, so that a slide that grows mostly keeps its sample."""
    return tuple(sorted(paths, key=lambda path: zlib.crc32(fsencode(path.name))))


class PixelSizeResolver:
    """Resolves pixel sizes with `model`, and caches the estimates that fields share. Safe to call from many threads."""

    def __init__(self, model: BaseModelBundle) -> None:
        self.model = model
        self._get_lock = lru_cache(_MAX_CACHED_FILES)(lambda _path: threading.Lock())
        self._estimate_version = lru_cache(_MAX_CACHED_FILES)(self._estimate_file_uncached)

    def _estimate_file_uncached(self, path: Path, *_version: int) -> list[tuple[str, float]]:
        """Return the camera and the pixel size of the first few pages of `path` that have a reliable estimate."""
        estimates: list[tuple[str, float]] = []
        with suppress(UnreadableImageError):  # reported when that file is screened
            images = (image for image in read_fields(path) if isinstance(image, FieldImage) and not image.problem)
            for image in islice(images, _MAX_PAGES_PER_FILE):
                estimate = estimate_scale(self.model, NormalizedImage.from_pixels(image.pixels))
                estimates += [(image.camera, estimate.um_per_px)] * estimate.is_reliable
                if len(estimates) == _POOLED_ESTIMATE_COUNT:
                    break
        return estimates

    def _estimate_file(self, path: Path) -> list[tuple[str, float]]:
        """Return `_estimate_file_uncached` of `path`, which runs once for each version of the file."""
        with self._get_lock(path), suppress(OSError):
            return self._estimate_version(path, (status := path.stat()).st_size, status.st_mtime_ns)
        return []

    def _sample_slide(self, paths: tuple[Path, ...], camera: str) -> tuple[float, bool]:
        """Return the pooled estimate of `paths` for `camera`, and whether any of them has a reliable estimate.

        The pooled estimate is the median of the first few; it is 0 if there is none, or if they disagree.
        """
        sizes: list[float] = []
        has_estimates = False
        for path in paths[:_POOLED_ESTIMATE_COUNT]:  # Concurrent callers take different files.
            if not self._get_lock(path).locked():
                self._estimate_file(path)
        for estimates in map(self._estimate_file, paths):
            sizes += [um_per_px for other_camera, um_per_px in estimates if other_camera == camera]
            has_estimates |= bool(estimates)
            if len(sizes) >= _POOLED_ESTIMATE_COUNT:
                break
        is_consistent = sizes and max(sizes) / min(sizes) <= self.model.config.scale_limits.max_pooled_ratio
        return float(f"{np.median(sizes):.3g}") if is_consistent else 0.0, has_estimates

    def _check_stated_size(self, stated: float, paths: tuple[Path, ...], camera: str, field: NormalizedImage) -> float:
        """Return the estimate that contradicts `stated`, or 0. One field among measurable ones has more margin."""
        limits = self.model.config.scale_limits
        pooled, has_estimates = self._sample_slide(paths[:_MAX_FILES_TO_CHECK], camera) if paths[1:] else (0.0, False)
        own = estimate_scale(self.model, field)
        own_ratio = _compute_ratio(stated, own.um_per_px)
        if own.is_reliable and own_ratio <= limits.max_pooled_ratio:
            return 0.0
        if pooled and _compute_ratio(stated, pooled) > limits.max_stated_ratio:
            return pooled
        max_ratio = limits.max_outlier_ratio if has_estimates else limits.max_stated_ratio
        return own.um_per_px if own.is_reliable and own_ratio > max_ratio else 0.0

    def _can_share(self, pooled: float, own: ScaleEstimate, predictor: QualityPredictor) -> bool:
        """Return whether the field of `predictor`, whose estimate is `own`, may have the pixel size `pooled`."""
        config = self.model.config
        if own.is_reliable:
            return _compute_ratio(own.um_per_px, pooled) <= config.scale_limits.max_pooled_ratio
        # Defocus and large cells make an unreliable estimate too fine, so only a coarser one is evidence.
        is_coarser = own.um_per_px > config.scale_limits.max_outlier_ratio * pooled
        is_covered = predictor.predict_field(pooled).covered_fraction >= config.quality_limits.min_covered_fraction
        return not (is_coarser and is_covered)

    def _estimate_size(self, paths: tuple[Path, ...], camera: str, predictor: QualityPredictor) -> ScaleEstimate:
        """Return the pooled estimate, unless the cells of the field show that it was taken with another objective."""
        paths = paths[:_MAX_FILES_TO_SEARCH]
        pooled = self._sample_slide(paths, camera)[0] if paths[1:] else 0.0
        if pooled and predictor.is_scale_plausible(pooled):
            return ScaleEstimate(pooled, is_reliable=True)
        own = estimate_scale(self.model, predictor.field)
        if not own.is_reliable:
            pooled = self._sample_slide(paths, camera)[0]  # a single file may have other pages
        return ScaleEstimate(pooled, is_reliable=True) if pooled and self._can_share(pooled, own, predictor) else own

    def resolve(self, request: ScreeningRequest, image: FieldImage, predictor: QualityPredictor) -> PixelSize:
        """Return the pixel size of `image`, which `predictor` holds normalized, or the reason that it has none."""
        paths = _shuffle_paths(request.slide_paths or (request.path,))
        if not (stated := request.um_per_px or image.um_per_px):
            um_per_px, is_reliable = self._estimate_size(paths, image.camera, predictor)
            if is_reliable:
                return PixelSize(um_per_px, PixelSizeSource.ESTIMATE, RefusalReason.NONE, um_per_px)
            return PixelSize(um_per_px, PixelSizeSource.NONE, RefusalReason.UNKNOWN_PIXEL_SIZE)
        source = PixelSizeSource.USER if request.um_per_px else PixelSizeSource.FILE
        if request.is_confirmed or predictor.is_scale_plausible(stated):
            return PixelSize(stated, source)
        estimated = self._check_stated_size(stated, paths, image.camera, predictor.field)
        reason = RefusalReason.CONTRADICTED_PIXEL_SIZE if estimated else RefusalReason.NONE
        return PixelSize(stated, source, reason, estimated)
