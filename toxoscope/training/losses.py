"""The FCGAN's losses: equations 2, 3, 7 and 8 of Li et al. 2020 in least-squares form, and the anchor loss."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

from toxoscope.models import fuzzy
from toxoscope.models.fcgan import Adversaries, Classifier


@dataclass(frozen=True)
class Method:
    weights: Mapping[str, float]  # by loss name; a loss without a weight is not computed
    # Whose membership is the target of a real crop for G's discriminator. With None, the targets are constant.
    real_label: Literal["parasite", "host"] | None = "parasite"


OURS = Method({"anchor": 1.0, "fuzzy": 0.1, "cycle": 0.3, "generators": 0.5, "discriminators": 0.3})
WITHOUT_SOURCES = Method({"anchor": 1.0, "fuzzy": 0.1})


def _compute_squared_error(outputs: Tensor, labels: Tensor | float) -> Tensor:
    return (outputs.float().flatten(1) - labels).square().mean()


def _run_frozen(discriminator: nn.Module, images: Tensor) -> Tensor:
    """Run `discriminator` on `images` with gradients for the images only, not for its own weights."""
    return functional_call(
        discriminator, {name: value.detach() for name, value in discriminator.named_parameters()}, images
    )


def _compute_anchor_loss(memberships: Tensor, allowed_class_mask: Tensor, is_parasite_center: Tensor) -> Tensor:
    """The negative log of the allowed memberships, with most weight on the distinction of parasite from the rest."""
    may_be_parasite, may_be_other = (
        (allowed_class_mask & side).any(1, keepdim=True) for side in (is_parasite_center, ~is_parasite_center)
    )
    same_side = torch.where(is_parasite_center, may_be_parasite, may_be_other)
    return -(0.3 * (memberships * allowed_class_mask).sum(1).log() + (memberships * same_side).sum(1).log()).mean()


def compute_fcgan_losses(
    method: Method,
    classifier: Classifier,
    adversaries: Adversaries,
    crops: Tensor,
    allowed_class_mask: Tensor,
    sources: Tensor,
) -> tuple[dict[str, Tensor], Tensor]:
    """Return the weighted losses by name, and the detached features of the encoded `crops`.

    Args:
        allowed_class_mask: (n, center count) bool. One class for a rendered or annotated crop, all but the parasites
            for a crop from a parasite-free slide, and all if nothing is known.
        sources: Encoded crops of the source domain. As many of the first `crops` pass through the cycle.
    """
    translated = classifier.translator(crops)
    with torch.set_grad_enabled("fuzzy" in method.weights):
        features = classifier.embed(translated)
    memberships, centers = classifier.compute_memberships(features), classifier.centers
    losses = {
        "anchor": _compute_anchor_loss(memberships, allowed_class_mask, classifier.is_parasite_center),
        "fuzzy": fuzzy.compute_objective(
            features, centers, fuzzy.compute_memberships(features.detach(), centers, allowed_class_mask)
        ),
    }
    if "generators" in method.weights:
        # Only a parasite has a counterpart among the bananas, so its membership takes the place of the label "real".
        parasite = memberships[: len(sources), classifier.is_parasite_center].sum(1, keepdim=True).detach()
        label = parasite if method.real_label else torch.ones_like(parasite)
        targets, fake_sources = crops[: len(sources)], translated[: len(sources)]
        source_discriminator, target_discriminator = adversaries.source_discriminator, adversaries.target_discriminator
        losses["generators"] = _compute_squared_error(_run_frozen(source_discriminator, fake_sources), label)
        losses["discriminators"] = _compute_squared_error(source_discriminator(sources), 1) + _compute_squared_error(
            source_discriminator(fake_sources.detach()), 0
        )
        if "cycle" in method.weights:
            fake_targets = adversaries.generator(sources)
            reconstructions = adversaries.generator(fake_sources), classifier.translator(fake_targets)
            losses["cycle"] = functional.l1_loss(reconstructions[0], targets) + functional.l1_loss(
                reconstructions[1], sources
            )
            losses["generators"] += _compute_squared_error(_run_frozen(target_discriminator, fake_targets), 1)
            losses["discriminators"] += _compute_squared_error(
                target_discriminator(targets), 1 - label if method.real_label == "host" else label
            )
            losses["discriminators"] += _compute_squared_error(target_discriminator(fake_targets.detach()), 0)
    return {name: weight * losses[name] for name, weight in method.weights.items()}, features.detach()
