"""Toxoplasma tachyzoites: alone, in clumps and in rosettes."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, Patch, get_unit_vector, interpolate_linearly, sample_log_uniform
from toxoscope.synthesis.palette import Palette, perturb_color

_MIN_LENGTH_UM, _MIN_TILTED_LENGTH_UM = 4.4, 3.3
# Bounds on the mean optical density. Outside them a stained tachyzoite is invisible, or a silhouette like any nucleus.
# Each is a pair, for a variability of 0 and of 1.
_CYTOPLASM_DENSITY_BOUNDS, _CHROMATIN_DENSITY_BOUNDS = ((0.28, 0.17), (0.7, 0.95)), ((0.55, 0.33), (1.3, 1.9))
_MOTTLE_HUE_SHIFT = np.array([0.45, -0.1, 0], np.float32)
_PROBE_POINTS = np.array([(0, 0), (0.2, 0), (-0.2, 0), (0.38, 0), (-0.38, 0), (0.1, 0.35), (-0.1, 0.35), (0.1, -0.35),
                    (-0.1, -0.35)])  # fmt: skip


def create_crescent(
    patch: Patch, length: float, width: float, bend: float, taper: float, sharpness: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the mask of a bent spindle, its relative thickness, and the coordinates along and across its midline.

    Args:
        bend: The change of direction from tip to tip, in radians.
        taper: How much narrower the front is than the rear, from 0 to 1.
        sharpness: Of the tips, from 0.3 (blunt) to 1.
    """
    along, across = patch.get_arc_coordinates(bend / length)
    fraction = (along / (length / 2)).clip(-1, 1)
    half_width = width / 2 * (1 - fraction**2) ** sharpness * (1 - taper * fraction)
    half_width *= 1 + patch.canvas.rng.uniform(0, 0.11) * patch.sample_noise(0.8)
    roughness = sample_log_uniform(patch.canvas.rng, 0.03, 0.16)  # in µm
    depth = np.minimum(half_width - np.abs(across) + roughness * patch.sample_noise(0.5), length / 2 - np.abs(along))
    thickness = np.sqrt((half_width**2 - across**2).clip(0)) / (width / 2)
    return patch.mask_depth(depth), thickness, along, across


@dataclass(frozen=True)
class TachyzoiteParameters:
    """The appearance that the tachyzoites of one slide share.

    Attributes:
        length: The mean length in µm.
        width: The mean width in µm.
        roundness: 0 for a cell that dried flat; 1 for a density proportional to the thickness of a round cell.
        texture_strength: The relative standard deviation of the density within a cell.
        stain_sigma: The log-normal standard deviation of the density between cells.
        variability: From 0 to 1. Below 1, fewer cells are folded, dented, pale or overstained.
    """

    palette: Palette
    length: float
    width: float
    roundness: float
    texture_strength: float
    stain_sigma: float = 0.2
    variability: float = 1.0

    @classmethod
    def sample_strain(cls, rng: np.random.Generator, palette: Palette, variability: float = 1) -> Self:
        interpolate = partial(interpolate_linearly, variability=variability)
        length = rng.uniform(interpolate(5.7, 4.8), 8)
        width = float(np.clip(length / rng.uniform(interpolate(2.9, 2.4), 3.7), 1.65, interpolate(2.5, 2.8)))
        if not palette.is_stained:  # Living tachyzoites are round in cross-section and nearly homogeneous.
            return cls(palette, length, width, rng.uniform(0.4, 1), sample_log_uniform(rng, 0.02, 0.2))
        roundness, texture_strength = rng.uniform(0, 0.8), rng.uniform(interpolate(0.08, 0.03), 0.28)
        stain_sigma = sample_log_uniform(rng, 0.12, interpolate(0.25, 0.45))
        return cls(palette, length, width, roundness, texture_strength, stain_sigma, variability)


def _clip_density(color: np.ndarray, low: float, high: float) -> np.ndarray:
    """Scale the optical densities `color`, (3,), so that their mean lies between `low` and `high`."""
    mean = float(color.mean())
    return color * (min(max(mean, low), high) / mean)


def draw_tachyzoite(
    canvas: Canvas, parameters: TachyzoiteParameters, position: np.ndarray, angle: float, *, intracellular: bool = False
) -> None:
    """Draw and annotate one tachyzoite at `position`, in µm, with its apex toward `angle`."""
    rng, palette, uniform = canvas.rng, parameters.palette, canvas.rng.uniform
    interpolate = partial(interpolate_linearly, variability=parameters.variability)
    cytoplasm_range, chromatin_range = (
        [interpolate(*pair) for pair in bounds] for bounds in (_CYTOPLASM_DENSITY_BOUNDS, _CHROMATIN_DENSITY_BOUNDS)
    )
    length = max(parameters.length * float(np.exp(rng.normal(0, interpolate(0.09, 0.13)))), _MIN_LENGTH_UM)
    width = min(parameters.width * float(np.exp(rng.normal(0, 0.12))), length / interpolate(2.6, 2.1))
    if intracellular and not palette.is_stained:  # It may be tilted, with only its middle in focus.
        length, width = max(length * min(uniform(0.55, 1.2), 1), _MIN_TILTED_LENGTH_UM), width * uniform(0.6, 1)
        width = min(width, length / 1.9)
    bend, fold, hook = uniform(0, interpolate(1.8, 1.5)), 0.0, 0.0
    # A free tachyzoite may be curled up; a dried one may also be folded over, or hooked at its tip.
    if not intracellular and (pose := rng.random() / interpolate(0.7, 1)) < (0.3 if palette.is_stained else 0.03):
        length *= uniform(1, interpolate(1.15, 1.3)) * (0.85 if pose > 0.23 else 1)
        width = min(width * uniform(1, 1.3), length / interpolate(3, 2.4))
        bend = uniform(1.8, 3.4) if pose < 0.15 else uniform(0.5, 2)
        fold, hook = uniform(0.2, 0.9) * (0.11 < pose < 0.23), uniform(0.3, 1.2) * (pose > 0.23)
        shear_factor = float(np.hypot(1, fold))  # The shear below lengthens and narrows both arms by this much.
        length, width = length / shear_factor, width * shear_factor
    patch = canvas.create_patch(position, length / 2 + 1 + hook, angle)
    if rng.random() < 0.5:
        patch.v[:] *= -1
    nucleus_offset = length * uniform(-0.03, 0.28)
    crease = np.abs(patch.u + nucleus_offset * uniform(0, 1))  # A cell folds at or beside its nucleus.
    patch.v[:] -= fold * (crease - 0.5) + hook * ((patch.u - 0.05 * length).clip(0) - 0.3)
    if palette.is_stained and rng.random() < 0.5:  # Drying leaves dents and bulges.
        for coordinates in (patch.u, patch.v):
            coordinates += interpolate(0.5, 1) * uniform(0.08, 0.3) * patch.sample_noise(uniform(0.7, 1.3))
    sharpness = (
        uniform(0.35, interpolate(0.65, 0.85)) if palette.is_stained and not fold and bend < 1.8 else uniform(0.3, 0.75)
    )
    mask, thickness, along, across = create_crescent(patch, length, width, bend, uniform(0.05, 0.4), sharpness)

    radius = width * uniform(0.32, 0.52)
    stretch = uniform(0.9, interpolate(1.4, 1.7))
    # An overstained cell is dark except for its tips.
    is_overstained = rng.random() < (0.45 if bend > interpolate(1.8, 1.5) or fold or hook else 0.08)
    if is_overstained:
        nucleus_offset, radius, stretch = (
            nucleus_offset / 3,
            width * uniform(0.45, 0.6),
            length / width * uniform(0.4, 0.62),
        )
    distance = np.hypot((along + nucleus_offset) / stretch, across - width * uniform(-0.1, 0.1))
    nucleus = patch.mask_depth(radius - distance + 0.1 * patch.sample_noise(0.3), uniform(0.2, 1.3))
    if palette.is_stained and not is_overstained and rng.random() < 0.3:  # The body shrank around its nucleus.
        bulge = patch.mask_depth(radius + uniform(0, 0.35) - distance)
        mask, thickness = np.maximum(mask, bulge), np.maximum(thickness, 0.8 * bulge)

    body = mask * (1 - parameters.roundness + parameters.roundness * thickness)
    texture = 1 + parameters.texture_strength * (patch.sample_noise(uniform(0.15, 0.4)) + 0.6 * patch.sample_noise(0.7))
    texture *= 1 + uniform(-0.45, 0.6) * along / (length / 2) + uniform(-0.25, 0.25) * across / (width / 2)
    if rng.random() < 0.3:  # a pale zone before the nucleus, or a vacuole
        texture *= 1 - uniform(0.2, 0.7) * patch.mask_ellipse(
            uniform(0.3, 0.9), uniform(0.3, 0.7), length * uniform(-0.4, 0.3)
        )
    if rng.random() < 0.25:  # the pellicle
        texture *= 1 + uniform(0.3, 1) * (1 - thickness).clip(0)
    stain_factor = float(np.exp(rng.normal(0, parameters.stain_sigma)))
    if intracellular:
        a, b = length / 2 + uniform(0, 0.5), width / 2 + uniform(0.1, 0.9)
        space = np.maximum(mask, patch.mask_ellipse(a, b, 0, uniform(-0.7, 0.7), edge_width=0.4))
        patch.remove_density(uniform(0.4, 1) * (space if palette.is_stained else space - uniform(0, 1) * mask))
    else:
        patch.remove_density(uniform(0, 0.7) * mask)
    cytoplasm = _clip_density(
        stain_factor * perturb_color(rng, palette.cytoplasm, 0.6 * parameters.stain_sigma), *cytoplasm_range
    )
    chromatin = _clip_density(stain_factor * perturb_color(rng, palette.chromatin, 0.15), *chromatin_range)
    if not palette.is_stained:
        chromatin = cytoplasm * uniform(0.7, 1.2)
    elif is_overstained:  # The cytoplasm stays visible beside the nucleus, so that the outline is still a crescent.
        cytoplasm = _clip_density(cytoplasm, 0.35 * float(chromatin.mean()), cytoplasm_range[1])
    else:  # A nucleus that cannot be seen would teach that any oval of this size is a tachyzoite.
        cytoplasm = _clip_density(cytoplasm, 0, 0.62 * float(chromatin.mean()))
    cytoplasm_amount = body * texture.clip(0.1) * (1 - 0.85 * nucleus)
    mottle = (uniform(0, 0.4) * patch.sample_noise(uniform(0.5, 1.5))).clip(-1, 1)  # between bluer and redder
    for sign in (-1, 1):
        hue_shift = 1 + sign * palette.is_stained * _MOTTLE_HUE_SHIFT
        patch.add_density(cytoplasm_amount * (1 + sign * mottle) / 2, cytoplasm * hue_shift)
    chromatin_texture = 1 + parameters.texture_strength * patch.sample_noise(uniform(0.2, 0.45))
    if rng.random() < 0.25:  # The chromatin lines the nuclear membrane.
        chromatin_texture *= 1 - uniform(0.2, 0.6) * patch.mask_depth(0.55 * radius - distance, 0.5)
    patch.add_density(body * nucleus * chromatin_texture.clip(0.2), chromatin)
    if rng.random() < 0.35:  # dense granules
        patch.add_density(body * patch.mask_granules(0.2, uniform(1.2, 2)) * uniform(0.1, 0.5), chromatin)
    if rng.random() < 0.3:  # the apical complex
        patch.add_density(
            mask * patch.mask_depth(along - length * uniform(0.22, 0.4), 0.8) * uniform(0.1, 0.3), chromatin
        )
    if rng.random() < 0.1:  # Other clutter avoids parasites, which would make a speck of dirt evidence against one.
        u, v = length * uniform(-0.45, 0.45), rng.choice([-1, 1]) * (width / 2 + uniform(0.4, 1.3))
        speck = patch.mask_ellipse(uniform(0.3, 0.9), uniform(0.3, 0.9), u, v, roughness=0.2)
        patch.add_density(speck * uniform(0.7, 2), perturb_color(rng, palette.pigment))
    patch.add_annotation(mask, ObjectClass.PARASITE, intracellular=intracellular)


def place_tachyzoite(
    canvas: Canvas,
    parameters: TachyzoiteParameters,
    position: np.ndarray,
    angle: float,
    max_occupancy: float,
    *,
    intracellular: bool = False,
) -> bool:
    """Draw a tachyzoite if no more than `max_occupancy` of it is occupied, and return whether it was drawn."""
    axes = np.stack([get_unit_vector(angle) * parameters.length, get_unit_vector(angle + np.pi / 2) * parameters.width])
    if not canvas.contains_point(position) or canvas.measure_occupancy(position + _PROBE_POINTS @ axes) > max_occupancy:
        return False
    draw_tachyzoite(canvas, parameters, position, angle, intracellular=intracellular)
    return True


def draw_clump(canvas: Canvas, parameters: TachyzoiteParameters, count: int, max_occupancy: float = 0.12) -> None:
    """Draw up to `count` free tachyzoites, each touching or nearly touching another."""
    rng = canvas.rng
    members: list[tuple[np.ndarray, float]] = []
    angle_sigma, gap = rng.uniform(0.2, 1.2), rng.uniform(0.1, 1.8)
    for _ in range(6 * count + 6):
        if members:
            neighbor, angle = members[rng.integers(len(members))]
            direction = rng.uniform(0, 2 * np.pi)
            forward, sideways = (
                get_unit_vector(direction) * (parameters.length * 0.85, parameters.width) * (1 + gap * rng.random() / 2)
            )
            position = neighbor + forward * get_unit_vector(angle) + sideways * get_unit_vector(angle + np.pi / 2)
            angle += rng.normal(0, angle_sigma) + np.pi * rng.integers(2)
        else:
            position, angle = canvas.sample_position(), rng.uniform(0, 2 * np.pi)
        if place_tachyzoite(canvas, parameters, position, angle, max_occupancy):
            members.append((position, angle))
        if len(members) == count:
            return


def draw_vacuole(canvas: Canvas, parameters: TachyzoiteParameters, position: np.ndarray, count: int) -> None:
    """Draw a parasitophorous vacuole at `position` with up to `count` tachyzoites, in a row or a rosette."""
    rng = canvas.rng
    angle = rng.uniform(0, 2 * np.pi)
    for index in range(count):
        if count > 4 or (count == 4 and angle < np.pi):
            outward = angle + 2 * np.pi * index / count + rng.normal(0, 0.06)
            radius = max(parameters.length * 0.52, count * parameters.width / 5.2)
            place_tachyzoite(
                canvas, parameters, position + radius * get_unit_vector(outward), outward, 0.25, intracellular=True
            )
        else:
            center = position + (index - (count - 1) / 2) * parameters.width * 1.05 * get_unit_vector(angle + np.pi / 2)
            place_tachyzoite(
                canvas,
                parameters,
                center + rng.normal(0, 0.2, 2),
                angle + rng.normal(0, 0.12),
                0.25,
                intracellular=True,
            )


def draw_free_tachyzoites(canvas: Canvas, parameters: TachyzoiteParameters, *, dense: bool) -> None:
    """Draw extracellular tachyzoites: in large clumps if `dense`, else mostly single."""
    rng = canvas.rng
    if dense:
        for _ in range(canvas.sample_count(sample_log_uniform(rng, 12, 70))):
            draw_clump(canvas, parameters, int(sample_log_uniform(rng, 1, 25)))
    else:
        for _ in range(1 + canvas.sample_count(sample_log_uniform(rng, 3, 35))):
            draw_clump(
                canvas, parameters, int(rng.choice([1, 1, 1, 1, 1, 2, 2, 3, 5])), float(rng.choice([0.12, 0.12, 0.35]))
            )
