import numpy as np
import pytest

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, apply_blur
from toxoscope.synthesis.optics import Optics, simulate_optics
from toxoscope.synthesis.palette import Palette
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_free_tachyzoites
from toxoscope.training.adaptation.appearance import BandStatistics, LabAppearance
from toxoscope.training.adaptation.scenes import AdaptationScenes


@pytest.fixture
def image():
    """Sparse disks of random colors on a noiseless background."""
    rng, density = np.random.default_rng(0), np.zeros((256, 256, 3), np.float32)
    y, x = np.mgrid[:256, :256]
    for center_x, center_y in rng.uniform(0, 256, (25, 2)):
        density[np.hypot(x - center_x, y - center_y) < 7] += rng.uniform(0.1, 0.8, 3)
    return np.exp(-density)


def transfer_appearance(source, target):
    transform = LabAppearance.measure_images([target]).fit_transform(BandStatistics.measure_images([source]))
    return transform.transform_image(source), transform.cost


def test_equal_appearance_gives_the_identity(image):
    transformed, cost = transfer_appearance(image, image)
    assert transformed == pytest.approx(image, abs=0.03)
    assert cost < 0.01


@pytest.mark.parametrize(
    "change", [lambda image: image ** np.float32([1.3, 0.5, 1]), lambda image: apply_blur(image, 2)]
)
def test_transform_approaches_another_stain_or_blur(image, change):
    target = change(image)
    assert np.std(transfer_appearance(image, target)[0] - target) < 0.6 * np.std(image - target)


def test_sampled_noise_has_the_level_of_the_fields(image):
    rng = np.random.default_rng(0)
    appearance = LabAppearance.measure_images([image + rng.normal(0, 0.04, image.shape).astype(np.float32)])
    assert np.mean([appearance.sample_noise(rng, 100).std() for _ in range(10)]) == pytest.approx(0.04, rel=0.25)


def render_suspension(rng):
    canvas = Canvas(rng, 200, 4)
    draw_free_tachyzoites(canvas, TachyzoiteParameters.sample_strain(rng, Palette.sample_unstained(rng)), dense=False)
    return simulate_optics(rng, canvas.density, Optics.PHASE, canvas.px_per_um)


@pytest.mark.parametrize("seed", range(3))
def test_styled_parasites_are_bright_in_negative_phase_contrast_and_dark_in_positive(seed):
    rng = np.random.default_rng(seed)
    images = [render_suspension(rng) for _ in range(15)]

    def compute_bright_fraction(fields):
        scenes = AdaptationScenes(rng, LabAppearance.measure_images(fields), 60, is_grayscale=True)
        fractions = []
        for index in range(len(scenes.templates)):
            scene = scenes.sample_styled_scene(rng, index)
            if len(parasites := scene.truth.filter_by_class(ObjectClass.PARASITE)):
                x, y = parasites.centers.astype(int).clip(0, len(scene.image) - 1).T
                fractions.append(np.mean(scene.image[y, x] > 1))
        return np.mean(fractions)

    assert compute_bright_fraction(images) < 0.5 < compute_bright_fraction([1 / image for image in images])
