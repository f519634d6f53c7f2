"""Scenes on real fields, with or without rendered parasites on top."""

import cv2
import numpy as np

from toxoscope.core.objects import Annotations, ObjectClass
from toxoscope.core.quality import Modality
from toxoscope.models.config import PX_PER_UM
from toxoscope.synthesis.canvas import Canvas, apply_blur, interpolate_linearly, sample_log_uniform
from toxoscope.synthesis.cells import draw_platelets
from toxoscope.synthesis.clutter import draw_dirt, draw_fiber, draw_precipitate
from toxoscope.synthesis.optics import Optics, perturb_stain, transfer_stain
from toxoscope.synthesis.palette import Palette
from toxoscope.synthesis.scenes import Scene, add_edges, form_image, sample_ring
from toxoscope.synthesis.specimens import draw_lookalikes
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_free_tachyzoites, place_tachyzoite
from toxoscope.training.real_fields import RealField
from toxoscope.training.scene_dataset import sample_variability

_UNSTAINED_OPTICS = (Optics.BRIGHT_FIELD, Optics.PHASE, Optics.DIC)
_DENSE_PROBABILITY, _THICK_PROBABILITY = 0.08, 0.3
_TOUCHING_COUNT, _TOUCHING_DISTANCES_UM = 3, (0.8, 2.5)
_RING_SCALES = (0.3, 0.7, 1.3, 1.6)
_MIN_CONTRAST, _MIN_CONTRAST_TO_CLUTTER = 0.04, 1.3


def _augment_background(
    rng: np.random.Generator, field: RealField, side_px: int, px_per_um: float, palette: Palette
) -> tuple[np.ndarray, Annotations]:
    """Shrinking and stretching turn ordinary nuclei and cells into negatives of a tachyzoite's size and shape."""
    is_distorted = not len(field.annotations)
    min_zoom = np.clip(1.3 * field.px_per_um / PX_PER_UM, 0.35, 0.5)  # a coarse field is sharp only when it is shrunk
    zoom = sample_log_uniform(rng, min_zoom, 0.85) if is_distorted and rng.random() < 0.35 else 1
    stretch = rng.uniform(1, 1.8) if is_distorted and rng.random() < 0.25 else 1
    image, annotations = field.sample_region(rng, side_px, px_per_um * zoom, stretch)
    if palette.is_stained:
        is_transferred = is_distorted and rng.random() < (0.6 if field.modality is Modality.TISSUE_SECTION else 0.2)
        return (
            transfer_stain(rng, image, palette.nucleus) if is_transferred else perturb_stain(rng, image, 1)
        ), annotations
    contrast = sample_log_uniform(rng, 0.6, 1.8) * (-1 if rng.random() < 0.25 else 1)
    return cv2.exp((contrast * cv2.log(np.maximum(image, 0.1))).clip(None, 1)), annotations


def _measure_contrast(image: np.ndarray, objects: Annotations) -> np.ndarray:
    """Return the interquartile range of the optical density of `image` on rings in and around each of `objects`.

    Unlike a standard deviation, it is little affected by one nucleus that an object touches.
    """
    densities = cv2.log(np.maximum(cv2.blur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (2, 2)), 0.05))
    rings = np.concatenate([sample_ring(densities, objects.centers, scale * objects.rays) for scale in _RING_SCALES])
    return np.subtract(*np.percentile(rings, (75, 25), 0))


def _draw_touching_tachyzoites(canvas: Canvas, parameters: TachyzoiteParameters) -> None:
    """Draw a few tachyzoites at the margins of `canvas.occupied`, where those at random positions seldom lie."""
    rng = canvas.rng
    distances_um = cv2.distanceTransform((~canvas.occupied).view(np.uint8), cv2.DIST_L2, 3) / canvas.px_per_um
    y, x = np.nonzero((distances_um > _TOUCHING_DISTANCES_UM[0]) & (distances_um < _TOUCHING_DISTANCES_UM[1]))
    for index in rng.integers(len(x), size=rng.poisson(_TOUCHING_COUNT)) if len(x) else ():
        position = np.array([x[index], y[index]]) / canvas.px_per_um
        place_tachyzoite(canvas, parameters, position, rng.uniform(0, 2 * np.pi), 0.35)


def compose_scene(rng: np.random.Generator, field: RealField, side_px: int, *, parasites: bool) -> Scene:
    """Return a region of `field`, not yet photographed, with rendered parasites if `parasites`.

    Rendered look-alikes are added to both kinds of scene, so that being rendered is no evidence of being a parasite. A
    parasite with less contrast than the background under it is ignored: nobody could be sure of it.
    """
    is_stained = field.modality is not Modality.UNSTAINED
    optics = Optics.STAINED if is_stained else _UNSTAINED_OPTICS[rng.choice(3, p=(0.4, 0.4, 0.2))]
    is_dense = rng.random() < _DENSE_PROBABILITY
    variability = sample_variability(rng) if is_stained and not is_dense else 1
    palette = Palette.sample_romanowsky(rng, variability) if is_stained else Palette.sample_unstained(rng)
    zoom = sample_log_uniform(rng, 0.77, 1.35) ** interpolate_linearly(0.5, 1, variability)
    canvas = Canvas(rng, side_px, PX_PER_UM * zoom)
    image, annotations = _augment_background(rng, field, side_px, canvas.px_per_um, palette)

    smoothed = apply_blur(image[..., 1], 1.5)
    if is_stained:  # a parasite may lie on cytoplasm or on a red cell, but would be invisible on a nucleus
        canvas.occupied |= smoothed < max(rng.uniform(0.45, 0.9) * np.percentile(smoothed[::4, ::4], 80), 0.25)
    else:
        canvas.occupied |= apply_blur(np.abs(smoothed - apply_blur(smoothed, 6)), 3) > rng.uniform(0.02, 0.08)
    if parasites:
        parameters = TachyzoiteParameters.sample_strain(rng, palette, variability)
        if is_stained:
            _draw_touching_tachyzoites(canvas, parameters)
        draw_free_tachyzoites(canvas, parameters, dense=is_dense)
    for draw in (draw_platelets, draw_precipitate, draw_dirt, draw_fiber):
        for _ in range(rng.poisson(1.5) if rng.random() < 0.4 else 0):
            draw(canvas, palette)
    draw_lookalikes(canvas, palette)
    # The corpus has few thick smears, whose background is stained.
    if is_stained and rng.random() < _THICK_PROBABILITY:
        canvas.density += rng.uniform(0.2, 0.8) * palette.sample_haze_color(rng)[:, None, None]
    layer = apply_blur(
        form_image(canvas, optics, parasites=parasites),
        sample_log_uniform(rng, 0.3, interpolate_linearly(0.8, 1.2, variability)),
    )
    rendered = canvas.truth
    is_ignored = rendered.class_ids == ObjectClass.PARASITE
    if is_ignored.any():
        contrast, clutter = (_measure_contrast(part, rendered) for part in (layer, image))
        is_ignored &= contrast < np.maximum(_MIN_CONTRAST_TO_CLUTTER * clutter, _MIN_CONTRAST)

    cytoplasm = np.zeros((side_px, side_px), np.float32)
    cv2.fillPoly(cytoplasm, list(annotations.filter_by_class(ObjectClass.NUCLEATED_CELL).outlines.astype(np.int32)), 1)
    truth = Annotations.concatenate([annotations, rendered[~is_ignored]])
    is_complete = len(field.annotations) > 0
    ignored = rendered[is_ignored]
    scene = Scene(image * layer, canvas.px_per_um, truth, cytoplasm, optics, is_complete, ignored, variability)
    return add_edges(rng, scene)
