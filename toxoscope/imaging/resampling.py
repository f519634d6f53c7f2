"""Resizing and reorienting images."""

import cv2
import numpy as np

_MIN_BILINEAR_ZOOM = 0.75  # from here to 1, bilinear weights are nearly those of area averaging, and far faster
_FLIPPED_AXES = {2: (1,), 3: (0, 1), 4: (0,), 6: (1,), 7: (0, 1), 8: (0,)}  # by orientation tag, after transposing


def resize(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Resize `image` to `width` × `height` pixels (at least 1): averaging to shrink, bicubic to enlarge."""
    size = max(width, 1), max(height, 1)
    if width * height >= image.shape[0] * image.shape[1]:
        return cv2.resize(image, size, interpolation=cv2.INTER_CUBIC)
    is_slight = min(width / image.shape[1], height / image.shape[0]) >= _MIN_BILINEAR_ZOOM
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR if is_slight else cv2.INTER_AREA)


def shrink_to_fit(image: np.ndarray, max_side: int) -> np.ndarray:
    """Shrink `image` until its longer side is at most `max_side` pixels."""
    zoom = min(1, max_side / max(image.shape[:2]))
    return resize(image, round(image.shape[1] * zoom), round(image.shape[0] * zoom))


def apply_orientation(image: np.ndarray, orientation: int) -> np.ndarray:
    """Return an upright view of `image`, whose TIFF or Exif orientation tag has the value `orientation`."""
    if orientation in (5, 6, 7, 8):
        image = image.swapaxes(0, 1)
    return np.flip(image, _FLIPPED_AXES.get(orientation, ()))
