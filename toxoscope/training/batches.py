"""Batches of scenes as tensors, and the DataLoader that renders them in worker processes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from toxoscope.core.objects import Annotations
from toxoscope.models.heatmaps import STRIDE
from toxoscope.synthesis.scenes import Scene


class SceneBatch(NamedTuple):
    """Square scenes of one size, with one row in the last six tensors for each of their m annotated objects."""

    images: Tensor  # (n, side, side, 3) float16, normalized and preprocessed
    cytoplasm: Tensor  # (n, side / STRIDE, side / STRIDE) float16
    is_complete: Tensor  # (n,) bool: False if only the parasites are annotated
    error_costs: Tensor  # (n, 2): of a missed parasite and of a false one
    image_indices: Tensor
    centers: Tensor
    rays: Tensor
    covariances: Tensor
    class_ids: Tensor
    is_ignored: Tensor  # may or may not be a parasite

    def to_device(self, device: torch.device) -> SceneBatch:
        return SceneBatch(*(tensor.to(device, non_blocking=True) for tensor in self))


def collate_scenes(scenes: Sequence[Scene]) -> SceneBatch:
    """Stack `scenes`, whose images must be square and of one size."""
    groups = [group for scene in scenes for group in (scene.truth, scene.ignored)]
    objects = Annotations.concatenate(groups)
    group_indices = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    arrays = (
        np.array([scene.image for scene in scenes], np.float16),
        np.array([scene.cytoplasm[::STRIDE, ::STRIDE] for scene in scenes], np.float16),
        np.array([scene.is_complete for scene in scenes]),
        np.array([scene.error_costs for scene in scenes], np.float32),
        group_indices // 2,
        objects.centers.astype(np.float32),
        objects.rays.astype(np.float32),
        objects.covariances.astype(np.float32),
        objects.class_ids.astype(np.int64),
        group_indices % 2 == 1,
    )
    return SceneBatch(*map(torch.from_numpy, arrays))


class _GeneratedDataset[T](IterableDataset[T]):
    def __init__(self, generate: Callable[[np.random.Generator], T], seed: int) -> None:
        self._generate, self._seed = generate, seed

    def __iter__(self) -> Iterator[T]:
        if worker := get_worker_info():
            cv2.setNumThreads(0)  # the workers already occupy every core
        return map(self._generate, repeat(np.random.default_rng([self._seed, worker.id if worker else 0])))


def iterate_batches[T, B](
    generate: Callable[[np.random.Generator], T],
    collate: Callable[[list[T]], B],
    batch_size: int,
    worker_count: int,
    rng: np.random.Generator,
) -> Iterator[B]:
    """Yield `collate` of `batch_size` results of `generate`, without end.

    With `worker_count` above 0 they are generated in that many processes, so both functions must be picklable.
    """
    dataset = _GeneratedDataset(generate, int(rng.integers(1 << 63)))
    options: dict[str, Any] = {"prefetch_factor": 3, "pin_memory": torch.cuda.is_initialized()} if worker_count else {}
    return iter(DataLoader(dataset, batch_size, num_workers=worker_count, collate_fn=collate, **options))
