"""Sharing the work of one field among the cores."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from toxoscope.inference.devices import WORKER_COUNT
from toxoscope.models.interfaces import Network

_semaphore = threading.Semaphore(WORKER_COUNT)  # shared by all fields, which bounds the inference requests


def map_on_cores[T, R](function: Callable[[T], R], items: Sequence[T], network: Network, min_count: int) -> list[R]:
    """Apply `function`, which runs `network`, to `items`: concurrently if one call of `network` uses only one core.

    Args:
        min_count: Fewer items run in the calling thread, because each further thread compiles `network` once.
    """

    def run_item(item: T) -> R:
        with _semaphore:
            return function(item)

    if not network.is_single_threaded or len(items) < min_count:
        return list(map(run_item, items))
    with ThreadPoolExecutor(WORKER_COUNT) as pool:
        return list(pool.map(run_item, items))
