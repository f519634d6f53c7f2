"""PNG, JPEG and the other general-purpose formats, through Pillow and OpenCV."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from toxoscope.imaging.tiling import Box
from toxoscope.io.metadata import UM_PER_INCH, format_camera_name
from toxoscope.io.readers.base import Level, PlaneIndex, Series, crop_samples
from toxoscope.io.readers.palettes import is_descending, is_lookup_table

_OPENCV_FORMATS = ("PNG", "JPEG", "MPO", "BMP", "WEBP", "PPM", "JPEG2000")
_PILLOW_FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "PPM", "JPEG2000", "GIF", "AVIF")
_GRAY_MODES = ("1", "L", "LA", "I", "I;16")

Image.MAX_IMAGE_PIXELS = None  # Pillow's limit is below MAX_IN_MEMORY_MEGAPIXELS.
Image.preinit()  # Otherwise the first of _PILLOW_FORMATS makes `Image.open` import every plugin.


def decode_image(path: Path, flags: int) -> np.ndarray:
    """Decode with OpenCV, which unlike Pillow keeps 16-bit color and makes no second copy. `flags` are IMREAD_*."""
    pixels = cv2.imdecode(np.fromfile(path, np.uint8), flags | cv2.IMREAD_ANYDEPTH)
    if pixels is None:
        raise ValueError("its pixels cannot be decoded")
    return pixels


@contextmanager
def open_series(path: Path) -> Iterator[list[Series]]:
    with Image.open(path, formats=_PILLOW_FORMATS) as image:
        # The further frames of an MPO file are previews, gain maps or depth maps.
        frame_count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        is_paletted = image.mode == "P" and frame_count == 1 and image.palette is not None
        palette = np.reshape(image.getpalette() or [], (-1, 3)) if is_paletted else np.empty((0, 3))
        has_lookup_table = is_lookup_table(palette)
        color_flag = cv2.IMREAD_GRAYSCALE if image.mode in _GRAY_MODES else cv2.IMREAD_COLOR_RGB
        lock = threading.Lock()

        def read_region(index: PlaneIndex, box: Box) -> np.ndarray:
            if frame_count == 1 and image.format in _OPENCV_FORMATS and not has_lookup_table:
                return crop_samples(decode_image(path, color_flag | cv2.IMREAD_IGNORE_ORIENTATION), box)
            with lock:
                image.seek(index["I"])
                return crop_samples(np.array(image if has_lookup_table else image.convert("RGB")), box)

        # PngImageFile.getexif would decode the pixels to look for a chunk behind them.
        exif = Image.Image.getexif(image)
        dpi_x, dpi_y = map(float, image.info.get("dpi", (0, 0)))
        yield [
            Series(
                (Level(*image.size, read_region),),
                {"I": frame_count},
                pixel_size=(UM_PER_INCH / dpi_x, UM_PER_INCH / dpi_y) if dpi_x and dpi_y else None,
                camera=format_camera_name(exif.get(ExifTags.Base.Make), exif.get(ExifTags.Base.Model)),
                orientation=exif.get(ExifTags.Base.Orientation, 1),
                is_min_white=has_lookup_table and is_descending(palette),
            )
        ]
