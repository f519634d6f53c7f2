"""The part of an image that shows the specimen, without padding, missing tiles or the eyepiece's black surround."""

import cv2
import numpy as np

_PADDING_TOLERANCE = 0.012  # of the peak value, for JPEG artifacts
_MIN_PADDING_FRACTION = 0.004
_MIN_EDGE_LENGTH = 5  # thumbnail pixels
_MIN_STRAIGHT_FRACTION = 0.8
_MIN_CONTENT_WIDTH = 9
_MAX_WHITE_CONTENT_FRACTION = 0.25
_MIN_LARGEST_REGION_FRACTION = 0.8
_CORNERS = [0, 0, -1, -1], [0, -1, 0, -1]  # rows, columns


def _has_straight_edges(region: np.ndarray) -> bool:
    """Return whether most of the boundary of a boolean `region` runs along the image's axes."""
    edge_length = straight_length = 0
    for oriented in (region, region.T):
        edges = np.ascontiguousarray(oriented[1:] != oriented[:-1]).view(np.uint8)
        edge_length += int(edges.sum())
        kernel = np.ones((1, _MIN_EDGE_LENGTH), np.uint8)
        straight_length += int(cv2.morphologyEx(edges, cv2.MORPH_OPEN, kernel).sum())
    return straight_length > _MIN_STRAIGHT_FRACTION * edge_length


def _find_padding(thumbnail: np.ndarray) -> np.ndarray:
    """Return a mask of the black or white rectangles that stitching and cropping leave.

    An overexposed background is white too, but it is bounded by cells, or by the thin lines of a counting chamber.
    """
    padding = np.zeros(thumbnail.shape[:2], bool)
    red, green, blue = cv2.split(thumbnail)
    is_black = cv2.max(cv2.max(red, green), blue) < _PADDING_TOLERANCE
    is_white = cv2.min(cv2.min(red, green), blue) > 1 - _PADDING_TOLERANCE / 2
    for is_flat in filter(np.any, (is_black, is_white)):
        _, labels, stats, _ = cv2.connectedComponentsWithStats(is_flat.view(np.uint8), connectivity=4)
        for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > _MIN_PADDING_FRACTION * padding.size) + 1:
            if _has_straight_edges(labels == label):
                padding |= labels == label
    content = (~padding).view(np.uint8)
    wide_content = cv2.morphologyEx(content, cv2.MORPH_OPEN, np.ones((_MIN_CONTENT_WIDTH,) * 2, np.uint8))
    if wide_content.sum() <= 0.9 * content.sum() or is_white[~padding].mean() > _MAX_WHITE_CONTENT_FRACTION:
        padding &= ~is_white
    return np.zeros_like(padding) if padding.all() else padding


def _find_dark_surround(gray: np.ndarray, padding: np.ndarray) -> np.ndarray:
    """Return a mask of the dark corners of a photograph through an eyepiece, or of a rotated image."""
    is_dark = (gray < 0.15 * np.percentile(gray[~padding], 90)) & ~padding
    if not is_dark[_CORNERS].any():
        return np.zeros_like(is_dark)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_dark.view(np.uint8))
    surround = [label for label in labels[_CORNERS] if label and stats[label, cv2.CC_STAT_AREA] > 0.002 * gray.size]
    mask = np.isin(labels, surround if len(surround) >= 2 else [])  # One dark corner is more likely a nucleus.
    # A surround encloses one lit region. Several lie on a dark background, as in fluorescence.
    lit_areas = cv2.connectedComponentsWithStats((~mask).view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    return mask & (lit_areas.max() >= _MIN_LARGEST_REGION_FRACTION * lit_areas.sum())


def find_valid_area(thumbnail: np.ndarray) -> np.ndarray:
    """Return a boolean mask of the specimen in a float32 RGB `thumbnail` whose image peaks at 1."""
    padding = _find_padding(thumbnail)
    surround = _find_dark_surround(np.maximum.reduce(cv2.split(thumbnail)), padding)
    # The margins cover the pixels in which padding and specimen are mixed, and the surround's soft edge.
    invalid = cv2.dilate(padding.view(np.uint8), np.ones((3, 3), np.uint8))
    return (invalid == 0) & (cv2.dilate(surround.view(np.uint8), np.ones((5, 5), np.uint8)) == 0)
