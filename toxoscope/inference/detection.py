"""The detection and classification stages, run tile by tile on a normalized field of known pixel size."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from toxoscope.core.objects import Detections
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.imaging.tiling import Box, iterate_tiles
from toxoscope.inference.candidates import find_candidates
from toxoscope.inference.classification import create_classifier
from toxoscope.inference.devices import WORKER_COUNT
from toxoscope.inference.level_sets import find_level_set_candidates
from toxoscope.inference.postprocessing import SEAM_UM, postprocess_detections
from toxoscope.models.heatmaps import MARGIN, TILE
from toxoscope.models.interfaces import BaseDetectionModel

_tile_semaphore = threading.Semaphore(WORKER_COUNT)  # shared by all fields, which bounds the memory

ProgressCallback = Callable[[float], None]
"""Receives the fraction of a field that is done. It may raise to cancel the work."""


def detect_in_image(
    model: BaseDetectionModel, image: np.ndarray, box: np.ndarray | None = None, batch_size: int | None = None
) -> Detections:
    """Detect and classify the objects of `image`, normalized and at the working scale, or those in `box` of it."""
    image, classifier = model.preprocess(image), create_classifier(model, batch_size)
    candidates = find_level_set_candidates(image) if model.config.level_sets else find_candidates(model.detector, image)
    candidates = candidates if box is None else candidates.filter_by_box(*box)
    candidates = candidates[candidates.centers[:, 1].argsort(kind="stable")]  # Consecutive crops then share the cache.
    return classifier.suppress_duplicates(image, classifier.classify_candidates(image, candidates))


def _create_tile_pool(model: BaseDetectionModel) -> ThreadPoolExecutor:
    if not model.uses_torch:
        return ThreadPoolExecutor(WORKER_COUNT)
    from toxoscope.inference.parallel import create_thread_pool

    return create_thread_pool(WORKER_COUNT)


def detect_in_tiles(
    model: BaseDetectionModel,
    field: NormalizedImage,
    um_per_px: float,
    progress: ProgressCallback | None = None,
    memory_reduction_factor: int = 1,
) -> Detections:
    """Return the objects of every tile of `field`, in its own pixels. One on a seam may be listed twice.

    Args:
        memory_reduction_factor: Divides the side of a tile and the batch size.
    """
    zoom = model.config.px_per_um * um_per_px
    overlap = SEAM_UM / um_per_px * np.array([-1, -1, 1, 1])
    tiles = list(iterate_tiles((0, 0, *field.size), TILE / memory_reduction_factor / zoom, round(MARGIN / zoom)))

    def process_tile(index: int, tile: tuple[Box, Box]) -> Detections:
        if progress:
            progress(index / len(tiles))
        (owned_box, padded_box), origin = tile, np.array(tile[1][:2])
        with _tile_semaphore:
            image = field.resample_region(zoom, padded_box)
            exact_zoom = image.shape[1::-1] / (padded_box[2:] - origin)
            box = (owned_box + overlap - np.tile(origin, 2)) * np.tile(exact_zoom, 2)
            detections = detect_in_image(model, image, box, model.classifier.batch_size // memory_reduction_factor)
        return detections.transform_coordinates(scale=1 / exact_zoom).transform_coordinates(origin)

    if len(tiles) == 1:
        return Detections.concatenate(list(map(process_tile, range(len(tiles)), tiles, strict=True)))
    with _create_tile_pool(model) as pool:
        return Detections.concatenate(list(pool.map(process_tile, range(len(tiles)), tiles)))


def detect_objects(model: BaseDetectionModel, field: NormalizedImage, um_per_px: float) -> Detections:
    """Return the post-processed objects of `field`, without assessing its quality."""
    return postprocess_detections(detect_in_tiles(model, field, um_per_px), model.config, um_per_px)
