"""Distillation losses, which keep the outputs of a fine-tuned model near those of its starting model."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from toxoscope.core.objects import ObjectClass
from toxoscope.models.bundle import DetectionModel
from toxoscope.models.layers import get_device
from toxoscope.training.batches import SceneBatch
from toxoscope.training.detector_losses import compute_detector_losses, reduce_heatmap_errors, run_detector
from toxoscope.training.fcgan import augment_crops
from toxoscope.training.proposals import propose_crops
from toxoscope.training.replay_buffer import ReplayBuffer

_CAPACITY, _REPLAY_COUNT = 3000, 24  # crops
_HEATMAP_WEIGHT, _MEMBERSHIP_WEIGHT = 0.25, 2.0


def iterate_distillation_losses(
    student: DetectionModel, teacher: DetectionModel, batches: Iterator[SceneBatch], rng: np.random.Generator
) -> Iterator[dict[str, Tensor]]:
    """Yield the weighted cross-entropies of the outputs of `student` against those of `teacher`, for each of `batches`.

    The annotations only select the crops. As labels they would also move the scores of ambiguous objects, and a real
    parasite that `teacher` barely finds is one of those.
    """
    device, crop_spec = get_device(student), student.config.crop_spec
    buffer = ReplayBuffer(_CAPACITY, (3, *crop_spec[:2]), len(ObjectClass), device)
    for batch in (batch.to_device(device) for batch in batches):
        with torch.no_grad():
            _, output = compute_detector_losses(teacher.detector, batch)
            proposals, crops = propose_crops(teacher.detector, batch, output, crop_spec)
            buffer.add_crops(crops, proposals.allowed_class_mask)
            rows, crops, _ = buffer.sample_crops(_REPLAY_COUNT)
            crops = augment_crops(rng, crops)
            expected = teacher.classifier(crops).float()
        logits, _ = run_detector(student.detector, batch)
        errors = functional.binary_cross_entropy_with_logits(logits.float(), output.heatmaps.float(), reduction="none")
        memberships = student.classifier(crops).float()
        buffer.update_priorities(rows, (memberships.detach() - expected).abs().sum(1))
        yield {
            "distilled heatmaps": _HEATMAP_WEIGHT * reduce_heatmap_errors(errors),
            "distilled memberships": -_MEMBERSHIP_WEIGHT * (expected * memberships.log()).sum(1).mean(),
        }
