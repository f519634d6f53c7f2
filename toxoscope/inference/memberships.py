"""Running the FCGAN on crops, in batches."""

import numpy as np

from toxoscope.inference.crops import LazyCrops
from toxoscope.inference.workers import map_on_cores
from toxoscope.models.interfaces import Network

_BATCH_SIZE_MULTIPLE = 8  # oneDNN compiles and caches a kernel for every batch size
_MIN_PARALLEL_BATCH_COUNT = 5


def predict_memberships(
    classifier: Network, crops: np.ndarray | LazyCrops, batch_size: int | None = None
) -> np.ndarray:
    """Return the memberships, (n, center count), of `crops`, as `Network.predict` takes them, in batches."""
    batch_size = batch_size or classifier.batch_size

    def predict_batch(start: int) -> np.ndarray:
        padded = batch = np.ascontiguousarray(crops[start : start + batch_size], np.float32)
        if padding_count := -len(batch) % _BATCH_SIZE_MULTIPLE if len(batch) else _BATCH_SIZE_MULTIPLE:
            padded = np.concatenate([batch, np.ones((padding_count, *batch.shape[1:]), np.float32)])
        return classifier.predict(padded)[0][: len(batch)]

    starts = range(0, max(len(crops), 1), batch_size)  # without crops, one batch of padding gives the shape
    return np.concatenate(map_on_cores(predict_batch, starts, classifier, _MIN_PARALLEL_BATCH_COUNT))
