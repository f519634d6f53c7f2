"""The scenes that a model is fine-tuned and checked on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from toxoscope.core.objects import Annotations, ObjectClass
from toxoscope.models.config import PX_PER_UM
from toxoscope.synthesis.canvas import Canvas, apply_blur, sample_log_uniform
from toxoscope.synthesis.optics import Optics, perturb_stain, simulate_optics
from toxoscope.synthesis.palette import Palette
from toxoscope.synthesis.scenes import Scene, ignore_invisible_parasites, render_scene
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_clump
from toxoscope.training.adaptation.appearance import AppearanceTransform, BandStatistics, LabAppearance
from toxoscope.training.adaptation.lab_fields import MinedField

SIDE = 160
_OPTICS_PROBABILITIES = {False: (0.88, 0.04, 0.04, 0.04), True: (0.25, 0.2, 0.4, 0.15)}  # by whether the lab is gray
_PARASITE_PROBABILITY = 0.8
_LAB_PALETTE_FRACTION = 0.4
_SIMILAR_FRACTION = 0.25
_LENS_BLUR_PX, _LENS_BLUR_RANGE_PX = 0.8, (0.5, 1.7)
_MIN_CONTRAST_TO_NOISE = 3  # A fainter parasite would teach the model to detect noise.
_MINED_LOCATION_PROBABILITY = 0.85
_CONTROL_MISS_COST, _CONTROL_FALSE_POSITIVE_COST = 2.5, 4.0
_CONTROL_ZOOM_RANGE, _MAX_CONTROL_STRETCH = (0.82, 1.1), 1.5


class _Template(NamedTuple):
    """A rendered scene, its palette, the sign of its optical density, and the transform to the lab's appearance."""

    scene: Scene
    palette: Palette
    polarity: int
    transform: AppearanceTransform


class AdaptationScenes:
    """Renders `count` scenes once, and derives unprocessed scenes of SIDE pixels from them.

    The scenes that most resemble `appearance`, as they are or as negatives, are the templates of the lab's look.

    Attributes:
        general: The scenes that are not stained with the lab's colors.
    """

    def __init__(self, rng: np.random.Generator, appearance: LabAppearance, count: int, *, is_grayscale: bool) -> None:
        self._appearance, self._is_grayscale = appearance, is_grayscale
        self._min_contrast = _MIN_CONTRAST_TO_NOISE * float(appearance.noise_patches.std())
        self.general: list[Scene] = []
        templates = []
        for index in range(count):
            optics = list(Optics)[rng.choice(len(Optics), p=_OPTICS_PROBABILITIES[is_grayscale])]
            px_per_um, parasites = PX_PER_UM * sample_log_uniform(rng, 0.8, 1.3), rng.random() < _PARASITE_PROBABILITY
            has_lab_colors = (
                optics is Optics.STAINED and not is_grayscale and index < int(_LAB_PALETTE_FRACTION * count)
            )
            sample_palette = Palette.sample_romanowsky if optics is Optics.STAINED else Palette.sample_unstained
            palette = appearance.sample_palette(rng) if has_lab_colors else sample_palette(rng)
            scene = render_scene(rng, SIDE, px_per_um, parasites=parasites, optics=optics, palette=palette)
            if not has_lab_colors:
                self.general.append(scene)
            statistics = BandStatistics.measure_images([self._apply_lens(scene.image, 1, _LENS_BLUR_PX)])
            for polarity in (1,) if optics is Optics.STAINED else (1, -1):
                signed = replace(statistics, third_moment=polarity * statistics.third_moment)
                transform = appearance.fit_transform(signed)
                templates.append(_Template(scene, palette, polarity, transform))
        templates.sort(key=lambda template: template.transform.cost)
        self.templates = templates[: max(round(_SIMILAR_FRACTION * count), 1)]

    def _apply_lens(self, image: np.ndarray, polarity: int, sigma_px: float) -> np.ndarray:
        image = apply_blur(image.mean(2, keepdims=True).repeat(3, 2) if self._is_grayscale else image, sigma_px)
        return image if polarity > 0 else 1 / image.clip(0.3)

    def _transfer_appearance(self, rng: np.random.Generator, image: np.ndarray, template: _Template) -> np.ndarray:
        image = self._apply_lens(image, template.polarity, sample_log_uniform(rng, *_LENS_BLUR_RANGE_PX))
        return template.transform.transform_image(image, rng.uniform(0.6, 1.2))

    def sample_general_scene(self, rng: np.random.Generator, index: int) -> Scene:
        """Return the general scene at `index` through a random camera."""
        scene = self.general[index].rotate_clockwise(int(rng.integers(4)))
        return scene.apply_camera(rng, gray_probability=float(self._is_grayscale))

    def sample_styled_scene(self, rng: np.random.Generator, index: int) -> Scene:
        """Return the template at `index` in the lab's appearance."""
        template = self.templates[index]
        scene = template.scene.rotate_clockwise(int(rng.integers(4)))
        image = self._transfer_appearance(rng, perturb_stain(rng, scene.image, 0.6), template)
        scene = ignore_invisible_parasites(replace(scene, image=image), self._min_contrast)
        return replace(scene, image=image + self._appearance.sample_noise(rng, SIDE))

    def sample_lab_scene(self, rng: np.random.Generator, mined: MinedField, *, parasites: bool) -> Scene:
        """Return a region of `mined`, usually at one of its locations, with rendered parasites if `parasites`."""
        center = None
        if len(mined.locations) and rng.random() < _MINED_LOCATION_PROBABILITY:
            center = rng.choice(mined.locations, p=mined.weights / mined.weights.sum()) + rng.normal(0, SIDE / 8, 2)
        canvas = Canvas(rng, SIDE, PX_PER_UM * sample_log_uniform(rng, 0.85, 1.18))
        zoom = stretch = 1.0
        if mined.is_control and not len(mined.real_field.annotations):  # A few hard negatives stand for many shapes.
            zoom = sample_log_uniform(rng, *_CONTROL_ZOOM_RANGE)
            stretch = rng.uniform(1, _MAX_CONTROL_STRETCH) if rng.random() < 0.5 else 1
        image, labels = mined.real_field.sample_region(rng, SIDE, zoom * canvas.px_per_um, stretch, center)
        template = self.templates[rng.integers(len(self.templates))]
        optics = template.scene.optics
        spikes = Scene(np.ones_like(image), canvas.px_per_um, canvas.truth, canvas.cytoplasm, optics, False)
        if parasites:
            canvas.occupied |= np.abs(np.log(apply_blur(image.mean(2), 2).clip(0.05))) > rng.uniform(0.12, 0.3)
            parameters = TachyzoiteParameters.sample_strain(rng, template.palette)
            for _ in range(rng.integers(1, 5)):
                draw_clump(canvas, parameters, int(rng.choice([1, 1, 1, 2])))
            layer = simulate_optics(rng, canvas.density, optics, canvas.px_per_um)
            layer = self._transfer_appearance(rng, layer, template)
            spikes = ignore_invisible_parasites(replace(spikes, image=layer, truth=canvas.truth), self._min_contrast)
            image = image * layer + (1 - layer) * self._appearance.sample_noise(rng, SIDE)  # restores the noise
        truth = Annotations.concatenate([labels.filter_by_class(ObjectClass.PARASITE), spikes.truth])
        ignored = Annotations.concatenate([labels.filter_by_class(ObjectClass.OTHER), spikes.ignored])
        costs = (_CONTROL_MISS_COST, _CONTROL_FALSE_POSITIVE_COST) if mined.is_control else spikes.error_costs
        return replace(spikes, image=perturb_stain(rng, image, 0.3), truth=truth, ignored=ignored, error_costs=costs)

    def sample_batch(self, rng: np.random.Generator, fields: Sequence[MinedField]) -> list[Scene]:
        """Return one styled scene and two of `fields`, or without them three styled ones."""
        indices = rng.integers(len(self.templates), size=1 if fields else 3).tolist()
        scenes = [self.sample_styled_scene(rng, index) for index in indices]
        if fields:
            weights = np.array([mined.weights.sum() + 0.5 for mined in fields])
            for index in rng.choice(len(fields), 2, p=weights / weights.sum()).tolist():
                scenes.append(self.sample_lab_scene(rng, fields[index], parasites=rng.random() < 0.65))
        return scenes
