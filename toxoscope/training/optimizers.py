"""Muon for the wide layers and AdamW for the rest, which needs far fewer steps than AdamW alone."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler, OneCycleLR

from toxoscope.models.layers import mixed_precision

_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)  # Jordan et al. 2024
_MOMENTUM, _WEIGHT_DECAY = 0.95, 0.05
_MIN_MUON_WIDTH = 16


def orthogonalize_matrix(matrix: Tensor) -> Tensor:
    """Bring each singular value of `matrix` near 1, by five Newton–Schulz iterations."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalize_matrix(matrix.T).T
    matrix, (linear, cubic, quintic) = matrix / matrix.norm().clamp_min(1e-7), _NEWTON_SCHULZ_COEFFICIENTS
    with mixed_precision(matrix.device):
        for _ in range(5):
            gram = matrix @ matrix.T
            matrix = matrix.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Muon(Optimizer):
    """torch.optim.Muon always computes in bfloat16, which dominates each step on a CPU without those instructions."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            gradient = weight.grad.movedim(1, -1)
            rows = gradient.flatten(1)  # one for each output channel
            if "momentum_buffer" not in (state := self.state[weight]):
                state["momentum_buffer"] = torch.zeros_like(rows)
            update = orthogonalize_matrix(rows.lerp(state["momentum_buffer"].lerp_(rows, 1 - _MOMENTUM), _MOMENTUM))
            step_size = group["lr"] * 0.2 * math.sqrt(max(rows.shape))  # matches the RMS of an AdamW step
            weight.mul_(1 - group["lr"] * _WEIGHT_DECAY)
            weight.sub_(update.reshape(gradient.shape).movedim(-1, 1), alpha=step_size)


def create_optimizers(
    network: nn.Module, learning_rate: float | Mapping[nn.Module, float], step_count: int
) -> tuple[list[Optimizer], list[LRScheduler]]:
    """Return Muon and AdamW with a warm-up and cosine decay over `step_count` steps.

    A `learning_rate` for each module selects the solver of Li et al. 2020 instead: Adam at constant rates.
    """
    if isinstance(learning_rate, Mapping):
        groups = [{"params": list(module.parameters()), "lr": rate} for module, rate in learning_rate.items()]
        return [torch.optim.Adam(groups, betas=(0.5, 0.999), fused=True)], []
    weights = list(network.parameters())
    wide = [weight for weight in weights if weight.ndim > 1 and min(weight.shape[:2]) >= _MIN_MUON_WIDTH]
    narrow = [weight for weight in weights if weight not in set(wide)]
    optimizers = [
        Muon(wide, {"lr": learning_rate}),
        torch.optim.AdamW(narrow, learning_rate, betas=(0.9, 0.99), weight_decay=0, fused=True),
    ]
    warm_up_fraction = (0.02 * step_count + 2) / (step_count + 3)
    schedulers: list[LRScheduler] = [
        OneCycleLR(
            optimizer,
            learning_rate,
            step_count + 3,
            pct_start=warm_up_fraction,
            cycle_momentum=False,
            div_factor=10,
            final_div_factor=10,
        )
        for optimizer in optimizers
    ]
    return optimizers, schedulers
