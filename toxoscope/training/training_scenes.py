"""The distribution of scenes that a detection model is trained and calibrated on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from toxoscope.core.quality import Modality
from toxoscope.imaging.contrast import normalize_local_contrast
from toxoscope.synthesis.canvas import interpolate_linearly, sample_log_uniform
from toxoscope.synthesis.optics import Optics, add_color_fringes
from toxoscope.synthesis.scenes import Scene
from toxoscope.training.real_fields import FieldSampler, RealField
from toxoscope.training.real_scenes import compose_scene
from toxoscope.training.scene_dataset import SIDE, SceneDataset

_REAL_FRACTION, _SPIKED_FRACTION = 0.5, 0.45
# Colored dirt or fringes can make an unstained field count as colored, and a gray camera makes a stained one gray.
_UNSTAINED_FRACTIONS = {False: 0.15, True: 0.5}
_FRINGE_FRACTION = 0.7  # of the unstained scenes with color
_UNSTAINED_OPTICS_FRACTIONS = (0.34, 0.38, 0.28)
_GRAY_FRACTION = 0.45


class TrainingScenes:
    """Rendered scenes, and regions of real `fields` with and without rendered parasites, through one camera model.

    Args:
        grayscale: Whether the scenes stand for fields without color, and are preprocessed as those are.
        reuse: How often a rendered scene is photographed, on average. Rendering costs more than the camera.
    """

    def __init__(self, fields: Sequence[RealField], *, grayscale: bool, reuse: int = 5) -> None:
        self._grayscale, self._unstained_fraction = grayscale, _UNSTAINED_FRACTIONS[grayscale]
        optics = (
            1 - self._unstained_fraction,
            *(self._unstained_fraction * part for part in _UNSTAINED_OPTICS_FRACTIONS),
        )
        self._rendered = SceneDataset(optics, reuse, 80)
        groups = ([field for field in fields if (field.modality is Modality.UNSTAINED) == flag] for flag in (0, 1))
        self._samplers = [FieldSampler(group) if group else None for group in groups]

    def __call__(self, rng: np.random.Generator) -> Scene:
        sampler = self._samplers[rng.random() < self._unstained_fraction]
        if sampler and rng.random() < _REAL_FRACTION:
            scene = compose_scene(rng, sampler.sample_field(rng), SIDE, parasites=rng.random() < _SPIKED_FRACTION)
            blur_sigma_um = sample_log_uniform(rng, 0.07, interpolate_linearly(0.2, 0.45, scene.variability))
        else:
            scene, blur_sigma_um = self._rendered.sample_scene(rng), None
        if not self._grayscale and scene.optics is not Optics.STAINED and rng.random() < _FRINGE_FRACTION:
            scene = replace(scene, image=add_color_fringes(rng, scene.image, scene.px_per_um))
        scene = scene.apply_camera(rng, blur_sigma_um, gray_probability=0)
        return replace(scene, image=normalize_local_contrast(scene.image)) if self._grayscale else scene


@dataclass(frozen=True)
class MixedScenes:
    """The scenes for networks that serve fields with and without color."""

    color: TrainingScenes
    gray: TrainingScenes

    def __call__(self, rng: np.random.Generator) -> Scene:
        return (self.gray if rng.random() < _GRAY_FRACTION else self.color)(rng)
