"""The logistic regression that turns the networks' outputs into a probability."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, field


def compute_logit(probabilities: np.ndarray) -> np.ndarray:
    """Return the log odds of `probabilities`, which are first clipped to [1e-4, 1 - 1e-4]."""
    probabilities = probabilities.clip(1e-4, 1 - 1e-4)
    return np.log(probabilities / (1 - probabilities))


def compute_sigmoid(logits: np.ndarray) -> np.ndarray:
    """Return the probabilities whose log odds are `logits`, as float32."""
    return (1 / (1 + np.exp(-logits.clip(min=-80)))).astype(np.float32)


class ScoreCalibration(Struct, frozen=True, forbid_unknown_fields=True):
    """Coefficients on the log odds of an FCGAN membership and of the detector's confidence.

    `neighbor_weight`, `clutter_weight` and `field_weight` multiply the values of `compute_neighbor_evidence`, in
    post-processing. Parasites beyond `max_neighbor_count` add no evidence. Each `name` is the key in a model file.
    """

    membership_weight: float = field(default=1.0, name="membership")
    confidence_weight: float = field(default=1.0, name="confidence")
    bias: float = 0.0
    neighbor_weight: float = field(default=0.0, name="company")
    clutter_weight: float = 0.0
    field_weight: float = 0.0
    max_neighbor_count: Annotated[int, Meta(ge=0, le=1000)] = 1000

    @property
    def evidence_weights(self) -> tuple[float, float, float]:
        return self.neighbor_weight, self.clutter_weight, self.field_weight

    def limit_evidence(self, evidence: np.ndarray) -> np.ndarray:
        """Apply `max_neighbor_count` to `evidence`, (n, 3), from `compute_neighbor_evidence`."""
        return np.minimum(evidence, (np.log1p(self.max_neighbor_count), np.inf, np.inf))

    def weigh_evidence(self, evidence: np.ndarray) -> np.ndarray:
        """Return the log odds, (n,), that `evidence` adds."""
        return self.limit_evidence(evidence) @ self.evidence_weights

    def predict_probabilities(self, memberships: np.ndarray, confidences: np.ndarray) -> np.ndarray:
        """Combine `memberships` and `confidences`, both (n,) from 0 to 1, into float32 probabilities."""
        log_odds = (
            self.membership_weight * compute_logit(memberships)
            + self.confidence_weight * compute_logit(confidences)
            + self.bias
        )
        return compute_sigmoid(log_odds)
