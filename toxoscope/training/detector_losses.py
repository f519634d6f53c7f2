"""The detector's targets and losses."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from toxoscope.core.objects import CANDIDATE_TYPE_IDS, CandidateType
from toxoscope.models.detector import CandidateDetector
from toxoscope.models.heatmaps import CHANNEL_COUNT, CYTOPLASM_CHANNEL, STRIDE, TYPICAL_RAY
from toxoscope.models.layers import encode_transmittance
from toxoscope.training.batches import SceneBatch

_CHANNEL_WEIGHTS = (1, 0.5, 0.25, 0.025)
_PEAK_SCALE = 0.54  # the standard deviation of a peak, relative to that of its object
_PEAK_RADIUS = 16  # in heatmap cells
_MIN_OBJECT_TARGET = 0.05  # a cell with a lower target is background
_QUERY_JITTER = 0.22  # relative to the object's radius


class DetectorOutput(NamedTuple):
    """What one forward pass leaves for choosing the classifiers' crops."""

    heatmaps: Tensor  # (n, CHANNEL_COUNT, height, width), predicted
    features: list[Tensor]
    targets: Tensor  # (n, CHANNEL_COUNT + 1, height, width); the last channel holds the ignored objects
    centers: Tensor  # (m, 2), predicted for each annotated object
    log_rays: Tensor  # (m, RAY_COUNT)


def render_targets(batch: SceneBatch, channels: Tensor) -> Tensor:
    """Draw a Gaussian in the shape of each object of `batch` on its one of `channels`, (m,), keeping the maximum."""
    count, side, _ = batch.cytoplasm.shape
    device = channels.device
    centers = batch.centers / STRIDE
    cells = centers.long()[..., None] + torch.arange(-_PEAK_RADIUS, _PEAK_RADIUS + 1, device=device)
    offsets = cells + 0.5 - centers[..., None]
    covariances = batch.covariances * (_PEAK_SCALE / STRIDE) ** 2 + 0.35 * torch.eye(2, device=device)
    xx, xy, _, yy = covariances.flatten(1).T[..., None, None]
    dx, dy, x, y = offsets[:, 0, None], offsets[:, 1, :, None], cells[:, 0, None], cells[:, 1, :, None]
    values = (-0.5 * (yy * dx**2 - 2 * xy * dx * dy + xx * dy**2) / (xx * yy - xy**2)).exp()
    values = values * ((x >= 0) & (x < side) & (y >= 0) & (y < side))
    planes = (batch.image_indices * (CHANNEL_COUNT + 1) + channels)[:, None, None]
    indices = (planes * side + y.clamp(0, side - 1)) * side + x.clamp(0, side - 1)
    targets = torch.zeros(count, CHANNEL_COUNT + 1, side, side, device=device)
    targets.view(-1).scatter_reduce_(0, indices.flatten(), values.flatten(), "amax")
    targets[:, CYTOPLASM_CHANNEL] = batch.cytoplasm
    return targets


def is_inside(batch: SceneBatch) -> Tensor:
    """Return which objects of `batch` have their center inside their image."""
    return ((batch.centers >= 0) & (batch.centers < batch.images.shape[1])).all(1)


def _weigh_parasite_errors(batch: SceneBatch, targets: Tensor) -> Tensor:
    """Return the weight of each cell of the parasite heatmap, (n, height, width): 0 near an ignored object."""
    miss_costs, false_positive_costs = batch.error_costs.T[..., None, None]
    costs = torch.where(targets[:, CandidateType.PARASITE_SIZED] < _MIN_OBJECT_TARGET, false_positive_costs, miss_costs)
    return costs * (targets[:, CHANNEL_COUNT] < 0.002)


def run_detector(detector: CandidateDetector, batch: SceneBatch) -> tuple[Tensor, list[Tensor]]:
    """Return the heatmap logits and the feature maps of the images of `batch`."""
    return detector(encode_transmittance(batch.images.permute(0, 3, 1, 2).float()))


def reduce_heatmap_errors(errors: Tensor) -> Tensor:
    """Return the weighted loss for `errors`, (n, CHANNEL_COUNT, height, width)."""
    return 100 * (errors.mean((0, 2, 3)) * errors.new_tensor(_CHANNEL_WEIGHTS)).sum()


def compute_detector_losses(detector: CandidateDetector, batch: SceneBatch) -> tuple[dict[str, Tensor], DetectorOutput]:
    """Return the weighted heatmap and outline losses of `detector` on `batch`, which must be on its device."""
    logits, features = run_detector(detector, batch)
    type_ids = batch.class_ids.new_tensor(CANDIDATE_TYPE_IDS)[batch.class_ids]
    targets = render_targets(batch, torch.where(batch.is_ignored, CHANNEL_COUNT, type_ids))
    heatmaps, expected = logits.sigmoid(), targets[:, :CHANNEL_COUNT]
    weights = batch.is_complete[:, None, None, None].expand_as(logits).float()
    weights[:, CandidateType.PARASITE_SIZED] = _weigh_parasite_errors(batch, targets)
    focal_weights = (heatmaps - expected).abs() + 0.02  # the empty background is easy, and must not dominate
    errors = functional.binary_cross_entropy_with_logits(logits, expected, reduction="none") * focal_weights * weights

    # A predicted peak lies slightly off center, so outlines are queried there too.
    radii = batch.rays.mean(1)
    queries = batch.centers + _QUERY_JITTER * radii[:, None] * torch.randn_like(batch.centers)
    x, y = (queries / STRIDE).long().clamp(0, logits.shape[2] - 1).T
    centers, log_rays = detector.predict_outlines(features, torch.stack([batch.image_indices, type_ids, y, x], 1))
    center_errors = (centers - batch.centers).abs().mean(1) / (radii + 2)
    ray_errors = (log_rays - (batch.rays / TYPICAL_RAY).log()).abs().mean(1)
    is_scored = is_inside(batch) & ~batch.is_ignored
    outline_loss = ((center_errors + ray_errors) * is_scored).sum() / is_scored.sum().clamp_min(1)
    output = DetectorOutput(heatmaps.detach(), features, targets, centers.detach(), log_rays.detach())
    return {"heatmaps": reduce_heatmap_errors(errors), "outlines": outline_loss}, output
