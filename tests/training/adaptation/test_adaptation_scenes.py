import numpy as np
import pytest

from toxoscope.core.objects import Annotations
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.models.config import PX_PER_UM
from toxoscope.models.serialization import load_model
from toxoscope.synthesis.sample import SAMPLE_UM_PER_PX, render_sample
from toxoscope.training.adaptation.appearance import LabAppearance
from toxoscope.training.adaptation.lab_fields import LabField, mine_field
from toxoscope.training.adaptation.scenes import AdaptationScenes
from toxoscope.training.real_fields import BACKGROUND_LEVEL


@pytest.mark.parametrize("is_control", [False, True])
def test_errors_cost_more_only_on_controls_whose_labels_are_certain(is_control):
    image = NormalizedImage.from_pixels(render_sample(0, parasites=False)[0])
    image = image.resample_region(SAMPLE_UM_PER_PX * PX_PER_UM)
    pixels = (image * BACKGROUND_LEVEL).clip(0, 255).astype(np.uint8)
    mined = mine_field(
        LabField("field", pixels, False, is_control, Annotations.from_arrays()), load_model().primary.eval()
    )
    rng = np.random.default_rng(0)
    scenes = AdaptationScenes(rng, LabAppearance.measure_images([image]), 4, is_grayscale=False)
    assert [min(scene.error_costs) > 1 for scene in scenes.sample_batch(rng, [mined])] == [
        False,
        is_control,
        is_control,
    ]
