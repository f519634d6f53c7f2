"""Online hard example mining: the crops that the FCGAN learns from, chosen by the detector's own output."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from toxoscope.core.geometry import RAY_DIRECTIONS
from toxoscope.core.objects import CandidateType, ObjectClass
from toxoscope.models.config import CropSpec
from toxoscope.models.detector import CandidateDetector
from toxoscope.models.layers import encode_transmittance
from toxoscope.training.batches import SceneBatch
from toxoscope.training.detector_losses import DetectorOutput, is_inside

# Crops for each scene of a batch. The counts are fixed, so that every step has the same tensor shapes.
_PARASITE_COUNT, _OTHER_OBJECT_COUNT, _FALSE_PEAK_COUNT, _FALSE_CELL_COUNT = 6, 2.5, 6, 0.5
_CLASS_WEIGHTS = (0, 0.3, 2.5, 1)  # offsets how often each ObjectClass occurs among the objects that are no parasites
_RAY_JITTER = 0.1  # of the log rays; it turns the crop of a bent cell, whose major axis is unstable, the most
_EXCLUSION_CELLS = 3  # a peak this close to the core of a true one is neither right nor wrong


class Proposals(NamedTuple):
    image_indices: Tensor
    centers: Tensor
    log_rays: Tensor
    is_cell_sized: Tensor
    allowed_class_mask: Tensor  # (k, len(ObjectClass)) bool; all True if the class is unknown


def _sample_rows(weights: Tensor, count: float) -> Tensor:
    return torch.multinomial(weights + 1e-12, max(round(count), 1), replacement=True)


def _propose_annotated(batch: SceneBatch, output: DetectorOutput) -> Proposals:
    """Sample annotated objects, so that neither a crowded scene nor a common class supplies most of them."""
    scene_count = len(batch.images)
    is_parasite, is_visible = batch.class_ids == ObjectClass.PARASITE, is_inside(batch)
    parasite_counts = batch.rays.new_ones(scene_count).index_add(0, batch.image_indices, is_parasite.float())
    parasite_weights = is_parasite * parasite_counts[batch.image_indices] ** -0.5
    other_weights = batch.rays.new_tensor(_CLASS_WEIGHTS)[batch.class_ids]
    rows = torch.cat(
        [
            _sample_rows(is_visible * parasite_weights, _PARASITE_COUNT * scene_count),
            _sample_rows(is_visible * other_weights, _OTHER_OBJECT_COUNT * scene_count),
        ]
    )
    class_ids = batch.class_ids[rows]
    mask = functional.one_hot(class_ids, len(ObjectClass)).bool() | (batch.is_ignored | ~is_visible)[rows, None]
    is_cell_sized = (class_ids == ObjectClass.RED_CELL) | (class_ids == ObjectClass.NUCLEATED_CELL)
    return Proposals(batch.image_indices[rows], output.centers[rows], output.log_rays[rows], is_cell_sized, mask)


def _propose_false_peaks(
    detector: CandidateDetector, batch: SceneBatch, output: DetectorOutput, type_id: CandidateType
) -> Proposals:
    """Sample peaks of the heatmap `type_id` that no annotation explains, mostly the confident ones."""
    is_cell_sized = type_id is CandidateType.CELL_SIZED
    heatmaps = output.heatmaps[:, type_id]
    targets = torch.maximum(output.targets[:, type_id], output.targets[:, -1])
    is_false = functional.max_pool2d(targets, 2 * _EXCLUSION_CELLS + 1, 1, _EXCLUSION_CELLS) < 0.3
    if is_cell_sized:
        is_false &= batch.is_complete[:, None, None]
    peaks = heatmaps * (is_false & (heatmaps == functional.max_pool2d(heatmaps, 5, 1, 2)))
    confidences, cells = peaks.flatten(1).topk(4 * _FALSE_PEAK_COUNT)  # bounds the share of any one scene
    count = (_FALSE_CELL_COUNT if is_cell_sized else _FALSE_PEAK_COUNT) * len(heatmaps)
    rows = torch.multinomial(confidences.flatten() ** 2 + 1e-12, max(round(count), 1))
    image_indices, cells = rows // cells.shape[1], cells.flatten()[rows]
    y, x = cells // heatmaps.shape[2], cells % heatmaps.shape[2]
    centers, log_rays = detector.predict_outlines(
        output.features, torch.stack([image_indices, 0 * x + type_id, y, x], 1)
    )
    class_ids = torch.arange(len(ObjectClass), device=rows.device)
    mask = class_ids == ObjectClass.OTHER if is_cell_sized else class_ids != ObjectClass.PARASITE
    mask = mask | (confidences.flatten()[rows, None] == 0)
    return Proposals(image_indices, centers, log_rays, torch.full_like(rows, is_cell_sized).bool(), mask)


@torch.no_grad()
def select_proposals(detector: CandidateDetector, batch: SceneBatch, output: DetectorOutput) -> Proposals:
    """Return annotated objects and false peaks of `batch`, outlined by `detector`, with what each can be."""
    parts = [_propose_annotated(batch, output)] if len(batch.centers) else []
    for type_id in (CandidateType.CELL_SIZED, CandidateType.PARASITE_SIZED):
        parts.append(_propose_false_peaks(detector, batch, output, type_id))
    proposals = Proposals(*map(torch.cat, zip(*parts, strict=True)))
    return proposals._replace(log_rays=proposals.log_rays + _RAY_JITTER * torch.randn_like(proposals.log_rays))


def sample_crops(images: Tensor, proposals: Proposals, crop_spec: CropSpec) -> Tensor:
    """Return the encoded crops that `extract_crops` would give, without leaving the device of `images`.

    Args:
        images: (n, side, side, 3), normalized.
    """
    device, margin = images.device, 2 * max(crop_spec[:2])
    # The images are stacked into one column, with enough background between them for a crop at any angle and zoom.
    column = functional.pad(images.float() - 1, (0, 0, 0, 0, 0, margin)).flatten(0, 1).permute(2, 0, 1)[None]
    directions = torch.view_as_complex(torch.from_numpy(RAY_DIRECTIONS).to(device))
    angles = ((4 * proposals.log_rays.clamp(-2.5, 2.5)).exp() * directions**2).sum(1).angle() / 2
    steps = torch.polar(1 / torch.where(proposals.is_cell_sized, crop_spec.cell_zoom, crop_spec.zoom), angles)
    y, x = (torch.arange(side, device=device) - (side - 1) / 2 for side in crop_spec[:2])
    centers_x, centers_y = proposals.centers.T
    centers = torch.complex(centers_x, centers_y + proposals.image_indices * (images.shape[1] + margin))
    points = torch.view_as_real(centers[:, None, None] + steps[:, None, None] * (x + 1j * y[:, None]))
    grid = 2 * points / points.new_tensor(column.shape[:1:-1]) - 1
    crops = functional.grid_sample(column, grid.flatten(0, 1)[None], align_corners=False)
    return encode_transmittance(crops[0].unflatten(1, (len(centers), crop_spec.height)).transpose(0, 1) + 1)


def propose_crops(
    detector: CandidateDetector, batch: SceneBatch, output: DetectorOutput, crop_spec: CropSpec
) -> tuple[Proposals, Tensor]:
    """Return the result of `select_proposals` and its encoded crops, without the CPU's mixed precision."""
    with torch.autocast("cpu", enabled=False):
        proposals = select_proposals(detector, batch, output)
        return proposals, sample_crops(batch.images, proposals, crop_spec)
