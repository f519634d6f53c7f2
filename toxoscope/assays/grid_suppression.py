"""Removal of a chamber's lines from an image, which keeps the objects that lie on them."""

import cv2
import numpy as np

from toxoscope.assays.grid_detection import (
    DetectedGrid,
    LineFamily,
    compute_log_contrast,
    get_line_transform,
    read_ratios,
)
from toxoscope.imaging.illumination import NormalizedImage

_BIN_LENGTH_IN_LINE_WIDTHS = 2.5
_MEDIAN_BIN_COUNT = 15  # The window is more than twice as long as a tachyzoite with its halo, or a triple line.
_MIN_RATIO = 0.15  # Darker pixels belong to the surround.
_PERSPECTIVE_MARGIN = 0.015  # Of a line's length, on each side.


def _estimate_lines(contrast: np.ndarray, family: LineFamily, line_width: float) -> np.ndarray:
    """Return the part of `contrast`, (height, width), that is constant along the lines of `family`; 0 off them."""
    transform, (width, height) = get_line_transform(contrast.shape, family.angle)
    offsets = np.arange(width) - (width - 1) / 2
    margins = family.widths + 2 * line_width + _PERSPECTIVE_MARGIN * height
    columns = np.flatnonzero((np.abs(offsets[:, None] - family.offsets) < margins).any(1))
    if not len(columns):
        return np.zeros_like(contrast)
    rotated = cv2.warpAffine(contrast, transform, (width, height), flags=cv2.INTER_CUBIC, borderValue=np.nan)
    bin_length = max(round(_BIN_LENGTH_IN_LINE_WIDTHS * line_width), 1)
    bin_count, half_window = -(-height // bin_length), _MEDIAN_BIN_COUNT // 2
    padding = (half_window * bin_length, (bin_count + half_window) * bin_length - height)
    padded = np.pad(rotated[:, columns], (padding, (0, 0)), constant_values=np.nan)
    bins = padded.reshape(-1, bin_length, len(columns)).mean(1)
    ranked = np.sort(np.lib.stride_tricks.sliding_window_view(bins, _MEDIAN_BIN_COUNT, 0), -1)  # NaN sorts last.
    middle = np.isfinite(ranked).sum(-1, keepdims=True) // 2
    medians = np.zeros((bin_count, width), np.float32)
    medians[:, columns] = np.nan_to_num(np.take_along_axis(ranked, middle, -1)[..., 0])
    transform[1] = (transform[1] + (0, 0, 0.5)) / bin_length - (0, 0, 0.5)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(medians, transform, contrast.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def suppress_grid(image: NormalizedImage, detected: DetectedGrid) -> np.ndarray:
    """Return the pixels of `image`, in their own type, divided by the transmittance of the lines.

    The transmittance is a running median along each line, which an object on the line does not change.
    """
    ratios, pixels = read_ratios(image, 1), image.pixels.astype(np.float32)
    line_contrast = float(np.median(np.concatenate([family.contrasts for family in detected.families])))
    for channel in range(3):
        contrast = compute_log_contrast(np.ascontiguousarray(ratios[..., channel]), image.valid_mask)
        first, second = (_estimate_lines(contrast, family, detected.grid.line_width_px) for family in detected.families)
        # A crossing has the contrast of one line, not the sum of two.
        overlap = np.minimum(first / line_contrast, second / line_contrast).clip(0) * line_contrast
        pixels[..., channel] *= np.where(ratios[..., channel] > _MIN_RATIO, cv2.exp(overlap - first - second), 1)
    if image.pixels.dtype.kind == "f":
        return pixels
    return pixels.round().clip(0, np.iinfo(image.pixels.dtype).max).astype(image.pixels.dtype)
