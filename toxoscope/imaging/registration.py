"""Compact signatures of fields, and the translation that aligns two of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.imaging.resampling import resize

DESCRIPTOR_LENGTH = 144  # A signature starts with this many bytes: a 12 × 12 image for finding copies quickly.
_SIDE = 192
_LEVELS_PER_DENSITY = 100
_MIN_SIDE = 16
_MIN_PEAK_SIGMAS = 5.0
_MIN_OVERLAP_SIDE, _MIN_OVERLAP_FRACTION = 6, 0.02
_MIN_CORRELATION, _MIN_ROUGH_CORRELATION = 0.6, 0.35


def create_signature(field: NormalizedImage) -> bytes:
    """Return a descriptor followed by a PNG of the field's fine detail, 192 pixels across; about 10 kB.

    Casebooks store signatures, so their format must not change.
    """
    image = field.resample_region(_SIDE / max(field.size))
    if min(image.shape[:2]) < _MIN_SIDE:
        return b""
    density = -np.log(np.maximum(cv2.transform(image, np.full((1, 3), 1 / 3)), 0.05))
    descriptor = resize(density, 12, 12)
    descriptor = ((descriptor - descriptor.mean()) * 30 / (descriptor.std() or 1)).clip(-127, 127).astype(np.int8)
    detail = (density - cv2.GaussianBlur(density, (0, 0), 4)) * _LEVELS_PER_DENSITY + 128
    return descriptor.tobytes() + cv2.imencode(".png", detail.round().clip(0, 255).astype(np.uint8))[1].tobytes()


@lru_cache(maxsize=128)
def decode_detail(signature: bytes, zoom: float = 1) -> np.ndarray:
    """Return the high-passed optical density in `signature`, as float32 resized by `zoom`."""
    levels = cv2.imdecode(np.frombuffer(signature[DESCRIPTOR_LENGTH:], np.uint8), cv2.IMREAD_GRAYSCALE)
    assert levels is not None
    detail = (levels.astype(np.float32) - 128) / _LEVELS_PER_DENSITY
    return resize(detail, round(detail.shape[1] * zoom), round(detail.shape[0] * zoom))


@lru_cache(maxsize=128)
def _compute_spectrum(signature: bytes, zoom: float, shape: tuple[int, int]) -> np.ndarray:
    """Return the whitened Fourier transform of the detail, padded to `shape`, in OpenCV's packed format."""
    detail, padded = decode_detail(signature, zoom), np.zeros(shape, np.float32)
    padded[: detail.shape[0], : detail.shape[1]] = detail
    spectrum = np.fft.rfft2(padded)
    magnitudes = np.abs(spectrum)
    return cv2.dft(np.fft.irfft2(spectrum / (magnitudes + 0.3 * magnitudes.mean() + 1e-9), shape).astype(np.float32))


@dataclass(frozen=True)
class Alignment:
    """Two signatures' views of their common area.

    Attributes:
        shift: The position (x, y) of the second's origin in the first, in pixels of the first's detail.
        origin: The position (x, y) of the common area, in the same pixels.
        first, second: Their smoothed details in the common area, each with unit variance.
    """

    shift: np.ndarray
    origin: np.ndarray
    first: np.ndarray
    second: np.ndarray

    @property
    def correlation(self) -> float:
        return float(np.mean(self.first * self.second))

    def compare_at(self, points: np.ndarray) -> np.ndarray:
        """Return 1 where the views agree around `points`, (n, 2), -1 where they differ, and 0 outside or at an edge."""
        x, y = np.floor(points - self.origin).astype(int).T
        is_inside = (x >= 2) & (y >= 2) & (x < self.first.shape[1] - 2) & (y < self.first.shape[0] - 2)
        residual = cv2.blur((self.first - self.second) ** 2, (3, 3))
        energy = cv2.blur(self.first**2 + self.second**2, (3, 3))
        return np.where(residual < 0.4 * energy, 1, -1)[y * is_inside, x * is_inside] * is_inside


class _CommonRange(NamedTuple):
    """Along one axis, the pixels of the first image that the second covers at `shift`, and its nearest ones."""

    shift: float
    first: slice
    second: slice


def _iterate_common_ranges(first_length: int, second_length: int, peak: float, period: int) -> Iterator[_CommonRange]:
    """Yield the ranges of at least _MIN_OVERLAP_SIDE that a `peak` of a circular correlation of `period` stands for."""
    for shift in (peak, peak - period):
        start, stop = math.ceil(max(shift, 0) - 0.25), math.floor(min(shift + second_length, first_length) + 0.25)
        second_start = round(start - shift)
        if (length := min(stop - start, second_length - second_start)) >= _MIN_OVERLAP_SIDE:
            yield _CommonRange(shift, slice(start, start + length), slice(second_start, second_start + length))


def _align(first: np.ndarray, second: np.ndarray, x: _CommonRange, y: _CommonRange) -> Alignment | None:
    first_view, rough_view = first[y.first, x.first], second[y.second, x.second]
    if first_view.size < _MIN_OVERLAP_FRACTION * min(first.size, second.size):
        return None
    # Most peaks are chance, and the correlation at a whole-pixel shift rejects them at a tenth of the cost.
    first_norm, second_norm = cv2.norm(first_view), cv2.norm(rough_view)
    product_sum = (first_norm**2 + second_norm**2 - cv2.norm(first_view, rough_view) ** 2) / 2
    if product_sum < _MIN_ROUGH_CORRELATION * first_norm * second_norm:
        return None
    shift, start = np.array([x.shift, y.shift]), np.array([x.first.start, y.first.start])
    matrix = np.column_stack([np.eye(2), shift - start])
    moved = cv2.warpAffine(second, matrix, first_view.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    views = [cv2.GaussianBlur(view, (0, 0), 0.7) for view in (first_view, moved)]
    return Alignment(shift, start, *((view - view.mean()) / (view.std() + 1e-9) for view in views))


def iterate_alignments(first: bytes, second: bytes, zoom: float = 1) -> Iterator[Alignment]:
    """Yield the translations, found by phase correlation, under which two signatures resemble each other.

    `zoom` brings the second's detail to the scale of the first's. Dust on the camera gives a peak at no shift, so the
    second highest peak is tried too.
    """
    details = decode_detail(first, 1), decode_detail(second, zoom)
    heights, widths = zip(details[0].shape, details[1].shape, strict=True)
    height, width = cv2.getOptimalDFTSize(max(heights)), cv2.getOptimalDFTSize(max(widths))
    spectra = _compute_spectrum(first, 1, (height, width)), _compute_spectrum(second, zoom, (height, width))
    surface = cv2.idft(cv2.mulSpectrums(*spectra, 0, conjB=True), flags=cv2.DFT_REAL_OUTPUT)
    min_peak = _MIN_PEAK_SIGMAS * cv2.norm(surface) / surface.size**0.5
    for _ in range(2):
        _, peak, _, (x, y) = cv2.minMaxLoc(surface)
        if peak <= min_peak:
            return
        total_weight = offset_x = offset_y = 0.0
        for dx, dy in product((-1, 0, 1), repeat=2):  # On nine values, Python is faster than NumPy.
            index = (y + dy) % height, (x + dx) % width
            weight = max(surface.item(index), 0) ** 2
            total_weight, offset_x, offset_y = total_weight + weight, offset_x + weight * dx, offset_y + weight * dy
            surface[index] = 0
        x_ranges = _iterate_common_ranges(*widths, x + offset_x / total_weight, width)
        y_ranges = _iterate_common_ranges(*heights, y + offset_y / total_weight, height)
        for x_range, y_range in product(x_ranges, y_ranges):
            alignment = _align(*details, x_range, y_range)
            if alignment and alignment.correlation > _MIN_CORRELATION:
                yield alignment
