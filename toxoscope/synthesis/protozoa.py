"""Protozoa that can be mistaken for Toxoplasma: trypanosomes, Leishmania amastigotes and Babesia."""

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, get_unit_vector, sample_log_uniform
from toxoscope.synthesis.palette import Palette, perturb_color
from toxoscope.synthesis.tachyzoites import create_crescent

_MIDLINE_POINT_COUNT = 36


def draw_trypanosome(canvas: Canvas, palette: Palette, position: np.ndarray) -> None:
    """Draw a trypomastigote, 17 to 30 µm long with its flagellum and kinked or curled, around `position`."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    length, half_width = uniform(17, 30), uniform(0.65, 1.3)
    fraction = np.linspace(0, 1, _MIDLINE_POINT_COUNT)  # 0 at the posterior tip, 1 at the end of the flagellum
    total_turn = uniform(3, 0.22 * length) * rng.choice([-1, 1]) if rng.random() < 0.25 else rng.normal(0, 1.2)
    wave = uniform(0.1, 0.9) * np.sin(uniform(5, 18) * fraction + uniform(0, 2 * np.pi))
    wave += np.cumsum(rng.normal(0, 0.8, len(fraction)) * (rng.random(len(fraction)) < 0.08))  # kinks
    tangents = get_unit_vector(uniform(0, 2 * np.pi) + total_turn * fraction + wave).T
    midline = np.cumsum(tangents, 0) * length / _MIDLINE_POINT_COUNT
    nucleus_index, kinetoplast_index = rng.integers(10, 16), rng.integers(1, 5)
    midline -= midline[nucleus_index]
    body_fraction = (fraction / uniform(0.62, 0.88)).clip(0, 1)
    half_widths = half_width * np.sin(np.pi * body_fraction ** uniform(0.6, 0.9)).clip(0) ** uniform(0.6, 1)
    half_widths *= 1 + uniform(0, 0.25) * np.sin(uniform(15, 40) * fraction + uniform(0, 2 * np.pi))
    undulation = uniform(0.2, 0.9) * np.abs(np.sin(uniform(9, 20) * fraction)) * (body_fraction < 1)
    flagellum = midline + tangents[:, ::-1] * (1, -1) * (half_widths + undulation)[:, None]

    patch = canvas.create_patch(position, np.abs(midline).max() + 2.5, 0)
    body = patch.mask_polyline(midline, half_widths + 0.08)
    a, b = uniform(0.9, 2.1), half_width * uniform(0.7, 1)
    along, across = (
        patch.u * x + patch.v * y for x, y in (tangents[nucleus_index], tangents[nucleus_index, ::-1] * (1, -1))
    )
    nucleus = body * patch.mask_depth((1 - np.hypot(along / a, across / b)) * b, uniform(0.3, 1))
    if patch.covers_parasite(body):
        return
    cytoplasm, chromatin = perturb_color(rng, palette.cytoplasm), perturb_color(rng, palette.chromatin)
    patch.remove_density(uniform(0, 0.7) * body)
    texture = (1 + uniform(0.05, 0.3) * patch.sample_noise(uniform(0.2, 0.6))).clip(0.1)
    membrane = patch.mask_polyline((midline + flagellum) / 2, (half_widths + undulation) / 2) * (1 - body)
    patch.add_density(body * texture * (1 - uniform(0.2, 0.8) * nucleus) + uniform(0.1, 0.5) * membrane, cytoplasm)
    kinetoplast_radius = sample_log_uniform(rng, 0.25, 0.7)
    kinetoplast = patch.mask_ellipse(kinetoplast_radius, kinetoplast_radius, *midline[kinetoplast_index])
    granules = body * patch.mask_granules(0.2, uniform(1, 2.5)) * uniform(0, 0.4)
    filament = patch.mask_polyline(flagellum[kinetoplast_index:], np.full(_MIDLINE_POINT_COUNT, 0.12)) * uniform(
        0.08, 0.5
    )
    patch.add_density(nucleus * uniform(0.4, 1.1) + kinetoplast * uniform(0.1, 1) + granules + filament, chromatin)
    patch.add_annotation(body * patch.mask_ellipse(4, 4), ObjectClass.OTHER)
    canvas.occupied[patch.window] |= body > 0.5


def draw_trypanosome_tangle(canvas: Canvas, palette: Palette, position: np.ndarray) -> None:
    """Draw 3 to 8 overlapping trypanosomes around `position`."""
    spread = canvas.rng.uniform(2.5, 6)
    for center in position + canvas.rng.normal(0, spread, (canvas.rng.integers(3, 9), 2)):
        if canvas.contains_point(center):
            draw_trypanosome(canvas, palette, center)


def draw_amastigotes(canvas: Canvas, palette: Palette, position: np.ndarray, max_count: int = 12) -> None:
    """Draw up to `max_count` amastigotes around `position`: 2 to 4 µm ovals with a nucleus and a kinetoplast."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    mean_radius, spacing, cytoplasm_density = uniform(1.15, 1.8), uniform(1.1, 2), uniform(0.25, 0.9)
    for index in range(int(sample_log_uniform(rng, 1, max_count + 1))):
        center = (
            position + mean_radius * spacing * np.sqrt(index) * get_unit_vector(2.4 * index) + rng.normal(0, 0.3, 2)
        )
        if not canvas.contains_point(center) or (index and canvas.measure_occupancy(center[None])):
            continue
        a = mean_radius * uniform(0.87, 1.12)
        b = a * uniform(0.58, 0.95)
        patch = canvas.create_patch(center, a + 1)
        mask = patch.mask_ellipse(a, b, roughness=0.05)
        if patch.covers_parasite(mask):
            continue
        patch.remove_density(uniform(0.4, 1) * mask)
        rim = 4 * mask * (1 - mask) * uniform(0, 0.8)
        patch.add_density(mask * cytoplasm_density + rim, perturb_color(rng, palette.cytoplasm))
        nucleus = patch.mask_ellipse(
            a * uniform(0.33, 0.5), b * uniform(0.5, 0.75), a * uniform(0.25, 0.55), edge_width=0.3
        )
        kinetoplast = patch.mask_ellipse(
            uniform(0.17, 0.27), uniform(0.35, 0.6), -a * uniform(0.2, 0.55), b * uniform(-0.3, 0.3)
        )
        patch.add_density(
            mask * (nucleus * uniform(0.5, 0.9) + 1.3 * kinetoplast), perturb_color(rng, palette.chromatin)
        )
        patch.add_annotation(mask, ObjectClass.OTHER)


def draw_babesia(canvas: Canvas, palette: Palette, position: np.ndarray) -> None:
    """Draw one, two or four pear-shaped Babesia merozoites, 1.5 to 3.6 µm long, whose tips meet at `position`."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    count = rng.choice([1, 2, 2, 4])
    length = uniform(1.5, 2.4 if count == 4 else 3.6)
    first_angle, angle_step = uniform(0, 2 * np.pi), np.pi / 2 if count == 4 else uniform(0.6, 2.6)
    for angle in first_angle + angle_step * np.arange(count):
        center = position + 0.55 * length * get_unit_vector(angle)
        if not canvas.contains_point(center):
            continue
        patch = canvas.create_patch(center, length / 2 + 1, angle + np.pi)
        width = length * uniform(0.4, 0.6)
        mask, *_ = create_crescent(patch, length, width, uniform(0, 0.8), uniform(0.3, 0.7), 0.5)
        vacuole = patch.mask_ellipse(length * 0.27, width * 0.3, -0.1 * length, edge_width=0.4) * uniform(0.2, 1)
        patch.remove_density(uniform(0, 0.8) * mask)
        patch.add_density(mask * (1 - vacuole) * uniform(0.8, 1.5), perturb_color(rng, palette.cytoplasm))
        dot_a, dot_b = uniform(0.25, 0.5, 2)
        dot = patch.mask_ellipse(dot_a, dot_b, length * uniform(-0.35, 0.3), width * uniform(-0.3, 0.3))
        patch.add_density(dot, perturb_color(rng, palette.chromatin))
        patch.add_annotation(mask, ObjectClass.OTHER)
