"""Running the quality network on an image, or on a whole field at a pixel size."""

from typing import NamedTuple

import cv2
import numpy as np

from toxoscope.core.pixel_size import USUAL_PIXEL_SIZES
from toxoscope.core.quality import FocusState
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.imaging.resampling import resize
from toxoscope.imaging.tiling import Box, iterate_tiles
from toxoscope.inference.workers import map_on_cores
from toxoscope.models.config import QUALITY_PX_PER_UM, SCALE_BINS
from toxoscope.models.interfaces import BaseModelBundle

MIN_SIDE = 32
_TILE_SIDE, _MIN_PARALLEL_TILE_COUNT = 512, 4
_MIN_TILE_WEIGHT = 1e-3
_REGION_UM, _MAX_GRID_SIDE = 4, 256
_IS_PLAUSIBLE_BIN = np.abs(SCALE_BINS - np.log2(QUALITY_PX_PER_UM)) < 0.3
_MIN_PLAUSIBLE_PROBABILITY = 0.75


class QualityPrediction(NamedTuple):
    """Probabilities."""

    scales: np.ndarray  # of each of SCALE_BINS
    modalities: np.ndarray  # of each Modality
    focus_map: np.ndarray  # (height, width, len(FocusState)), on a grid that is stretched over the image

    @property
    def covered_fraction(self) -> float:
        """Of the image, by objects."""
        return float((self.focus_map[..., FocusState.EMPTY] < 0.5).mean())


def predict_quality(model: BaseModelBundle, image: np.ndarray) -> QualityPrediction:
    """Run the quality network of `model` on the normalized `image`, which is padded to at least MIN_SIDE."""
    assert model.quality_net
    image = np.pad(image, [*((0, max(MIN_SIDE - side, 0)) for side in image.shape[:2]), (0, 0)], "symmetric")
    odds = [np.exp(logits[0] - logits[0].max(0)) for logits in model.quality_net.predict(image[None])]
    scales, modalities, focus_planes = (values / values.sum(0) for values in odds)
    return QualityPrediction(scales, modalities, cv2.merge(list(focus_planes)))


class QualityPredictor:
    """Caches the predictions for `field`, so that checking a pixel size and assessing the quality share one pass."""

    def __init__(self, model: BaseModelBundle, field: NormalizedImage) -> None:
        self.model, self.field = model, field
        self._predictions: dict[float, QualityPrediction] = {}

    def _predict_tiles(self, um_per_px: float) -> QualityPrediction:
        zoom, size = QUALITY_PX_PER_UM * um_per_px, np.array(self.field.size)
        cells_per_px = min(um_per_px / _REGION_UM, _MAX_GRID_SIDE / size.max())
        grid_size = np.maximum((size * cells_per_px).round().astype(int), 1)
        focus_map = np.zeros((*grid_size[::-1], len(FocusState)), np.float32)

        def predict_tile(box: Box) -> tuple[np.ndarray, np.ndarray, float]:
            tile = predict_quality(self.model, self.field.resample_region(zoom, box))
            left, top, right, bottom = (np.reshape(box, (2, 2)) * grid_size / size).round().astype(int).flat
            focus_map[top:bottom, left:right] = resize(tile.focus_map, right - left, bottom - top)
            return tile.scales, tile.modalities, tile.covered_fraction + _MIN_TILE_WEIGHT

        assert self.model.quality_net
        boxes = [box for box, _ in iterate_tiles((0, 0, *self.field.size), _TILE_SIDE / zoom, 0)]
        tiles = map_on_cores(predict_tile, boxes, self.model.quality_net, _MIN_PARALLEL_TILE_COUNT)
        scales, modalities, weights = zip(*tiles, strict=True)
        return QualityPrediction(np.average(scales, 0, weights), np.average(modalities, 0, weights), focus_map)

    def predict_field(self, um_per_px: float) -> QualityPrediction:
        """Return the mean over the field's tiles, weighted by the area that objects cover in each.

        `um_per_px` is limited to the usual range, which bounds the work.
        """
        if um_per_px not in self._predictions:
            self._predictions[um_per_px] = self._predict_tiles(min(um_per_px, USUAL_PIXEL_SIZES.maximum))
        return self._predictions[um_per_px]

    def is_scale_plausible(self, um_per_px: float) -> bool:
        """Return whether the network confirms `um_per_px`, so that no estimate is needed."""
        probability = self.predict_field(um_per_px).scales[_IS_PLAUSIBLE_BIN].sum()
        return bool(um_per_px <= USUAL_PIXEL_SIZES.maximum and probability > _MIN_PLAUSIBLE_PROBABILITY)
