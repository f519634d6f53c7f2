"""Training the detector and the FCGAN together, on one stream of scenes."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from toxoscope.core.objects import ObjectClass
from toxoscope.models.bundle import DetectionModel
from toxoscope.models.layers import encode_images, get_device
from toxoscope.training.batches import SceneBatch
from toxoscope.training.detector_losses import compute_detector_losses
from toxoscope.training.fcgan import CYCLE_BATCH_SIZE, FcganSteps, augment_crops
from toxoscope.training.losses import OURS, WITHOUT_SOURCES
from toxoscope.training.proposals import propose_crops
from toxoscope.training.replay_buffer import ReplayBuffer

# For each scene of a batch: the crops that are buffered, and that are replayed in one step. The first of each pair is
# for the negatives from real fields, and the second for all other crops.
_CAPACITIES, _REPLAY_COUNTS = (2000, 3000), (7, 17)
_ADVERSARIAL_INTERVAL = 4  # steps; the translation needs fewer updates than the classification


def iterate_joint_losses(
    model: DetectionModel, batches: Iterator[SceneBatch], sources: np.ndarray, rng: np.random.Generator
) -> Iterator[dict[str, Tensor]]:
    """Yield the weighted losses of `model` for each of `batches`.

    The detector's false peaks are the FCGAN's hard negatives. All crops pass through replay buffers, which mix
    the scenes and keep a negative after the detector has stopped proposing it.

    Args:
        sources: Crops of the FCGAN's source domain, (n, height, width, 3).
    """
    device, crop_spec = get_device(model), model.config.crop_spec
    fcgan_steps, encoded_sources = FcganSteps(OURS, model.classifier, model.adversaries), encode_images(sources, device)
    buffers: list[ReplayBuffer] = []
    for step, batch in enumerate(batch.to_device(device) for batch in batches):
        scene_count = len(batch.images)
        buffers = buffers or [
            ReplayBuffer(capacity * scene_count, (3, *crop_spec[:2]), len(ObjectClass), device)
            for capacity in _CAPACITIES
        ]
        losses, output = compute_detector_losses(model.detector, batch)
        proposals, crops = propose_crops(model.detector, batch, output, crop_spec)
        mask = proposals.allowed_class_mask
        is_real_negative = ~batch.is_complete[proposals.image_indices] & ~mask[:, ObjectClass.PARASITE]
        samples = {}
        for buffer, is_added, replay_count in zip(
            buffers, (is_real_negative, ~is_real_negative & ~mask.all(1)), _REPLAY_COUNTS, strict=True
        ):
            buffer.add_crops(crops[is_added], mask[is_added])
            if buffer.added_count:
                samples[buffer] = buffer.sample_crops(replay_count * scene_count)
        row_groups, crop_groups, masks = zip(*samples.values(), strict=True)
        crops, mask = augment_crops(rng, torch.cat(crop_groups)), torch.cat(masks)

        order = torch.randperm(len(crops), device=device)  # the first crops also pass through the cycle
        bananas = augment_crops(rng, encoded_sources[rng.integers(len(sources), size=CYCLE_BATCH_SIZE)])
        fcgan_steps.method = WITHOUT_SOURCES if step % _ADVERSARIAL_INTERVAL else OURS
        fcgan_losses, features = fcgan_steps(crops[order], mask[order], bananas)
        memberships = model.classifier.compute_memberships(features)[order.argsort()].float()
        error_groups = (memberships * ~mask).sum(1).split(list(map(len, row_groups)))
        for buffer, rows, errors in zip(samples, row_groups, error_groups, strict=True):
            buffer.update_priorities(rows, errors)
        yield losses | fcgan_losses
