"""Random scenes with their ground truth."""

from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np

from toxoscope.core.geometry import RAY_COUNT, RAY_DIRECTIONS
from toxoscope.core.objects import Annotations, ObjectClass
from toxoscope.synthesis.canvas import Canvas, get_unit_vector, interpolate_linearly, sample_log_uniform
from toxoscope.synthesis.chamber import ChamberGrid, compute_grid_density
from toxoscope.synthesis.optics import GRAY_CAMERA_PROBABILITY, Optics, simulate_camera, simulate_optics
from toxoscope.synthesis.palette import Palette
from toxoscope.synthesis.refractile import render_refractile_particles
from toxoscope.synthesis.specimens import draw_specimen, sample_specimen
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters

_MIN_CONTRAST, _MIN_BRIGHTNESS = 0.06, 0.1  # of a parasite, relative to the background level
_MAX_RESOLVING_BLUR_UM, _MIN_DENSE_PARASITE_COUNT = 0.55, 12
# By whether a scene has parasites. Any ridge or rod out of focus is a bright spindle, so that look is weak evidence.
_BRIGHT_PROBABILITIES = {False: 0.6, True: 0.2}
_REVERSAL_PROBABILITY = 0.55  # Bright tachyzoites resemble refractile particles, so they need many examples.
_FIELD_STOP_PROBABILITY, _MASKED_SURROUND_PROBABILITY = 0.3, 0.7
_MIN_VISIBLE_FRACTION_RANGE = (0.5, 0.9)  # of the outline of a parasite that an edge cuts


@dataclass(frozen=True)
class Scene:
    """A square image with its ground truth.

    Attributes:
        image: (side, side, 3) float32, relative to the background.
        cytoplasm: (side, side), the mask of nucleated cells.
        is_complete: False on a real field, whose own cells are missing from `truth`.
        ignored: Objects that count neither as parasites nor as non-parasites.
        variability: From 0 to 1. Below 1, it limits the camera's blur and distortions, except at low power.
        error_costs: Multiply the loss of the detector's parasite heatmap: on the parasites, and everywhere else.
    """

    image: np.ndarray
    px_per_um: float
    truth: Annotations
    cytoplasm: np.ndarray
    optics: Optics
    is_complete: bool
    ignored: Annotations = field(default_factory=Annotations.from_arrays)
    variability: float = 1
    error_costs: tuple[float, float] = (1, 1)

    def rotate_clockwise(self, quarter_turns: int) -> Self:
        """Return the scene after `quarter_turns` rotations by 90°."""
        if not quarter_turns:
            return self

        def rotate_objects(objects: Annotations) -> Annotations:
            x, y = objects.centers.T
            return replace(
                objects, centers=np.stack([len(self.image) - y, x], 1), rays=np.roll(objects.rays, RAY_COUNT // 4, 1)
            )

        image, cytoplasm = (cv2.rotate(layer, cv2.ROTATE_90_CLOCKWISE) for layer in (self.image, self.cytoplasm))
        return replace(
            self,
            image=image,
            cytoplasm=cytoplasm,
            truth=rotate_objects(self.truth),
            ignored=rotate_objects(self.ignored),
        ).rotate_clockwise(quarter_turns - 1)

    def apply_camera(
        self,
        rng: np.random.Generator,
        blur_sigma_um: float | None = None,
        gray_probability: float = GRAY_CAMERA_PROBABILITY,
    ) -> Scene:
        """Return the scene after `simulate_camera`. Parasites that become unrecognizable move to `ignored`."""
        parasite_centers = self.truth.filter_by_class(ObjectClass.PARASITE).centers
        is_sparse = len(parasite_centers) < _MIN_DENSE_PARASITE_COUNT
        is_low_power = rng.random() < (0.12 if is_sparse else 0.4)  # dense smears are counted at a lower magnification
        stained_span = (0.45, 0.8) if is_low_power else (0.07, interpolate_linearly(0.3, 0.7, self.variability))
        span = stained_span if self.optics is Optics.STAINED else (0.07, 0.35)
        blur_sigma_um = blur_sigma_um or sample_log_uniform(rng, *span)
        image = simulate_camera(
            rng,
            self.image,
            self.px_per_um,
            blur_sigma_um,
            gray_probability=gray_probability,
            protected_points=parasite_centers,
            variability=1 if is_low_power else self.variability,
        )
        scene = ignore_invisible_parasites(replace(self, image=image))
        if blur_sigma_um < _MAX_RESOLVING_BLUR_UM:
            return scene
        # Its outline is lost, so only a free tachyzoite among many others can be told from a small nucleus.
        return _ignore_parasites(scene, scene.truth.intracellular | is_sparse)


def _add_field_stop(rng: np.random.Generator, scene: Scene) -> tuple[Scene, np.ndarray]:
    """Cut `scene` with a straight image border or a circular eyepiece edge. The surround is blank or dark.

    Also returns the mask of the pixels that stay visible.
    """
    side, outward = (
        len(scene.image),
        get_unit_vector(float(rng.choice([rng.uniform(0, 2 * np.pi), rng.integers(4) * np.pi / 2]))),
    )
    is_circular = rng.random() < 0.5
    radius = side * (sample_log_uniform(rng, 0.7, 4) if is_circular else 1e3)
    center = side / 2 + outward * (side * rng.uniform(0.15, 0.42) - radius)
    y, x = np.ogrid[:side, :side]
    depth = (radius - np.hypot(x - center[0], y - center[1])).astype(np.float32)
    image = scene.image
    if is_circular:  # The edge is out of focus, and its position depends on the wavelength.
        width, shifts = sample_log_uniform(rng, 0.3, 4) * scene.px_per_um, np.array([-1, 0, 1], np.float32)
        image *= ((depth[..., None] / width + rng.normal(0, 0.25) * shifts) / 2 + 0.5).clip(0.03, 1)
    if not is_circular or rng.random() < _MASKED_SURROUND_PROBABILITY:
        # Screening blanks the surround with a coarse mask, whose ramp tapers each object that it cuts.
        ramp_width = sample_log_uniform(rng, 0.25, 3) * scene.px_per_um
        depth -= width * rng.uniform(0, 1) if is_circular else 0
        image[:] = 1 + (image - 1) * (depth[..., None] / ramp_width + 0.5).clip(0, 1)
    scene.cytoplasm[depth < 0] = 0
    x, y = scene.truth.centers.astype(int).clip(0, side - 1).T
    return replace(scene, truth=scene.truth[depth[y, x] >= 0]), depth >= 0


def add_edges(rng: np.random.Generator, scene: Scene) -> Scene:
    """Add a field stop to some scenes, and ignore the parasites of which it or the border of `scene` hides too much.

    A sliver of any cell resembles half a tachyzoite. The limit is random, so that scores fall gradually near an edge.
    """
    is_visible = np.ones(scene.cytoplasm.shape, bool)
    if rng.random() < _FIELD_STOP_PROBABILITY:
        scene, is_visible = _add_field_stop(rng, scene)
    x, y = (scene.truth.outlines + 1).clip(0, len(is_visible) + 1).astype(int).T
    return _ignore_parasites(scene, np.pad(is_visible, 1)[y, x].mean(0) < rng.uniform(*_MIN_VISIBLE_FRACTION_RANGE))


def _ignore_parasites(scene: Scene, mask: np.ndarray) -> Scene:
    """Move the parasites of `scene.truth` that `mask`, (n,) bool, selects to `scene.ignored`."""
    mask = mask & (scene.truth.class_ids == ObjectClass.PARASITE)
    return replace(scene, truth=scene.truth[~mask], ignored=Annotations.concatenate([scene.ignored, scene.truth[mask]]))


def sample_ring(image: np.ndarray, centers: np.ndarray, rays: np.ndarray) -> np.ndarray:
    """Return the pixels of the square `image` at the ends of `rays`, (n, RAY_COUNT), as (RAY_COUNT, n, ...)."""
    x, y = (centers[:, None] + rays[..., None] * RAY_DIRECTIONS).astype(int).clip(0, len(image) - 1).T
    return image[y, x]


def ignore_invisible_parasites(scene: Scene, min_contrast: float = _MIN_CONTRAST) -> Scene:
    """Move the parasites that are nearly black, or fainter than `min_contrast`, to `scene.ignored`."""
    truth = scene.truth
    if not len(truth):
        return scene
    inner = sample_ring(scene.image, truth.centers, 0.6 * truth.rays)
    outer = sample_ring(scene.image, truth.centers, truth.rays + 0.6 * scene.px_per_um)
    contrast = np.abs(inner - outer).max(2).mean(0)  # (n,)
    return _ignore_parasites(scene, (contrast < min_contrast) | (inner.mean((0, 2)) < _MIN_BRIGHTNESS))


def form_image(canvas: Canvas, optics: Optics, *, parasites: bool) -> np.ndarray:
    """Return the brightness of `canvas` under `optics`, (side, side, 3). An unstained one gets refractile particles."""
    image = simulate_optics(
        canvas.rng,
        canvas.density,
        optics,
        canvas.px_per_um,
        _BRIGHT_PROBABILITIES[parasites],
        _REVERSAL_PROBABILITY,
        fringe_probability=0,  # Training adds them to the whole scene.
    )
    return image if optics is Optics.STAINED else image * render_refractile_particles(canvas)


def render_scene(
    rng: np.random.Generator,
    side_px: int,
    px_per_um: float,
    *,
    parasites: bool = True,
    optics: Optics = Optics.STAINED,
    palette: Palette | None = None,
    variability: float = 1,
) -> Scene:
    """Return a random specimen of `side_px` pixels square, before any camera. `palette` is random by default.

    Args:
        variability: From 0 for typical tachyzoites, stains and cameras to 1 for the full range. It applies only to
            stained specimens with lone tachyzoites; all others get 1.
    """
    canvas, is_stained = Canvas(rng, side_px, px_per_um), optics is Optics.STAINED
    specimen = sample_specimen(rng, is_stained=is_stained)
    variability = variability if is_stained and not specimen.is_crowded else 1
    palette = palette or (Palette.sample_romanowsky(rng, variability) if is_stained else Palette.sample_unstained(rng))
    parameters = TachyzoiteParameters.sample_strain(rng, palette, variability) if parasites else None
    draw_specimen(canvas, specimen, palette, parameters)
    image = form_image(canvas, optics, parasites=parasites)
    if not is_stained and rng.random() < 0.15:
        image *= np.exp(-compute_grid_density(canvas, ChamberGrid.sample_grid(rng, canvas.side_um)))[..., None]
    scene = Scene(image, px_per_um, canvas.truth, canvas.cytoplasm, optics, is_complete=True, variability=variability)
    return ignore_invisible_parasites(add_edges(rng, scene))
