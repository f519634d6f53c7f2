"""Detection of a counting chamber's ruled lines, dark or bright and at any angle."""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from toxoscope.core.grid import Grid
from toxoscope.imaging.illumination import NormalizedImage

_MAX_PIXELS = 60_000_000  # A larger image is a scan, not a camera frame.
_SPECTRUM_SIDE, _WORKING_SIDE = 256, 1024
_BACKGROUND_SIDE, _BACKGROUND_WINDOW = 128, 31
_MIN_BACKGROUND = 0.5  # Relative to the median background.
_ANGLE_COUNT = 360  # Over 180 degrees.
_MIN_SPECTRAL_CONTRAST = 1.35
_STRIP_COUNT, _MIN_STRIP_COUNT = 24, 7
_SLOPES = np.tan(np.radians(np.linspace(-3, 3, 31)))  # Perspective turns each line by up to this much.
_MIN_LINE_COUNT = 3  # Two crossing lines may be the walls of a microfluidic chip.
_MIN_LINE_CONTRAST, _MIN_SIGNAL_TO_NOISE = 0.03, 2.25
_MIN_RELATIVE_CONTRAST = 0.45  # Of the strongest lines.
_MIN_CONTINUITY = 0.3  # Real chambers have over 0.85, and chance rows of cells under 0.1.
_MAX_RELATIVE_LINE_WIDTH = 0.03  # Of the image's longer side.
_MAX_GAP_IN_LINE_WIDTHS = 7.0  # Between the lines of a triple line.


@dataclass(frozen=True)
class LineFamily:
    """Nearly parallel single lines.

    Attributes:
        angle: The direction of their normal in radians.
        offsets: (n,), the ascending distances from the image's center along the normal, in pixels.
        widths: (n,), in pixels, at half the contrast.
        contrasts: (n,), the log ratio to the background: positive for bright lines.
    """

    angle: float
    offsets: np.ndarray
    widths: np.ndarray
    contrasts: np.ndarray


@dataclass(frozen=True)
class DetectedGrid:
    """The geometry of a grid, and the single lines that suppress_grid removes."""

    grid: Grid
    families: tuple[LineFamily, LineFamily]


def compute_log_contrast(ratios: np.ndarray, valid_mask: np.ndarray) -> np.ndarray:
    """Return the log of `ratios`, (height, width) float32, relative to a local background that ignores thin lines.

    The result is NaN where the coarse `valid_mask` is 0, and on the dim rim of an eyepiece.
    """
    margin = _BACKGROUND_WINDOW // 2

    def filter_median(levels: np.ndarray) -> np.ndarray:
        return cv2.medianBlur(np.pad(levels, margin, "reflect"), _BACKGROUND_WINDOW)[margin:-margin, margin:-margin]

    size = ratios.shape[::-1]
    levels = cv2.convertScaleAbs(cv2.resize(ratios, (_BACKGROUND_SIDE,) * 2, interpolation=cv2.INTER_AREA), alpha=128)
    background = filter_median(levels)
    # A second pass without the outliers removes the bias of triple lines.
    background = filter_median(np.where(cv2.absdiff(levels, background) > 4, background, levels))
    smooth_background = cv2.resize(cv2.blur(background / np.float32(128), (5, 5)), size)
    contrast = cv2.log(np.maximum(ratios, 0.05) / np.maximum(smooth_background, 0.05))
    is_lit = (cv2.resize(valid_mask, levels.shape) > 0.99) & (background > _MIN_BACKGROUND * np.median(background))
    contrast[cv2.resize(cv2.erode(is_lit.astype(np.float32), np.ones((3, 3), np.uint8)), size) < 0.99] = np.nan
    return contrast


def read_ratios(image: NormalizedImage, zoom: float) -> np.ndarray:
    """Return `image` relative to its background, (height, width, 3), with a black surround left black."""
    return replace(image, valid_mask=np.ones_like(image.valid_mask)).resample_region(zoom)


def _read_log_contrast(image: NormalizedImage, zoom: float) -> np.ndarray:
    return compute_log_contrast(cv2.cvtColor(read_ratios(image, zoom), cv2.COLOR_RGB2GRAY), image.valid_mask)


def _estimate_angle(image: NormalizedImage) -> tuple[float, list[float]]:
    """Return the angle in [-45°, 45°), in radians, of the strongest pair of perpendicular rays in the spectrum.

    Also returns the amplitudes of the two rays, relative to the median ray.
    """
    contrast = cv2.cvtColor(image.resample_region(_SPECTRUM_SIDE / max(image.size)), cv2.COLOR_RGB2GRAY).clip(0.5, 1.5)
    contrast -= contrast.mean()
    windows = [np.minimum(4 * np.hanning(length + 2)[1:-1], 1, dtype=np.float32) for length in contrast.shape]
    spectrum = np.abs(np.fft.fftshift(np.fft.fft2(contrast * np.outer(*windows), (_SPECTRUM_SIDE,) * 2)))
    center = _SPECTRUM_SIDE // 2
    polar = cv2.warpPolar(spectrum, (center, 2 * _ANGLE_COUNT), (center, center), center - 1, cv2.INTER_LINEAR)[
        :_ANGLE_COUNT, center // 8 :
    ]
    rays = (polar / (np.median(polar, 0) + 1e-9)).mean(1)
    rays /= np.median(rays) + 1e-9
    index = int(rays.reshape(2, -1).sum(0).argmax())
    tolerance = np.arange(-4, 5)
    amplitudes = [float(rays[(index + shift + tolerance) % _ANGLE_COUNT].max()) for shift in (0, _ANGLE_COUNT // 2)]
    return (np.pi * index / _ANGLE_COUNT + np.pi / 4) % (np.pi / 2) - np.pi / 4, amplitudes


def get_line_transform(shape: tuple[int, ...], angle: float) -> tuple[np.ndarray, tuple[int, int]]:
    """Return the affine map, (2, 3), that makes lines with the normal `angle` vertical, and the output's size.

    The center of an image of `shape` maps to the center of the output.
    """
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    size = np.array(shape[1::-1])
    output_size = np.ceil(np.abs(rotation) @ size - 1e-6).astype(int)
    translation = (output_size - 1) / 2 - rotation @ (size - 1) / 2
    return np.column_stack([rotation, translation]), (int(output_size[0]), int(output_size[1]))


def _compute_strip_profiles(rotated: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Average the rows of `rotated` in strips. Returns (strips, width), NaN outside, and their positions."""
    strips = np.stack([strip.mean(0) for strip in np.array_split(rotated, _STRIP_COUNT)])
    return strips, ((np.arange(_STRIP_COUNT) + 0.5) / _STRIP_COUNT - 0.5) * len(rotated)


def _compute_ridge_heights(strips: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Return the height that 70% of the strips reach along each line, (polarity, slope, width); bright lines first."""
    columns = np.arange(strips.shape[1]) + np.round(_SLOPES[:, None] * positions).astype(int)[..., None]
    padded = np.pad(strips, ((0, 0), (0, 1)), constant_values=np.nan)
    columns[(columns < 0) | (columns >= strips.shape[1])] = -1
    ranked = np.sort(padded[np.arange(len(strips))[:, None], columns], axis=1)  # NaN sorts last.
    counts = np.isfinite(ranked).sum(1, keepdims=True)
    rank = (0.3 * counts).astype(int)
    heights = np.stack([np.take_along_axis(ranked, rank, 1), -np.take_along_axis(ranked, counts - 1 - rank, 1)])
    return np.where(counts >= _MIN_STRIP_COUNT, heights, 0)[:, :, 0]


def _measure_continuity(rotated: np.ndarray, offset: float, slope: float, contrast: float) -> float:
    """Return the fraction of `contrast` that 80% of the rows of `rotated` reach on a line. A row of cells has gaps."""
    height, width = rotated.shape
    rows = np.arange(height)[:, None]
    columns = np.round(offset + (width - 1) / 2 + slope * (rows - height / 2)).astype(int) + np.arange(-3, 4)
    ratios = np.fmax.reduce(rotated[rows, columns.clip(0, width - 1)] / contrast, axis=1)
    return float(np.nanpercentile(ratios, 20))


def _find_lines(
    rotated: np.ndarray, heights: np.ndarray, min_height: float, max_width: float, angle: float, sign: int
) -> LineFamily:
    """Return the runs of `heights`, (slope, width), that exceed `min_height` and are at most `max_width` wide.

    There are none if they are typically interrupted in `rotated`, the log contrast with these lines vertical.
    """
    profile = heights.max(0)
    runs = np.flatnonzero(np.diff(profile > min_height, prepend=False, append=False)).reshape(-1, 2)
    lines = []
    for start, stop in runs:
        slope_index = heights[:, start:stop].clip(0).sum(1).argmax()
        peak, area = profile[start:stop].max(), heights[slope_index, max(start - 1, 0) : stop + 1].clip(0).sum()
        if stop - start <= max_width and start > 0 and stop < len(profile):
            center = np.average(np.arange(start, stop), weights=profile[start:stop])
            lines.append((center - (len(profile) - 1) / 2, area / peak, sign * peak, _SLOPES[slope_index]))
    continuities = [_measure_continuity(rotated, offset, slope, contrast) for offset, _, contrast, slope in lines]
    if lines and np.median(continuities) < _MIN_CONTINUITY:
        lines = []
    offsets, widths, contrasts, slopes = np.array(lines).reshape(-1, 4).T
    return LineFamily(angle - (float(np.arctan(np.median(slopes))) if lines else 0), offsets, widths, contrasts)


def _merge_multiple_lines(family: LineFamily, line_width: float) -> np.ndarray:
    """Return the offsets of `family`, with each double or triple line replaced by its middle."""
    if not len(family.offsets):
        return family.offsets
    clearances = np.diff(family.offsets) - (family.widths[1:] + family.widths[:-1]) / 2
    groups = np.split(family.offsets, np.flatnonzero(clearances > (_MAX_GAP_IN_LINE_WIDTHS - 1) * line_width) + 1)
    return np.array([(group[0] + group[-1]) / 2 for group in groups])


def _list_complete_squares(grid: Grid, image: NormalizedImage) -> tuple[tuple[int, int], ...]:
    def is_complete(square: tuple[int, int]) -> bool:
        corners = grid.get_corners(square) / image.size
        if corners.min() < 0 or corners.max() >= 1:
            return False
        x, y = (corners * image.valid_mask.shape[::-1]).astype(int).T
        return bool(image.valid_mask[y, x].all())

    return tuple(filter(is_complete, product(range(len(grid.offsets[0]) - 1), range(len(grid.offsets[1]) - 1))))


def detect_grid(image: NormalizedImage, *, is_expected: bool = False) -> DetectedGrid | None:
    """Return the chamber grid in `image`, or None.

    A grid needs thin lines that cross the whole field in two perpendicular directions. If `is_expected`, as for a slide
    with a chamber preset, one line is enough.
    """
    if np.prod(image.size) > _MAX_PIXELS or min(image.size) < 4 * _STRIP_COUNT or max(image.size) > 4 * min(image.size):
        return None
    angle, amplitudes = _estimate_angle(image)
    if (max if is_expected else min)(amplitudes) < _MIN_SPECTRAL_CONTRAST:
        return None
    zoom = min(_WORKING_SIDE / max(image.size), 1)
    contrast = _read_log_contrast(image, zoom)
    angles = angle, angle + np.pi / 2
    views = [
        cv2.warpAffine(contrast, *get_line_transform(contrast.shape, normal), borderValue=np.nan) for normal in angles
    ]
    profiles = list(map(_compute_strip_profiles, views))
    values = np.concatenate([strips[np.isfinite(strips)] for strips, _ in profiles])
    if not len(values):
        return None
    heights = [_compute_ridge_heights(*profile) for profile in profiles]
    axis_peaks = np.array([axis_heights.max((1, 2)) for axis_heights in heights]).clip(_MIN_LINE_CONTRAST)
    polarity = int(axis_peaks.prod(0).argmax())  # A product, so that a dark image border on one axis does not decide.
    noise = 1.48 * float(np.median(np.abs(values)))
    min_height = max(
        _MIN_RELATIVE_CONTRAST * axis_peaks[:, polarity].mean(), _MIN_LINE_CONTRAST, _MIN_SIGNAL_TO_NOISE * noise
    )
    max_width = _MAX_RELATIVE_LINE_WIDTH * max(contrast.shape)
    vertical, horizontal = (
        replace(lines, offsets=lines.offsets / zoom, widths=lines.widths / zoom)
        for view, axis_heights, normal in zip(views, heights, angles, strict=True)
        for lines in [_find_lines(view, axis_heights[polarity], min_height, max_width, normal, 1 - 2 * polarity)]
    )
    line_counts = len(vertical.offsets), len(horizontal.offsets)
    if not (any(line_counts) if is_expected else all(line_counts) and sum(line_counts) >= _MIN_LINE_COUNT):
        return None

    line_width = float(np.median(np.concatenate([vertical.widths, horizontal.widths])))

    def get_grid_offsets(family: LineFamily) -> tuple[float, ...]:
        center_offset = np.array(image.size) / 2 @ (np.cos(family.angle), np.sin(family.angle))
        return tuple((_merge_multiple_lines(family, line_width) + center_offset).round(2).tolist())

    offsets = get_grid_offsets(vertical), get_grid_offsets(horizontal)
    grid = Grid((vertical.angle, horizontal.angle), offsets, line_width)
    return DetectedGrid(replace(grid, squares=_list_complete_squares(grid, image)), (vertical, horizontal))
