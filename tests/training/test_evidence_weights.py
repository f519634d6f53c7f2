import numpy as np
import pytest

from toxoscope.models.calibration import compute_sigmoid
from toxoscope.training.calibration import fit_evidence_weights


@pytest.mark.parametrize("true_weights", [(0, 0, 0), (0.6, -0.4, 0.7), (1.2, 0, 0)])
def test_the_fit_recovers_the_weights(true_weights):
    rng = np.random.default_rng(0)
    log_odds, evidence = rng.normal(-1, 2, 20_000), np.log1p(rng.poisson(2, (20_000, 3)))
    labels = rng.random(20_000) < compute_sigmoid(log_odds + evidence @ true_weights)
    fitted_weights = fit_evidence_weights(log_odds, evidence, labels, np.ones(20_000))
    assert fitted_weights == pytest.approx(true_weights, abs=0.08)
