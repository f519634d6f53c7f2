"""White balance and flat-field correction: pixels as a ratio to the empty background."""

from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np

from toxoscope.imaging.contrast import is_grayscale
from toxoscope.imaging.resampling import resize
from toxoscope.imaging.tiling import Box
from toxoscope.imaging.valid_area import find_valid_area

_THUMBNAIL_SIDE = 192
_BLOCKS_PER_SIDE = 8
_STRIP_HEIGHT = 16
_MAX_FLOAT_PIXELS = 25_000_000
_MAX_CACHED_PIXELS = 6_000_000
_BACKGROUND_RANKS = (0.72, 0.92)  # The brightest pixels are left out because they may be halos.


def _scale_to_peak(pixels: np.ndarray, peak: float) -> np.ndarray:
    """Return `pixels / peak`, rounded to 11 significant bits so that copies at any bit depth become identical."""
    if pixels.dtype == np.uint8:
        return cv2.LUT(pixels, _scale_to_peak(np.arange(256), peak))
    scaled = np.divide(pixels, peak, dtype=np.float32)
    bits = scaled.view(np.int32)
    bits += 1 << 12
    bits &= -1 << 13
    return scaled


def _resample(pixels: np.ndarray, peak: float | None, width: int, height: int) -> np.ndarray:
    """Scale `pixels` to `peak` (None if they already are) and resize them. A huge input is shrunk before scaling."""
    if pixels.shape[0] * pixels.shape[1] > max(_MAX_FLOAT_PIXELS, 4 * width * height):
        pixels = resize(pixels, 2 * width, 2 * height)
    scaled = _scale_to_peak(pixels, peak) if peak else pixels
    # Only scaling makes a new array; `pixels` itself must not be returned, because callers modify the result.
    return scaled if peak and scaled.shape[:2] == (height, width) else resize(scaled, width, height)


def _shrink_in_strips(pixels: np.ndarray, peak: float | None, factor: int) -> np.ndarray:
    """Return the means of the complete `factor` × `factor` blocks of `pixels`, scaled as in `_resample`.

    A strip of floats stays in the processor's cache, which the whole image would not.
    """
    height, width = (side // factor for side in pixels.shape[:2])
    shrunk = np.empty((height, width, 3), np.float32)
    for top in range(0, height, _STRIP_HEIGHT):
        bottom = min(top + _STRIP_HEIGHT, height)
        shrunk[top:bottom] = _resample(
            pixels[top * factor : bottom * factor, : width * factor], peak, width, bottom - top
        )
    return shrunk


def _create_pyramid(pixels: np.ndarray, peak: float) -> dict[int, np.ndarray]:
    """Return `pixels / peak`, shrunk by each power of 2 that gives between a thumbnail and _MAX_CACHED_PIXELS."""
    pyramid: dict[int, np.ndarray] = {}
    factor = 2
    while pixels[..., 0].size > _MAX_CACHED_PIXELS * factor**2:
        factor *= 2
    while min(pixels.shape[:2]) >= _THUMBNAIL_SIDE * factor:
        pyramid[factor] = _shrink_in_strips(*((pyramid[factor // 2], None, 2) if pyramid else (pixels, peak, factor)))
        factor *= 2
    return pyramid


def estimate_background_level(pixels: np.ndarray, channel: int = 1) -> np.ndarray:
    """Return the mean of the rows of `pixels` whose relative rank in column `channel` is within _BACKGROUND_RANKS."""
    start, stop = (int(rank * len(pixels)) for rank in _BACKGROUND_RANKS)
    return pixels.take(pixels[:, channel].argsort()[start:stop], 0).sum(0) / (stop - start)


def _get_quadratic_terms(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], -1)


_COORDINATES = np.meshgrid(*[np.linspace(-1, 1, _THUMBNAIL_SIDE, dtype=np.float32)] * 2)
_QUADRATIC_TERMS = _get_quadratic_terms(*_COORDINATES).reshape(_THUMBNAIL_SIDE**2, -1)


def _fit_background(thumbnail: np.ndarray, valid_mask: np.ndarray) -> np.ndarray:
    """Fit a quadratic surface to each block's log background level, with low weights for blocks that cells cover."""
    x, y = _COORDINATES
    step = _THUMBNAIL_SIDE // _BLOCKS_PER_SIDE
    pixels = cv2.merge([x, y, np.log(np.maximum(thumbnail, 1e-3 * thumbnail.max() + 1e-12)), valid_mask])
    blocks = pixels.reshape(_BLOCKS_PER_SIDE, step, _BLOCKS_PER_SIDE, step, 6).swapaxes(1, 2).reshape(-1, step**2, 6)
    valid_blocks = blocks if valid_mask.all() else [block[block[:, 5] > 0] for block in blocks]
    samples = [estimate_background_level(block, channel=3) for block in valid_blocks if len(block) >= step**2 // 4]
    if not samples:
        return np.full_like(thumbnail, thumbnail.max() + 1e-12)
    table = np.array(samples)
    terms, levels = _get_quadratic_terms(table[:, 0], table[:, 1]), table[:, 2:5]
    weights, ridge_penalty = np.ones(len(table)), np.diag([0, 1, 1, 1, 1, 1]) * 0.01
    for _ in range(8):
        weighted_terms = terms.T * weights / weights.mean()
        coefficients = np.linalg.solve(weighted_terms @ terms + ridge_penalty, weighted_terms @ levels)
        residuals = (levels - terms @ coefficients)[:, 1]
        weights = 1 / (1 + (residuals / np.where(residuals < 0, 0.03, 0.12)) ** 2)
    return np.exp(_QUADRATIC_TERMS @ coefficients.astype(np.float32)).reshape(thumbnail.shape)


@dataclass(frozen=True)
class NormalizedImage:
    """A field's pixels with an estimate of its illumination."""

    pixels: np.ndarray  # (height, width, 3) of any numeric type
    background: np.ndarray  # (192, 192, 3) float32, stretched over the field, relative to `peak`
    valid_mask: np.ndarray  # (192, 192) float32: 0 on padding and outside the eyepiece's circle, 1 elsewhere
    peak: float = 1.0
    pyramid: dict[int, np.ndarray] = field(default_factory=dict)  # `pixels / peak`, by the factor that shrank it
    grayscale: bool = False

    @classmethod
    def from_pixels(cls, pixels: np.ndarray) -> Self:
        """Estimate the illumination of (height, width, 3) `pixels`."""
        peak = float(pixels.max()) or 1.0
        pyramid = _create_pyramid(pixels, peak)
        source, divisor = (pyramid[max(pyramid)], None) if pyramid else (pixels, peak)
        thumbnail = _resample(source, divisor, _THUMBNAIL_SIDE, _THUMBNAIL_SIDE).clip(0)
        valid_mask = find_valid_area(thumbnail).astype(np.float32)
        background = _fit_background(thumbnail, valid_mask)
        normalized = thumbnail / background
        normalized[valid_mask == 0] = 1
        return cls(pixels, background, valid_mask, peak, pyramid, is_grayscale(normalized))

    @classmethod
    def from_normalized(cls, image: np.ndarray) -> Self:
        """Wrap an RGB `image` whose background is already 1."""
        shape = (_THUMBNAIL_SIDE, _THUMBNAIL_SIDE)
        return cls(image, np.ones((*shape, 3), np.float32), np.ones(shape, np.float32))

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]

    def get_center_box(self, side: float) -> Box:
        """Return the central box of at most `side` × `side` pixels."""
        left, top = (max(int((length - side) / 2), 0) for length in self.size)
        return left, top, self.size[0] - left, self.size[1] - top

    def resample_region(self, zoom: float, box: Box | None = None) -> np.ndarray:
        """Return `box` (by default the whole field) resized by `zoom`, as float32 RGB whose background is 1.

        Pixels outside `valid_mask` are 1.
        """
        left, top, right, bottom = box or (0, 0, *self.size)
        width, height = max(round((right - left) * zoom), 1), max(round((bottom - top) * zoom), 1)
        factor = max((factor for factor in self.pyramid if factor * zoom <= 1), default=1)
        if min(right - left, bottom - top) < 2 * factor:
            factor = 1
        source, divisor = (self.pyramid[factor], None) if factor in self.pyramid else (self.pixels, self.peak)
        window = source[top // factor : bottom // factor, left // factor : right // factor]
        image = _resample(window, divisor, width, height)
        map_zoom = _THUMBNAIL_SIDE / np.array(self.size)
        step = map_zoom * (right - left, bottom - top) / (width, height)
        to_map = np.column_stack([np.diag(step), map_zoom * (left, top) + step / 2 - 0.5])

        def upsample_map(coarse_map: np.ndarray) -> np.ndarray:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpAffine(coarse_map, to_map, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)

        image /= upsample_map(self.background)
        return image if self.valid_mask.all() else 1 + (image - 1) * upsample_map(self.valid_mask)[..., None]
