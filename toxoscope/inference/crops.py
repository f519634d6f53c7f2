"""Aligned crops around candidates: the input of the FCGAN."""

import cv2
import numpy as np

from toxoscope.core.objects import Candidates
from toxoscope.models.config import DEFAULT_CROP_SPEC, CropSpec


class LazyCrops:
    """Samples `image`, (height, width, channels), around each of `candidates`, with its major axis horizontal.

    The zoom is fixed for each candidate type, because size is evidence. Crops are extracted when they are indexed, so
    that a batch stays in the processor's cache.
    """

    def __init__(self, image: np.ndarray, candidates: Candidates, crop_spec: CropSpec) -> None:
        self._image = np.ascontiguousarray(image, np.float32)  # otherwise OpenCV copies it for every crop
        self._shape = height, width = crop_spec[:2]
        steps = np.exp(1j * candidates.angles) / np.where(candidates.is_cell_sized, crop_spec.cell_zoom, crop_spec.zoom)
        origins = (candidates.centers - 0.5) @ (1, 1j) - steps * complex(width - 1, height - 1) / 2
        columns = np.stack([steps, 1j * steps, origins], 1)
        self._matrices = np.stack([columns.real, columns.imag], 1)

    def __len__(self) -> int:
        return len(self._matrices)

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        """Return the crops in `rows`, (n, crop height, crop width, channels)."""
        matrices = self._matrices[rows]
        crops = np.empty((len(matrices), *self._shape, self._image.shape[2]), np.float32)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for crop, matrix in zip(crops, matrices, strict=True):
            cv2.warpAffine(self._image, matrix, self._shape[::-1], crop, flags, borderValue=(1,) * 3)
        return crops


def extract_crops(image: np.ndarray, candidates: Candidates, crop_spec: CropSpec = DEFAULT_CROP_SPEC) -> np.ndarray:
    """Return all of `LazyCrops` as one array."""
    return LazyCrops(image, candidates, crop_spec)[:]
