"""Fields without color: unstained ones, and stained ones from a monochrome camera."""

import cv2
import numpy as np

_DETAIL_WINDOW, _CONTRAST_WINDOW = 25, 33  # pixels at the working scale; a tachyzoite is about 25 long
_TARGET_CONTRAST, _NOISE_FLOOR = 0.12, 0.025  # optical densities
_MIN_VISIBLE_DENSITY, _MIN_RELATIVE_CHROMA, _CHROMA_NOISE = 0.03, 0.15, 0.012
_MAX_COLORED_FRACTION = 0.35  # of the visible pixels; stained fields have over 0.45, most unstained ones under 0.1


def _blur_twice(image: np.ndarray, window: int) -> np.ndarray:
    return cv2.blur(cv2.blur(image, (window, window)), (window, window))


def is_grayscale(thumbnail: np.ndarray) -> bool:
    """Return whether the objects in the normalized `thumbnail` are gray. A tinted background or an arrow is ignored."""
    density = cv2.log(np.maximum(thumbnail, 0.02))
    red, green, blue = cv2.split(cv2.blur(density, (2, 2)) - cv2.blur(density, (24, 24)))
    maximum, minimum = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    magnitude = np.maximum(maximum, -minimum)
    is_visible = magnitude > _MIN_VISIBLE_DENSITY
    is_colored = is_visible & (maximum - minimum > _MIN_RELATIVE_CHROMA * magnitude + _CHROMA_NOISE)
    return bool(is_colored.sum() < _MAX_COLORED_FRACTION * is_visible.sum())


def normalize_local_contrast(image: np.ndarray) -> np.ndarray:
    """Return the normalized RGB `image` in gray, with faint detail amplified up to five times."""
    density = -cv2.log(np.maximum(cv2.transform(image, np.full((1, 3), 1 / 3)), 0.02))
    detail = density - _blur_twice(density, _DETAIL_WINDOW)
    variance = _blur_twice(cv2.GaussianBlur(detail, (5, 5), 1) ** 2, _CONTRAST_WINDOW)
    gain = np.sqrt(1 + _TARGET_CONTRAST**2 / (variance + _NOISE_FLOOR**2))
    return cv2.merge([cv2.exp((1 - gain) * detail - density)] * 3)
