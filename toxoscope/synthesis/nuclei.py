"""Host material of a tachyzoite's size: bare and crushed nuclei, apoptotic bodies and giant platelets."""

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, Patch, apply_blur, get_unit_vector, sample_log_uniform
from toxoscope.synthesis.palette import Palette, perturb_color

_MIN_HOST_RADIUS_UM = 2.8  # A bare nucleus with a smaller mean radius is annotated as debris.


def draw_nuclear_envelope(patch: Patch, nucleus: np.ndarray, color: np.ndarray) -> None:
    """Outline the mask `nucleus` with the thin dense line that shows an unstained nucleus."""
    blurred = apply_blur(nucleus.astype(np.float32), 0.25 * patch.canvas.px_per_um)
    patch.add_density(4 * blurred * (1 - blurred) * patch.canvas.rng.uniform(0.1, 0.8), color)


def draw_bare_nucleus(canvas: Canvas, palette: Palette, position: np.ndarray, *, is_smeared: bool = False) -> None:
    """Draw an oval, pyknotic, elongated or crushed nucleus at `position`. It has chromatin from end to end.

    One that `is_smeared` is more often long and bent, with a tail.
    """
    rng, uniform = canvas.rng, canvas.rng.uniform
    a = sample_log_uniform(rng, 1.5, 5.5)
    is_distorted = rng.random(3) < (0.6 if is_smeared else 0.25)
    b = a / (uniform(1.8, 3.3) if a > 3 and is_distorted[0] else uniform(1, 1.8))
    tail_length = uniform(6, 22) * is_distorted[1]
    patch = canvas.create_patch(position, a + 2 + tail_length)
    patch.v[:] += uniform(-0.45, 0.45) * is_distorted[2] * patch.u.clip(-a, a) ** 2 / a
    mask = patch.mask_ellipse(a, b, roughness=b * sample_log_uniform(rng, 0.02, 0.2), edge_width=uniform(0, 0.5))
    tail = 0
    if tail_length:  # Smearing draws the chromatin of a fragile nucleus into a thread.
        half_width = b * uniform(0.3, 0.7) * np.exp(-(patch.u - a).clip(0) / uniform(2, 8)) + 0.15
        depth = np.minimum(half_width - np.abs(patch.v + 0.4 * patch.sample_noise(3)), a + tail_length - patch.u)
        tail = patch.mask_depth(depth) * (patch.u > 0) * uniform(0.5, 1)
    if patch.covers_parasite(np.maximum(mask, tail)):
        return
    if rng.random() < 0.3:  # a remnant of cytoplasm
        remnant = patch.mask_ellipse(a + uniform(0.3, 1.2), b + uniform(0.5, 1.5), roughness=0.4, edge_width=0.6)
        patch.add_density(remnant * uniform(0.3, 1.2), perturb_color(rng, palette.plasma))
    texture = (
        1 + uniform(0.02, 0.25) * patch.sample_noise(uniform(0.2, 0.6)) + uniform(0, 0.12) * patch.sample_noise(1.2)
    )
    if rng.random() < 0.25:  # a nucleolus
        texture += uniform(0.2, 0.7) * patch.mask_ellipse(
            *uniform(0.3, 0.8, 2), *rng.normal(0, b / 3, 2), edge_width=0.4
        )
    color = palette.nucleus * sample_log_uniform(rng, 0.35, 1.5) if rng.random() < 0.7 else palette.chromatin
    if is_smeared:  # The nuclei of one aspirate are stained alike.
        color = palette.nucleus
    patch.add_density(np.maximum(mask, tail) * texture.clip(0.1), perturb_color(rng, color))
    patch.add_annotation(mask, ObjectClass.NUCLEATED_CELL if a * b > _MIN_HOST_RADIUS_UM**2 else ObjectClass.OTHER)


def draw_apoptotic_bodies(canvas: Canvas, palette: Palette, position: np.ndarray) -> None:
    """Draw 1 to 6 round, dense nuclear fragments around `position`, with or without the cytoplasm that held them."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    count, fragment_radius = rng.integers(1, 7), uniform(0.6, 1.7)
    radius = fragment_radius * (np.sqrt(count) * uniform(1.1, 1.6) + 0.4)
    patch = canvas.create_patch(position, 1.3 * radius + 1)
    body = patch.mask_ellipse(radius * uniform(1, 1.2), radius * uniform(0.85, 1), roughness=uniform(0.03, 0.3))
    if patch.covers_parasite(body):
        return
    fragments = np.zeros_like(body)
    for index in range(count):
        offset = (radius - fragment_radius) * np.sqrt((index + 0.3) / count) * get_unit_vector(2.4 * index)
        a = fragment_radius * uniform(0.6, 1.2)
        fragments = np.maximum(
            fragments, patch.mask_ellipse(a, a * uniform(0.7, 1), *offset, roughness=uniform(0, 0.12))
        )
    patch.add_density(body * uniform(0, 1.8), perturb_color(rng, palette.plasma, 0.3))
    patch.add_density(fragments * uniform(0.8, 1.8), perturb_color(rng, palette.nucleus))
    patch.add_annotation(body, ObjectClass.NUCLEATED_CELL if radius > 3.5 else ObjectClass.OTHER)


def draw_giant_platelet(canvas: Canvas, palette: Palette, position: np.ndarray) -> None:
    """Draw a platelet 3.5 to 9 µm long at `position`: diffuse granules in pale cytoplasm, without a nucleus."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    a = sample_log_uniform(rng, 1.75, 4.5)
    b = a / sample_log_uniform(rng, 1, 2.3)
    patch = canvas.create_patch(position, a + 2)
    mask = patch.mask_ellipse(a, b, roughness=uniform(0.06, 0.35), edge_width=uniform(0.1, 0.8))
    if patch.covers_parasite(mask):
        return
    granulomere = mask * patch.mask_ellipse(
        a * uniform(0.65, 1.1), b * uniform(0.65, 1.1), roughness=0.3, edge_width=uniform(0.5, 1.5)
    )
    granules = (
        1 + uniform(0.25, 0.6) * patch.sample_noise(uniform(0.13, 0.3)) + uniform(0, 0.25) * patch.sample_noise(0.6)
    )
    patch.add_density(
        mask * uniform(0.4, 1.3), perturb_color(rng, palette.plasma if rng.random() < 0.6 else 0.5 * palette.cytoplasm)
    )
    patch.add_density(granulomere * granules.clip(0) * uniform(0.2, 0.65), perturb_color(rng, palette.nucleus))
    patch.add_annotation(mask, ObjectClass.OTHER)
