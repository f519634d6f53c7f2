"""Host cells and platelets."""

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, Patch, get_unit_vector, sample_log_uniform
from toxoscope.synthesis.malaria import draw_blood_stage
from toxoscope.synthesis.nuclei import draw_nuclear_envelope
from toxoscope.synthesis.palette import Palette, perturb_color
from toxoscope.synthesis.protozoa import draw_amastigotes, draw_babesia
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, create_crescent, draw_vacuole


def draw_red_cells(canvas: Canvas, palette: Palette, area_density: float, *, infected_fraction: float = 0) -> None:
    """Draw `area_density` red cells per 100 × 100 µm, `infected_fraction` of them with Plasmodium or Babesia."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    size, pallor, rim = uniform(3.5, 4.1), uniform(-0.2, 1), uniform(0, 0.3) * rng.integers(2)
    eccentricity, crenation = sample_log_uniform(rng, 0.03, 0.2), sample_log_uniform(rng, 0.03, 0.25)
    max_occupancy, displacement, texture_strength = (
        rng.choice([0.1, 0.2, 0.3, 0.45]),
        uniform(0, 0.9),
        uniform(0.01, 0.07),
    )
    has_babesia = rng.random() < 0.35
    for _ in range(canvas.sample_count(area_density)):
        radius = size * float(np.exp(rng.normal(0, 0.08)))
        if (position := canvas.find_free_position(radius, float(max_occupancy))) is None:
            continue
        stretch = float(np.exp(abs(rng.normal(0, eccentricity)) + (rng.random() < 0.04) * uniform(0, 0.4)))
        a, b = radius * stretch**0.7, radius / stretch
        patch = canvas.create_patch(position, a + 1.5)
        if rng.random() < eccentricity / 6:  # sickled or folded
            mask = create_crescent(patch, 2 * a, uniform(2, 4), uniform(0, 2), uniform(0, 0.4), uniform(0.4, 1))[0]
        else:
            mask = patch.mask_ellipse(a, b, roughness=crenation)
        pallor_ratio = uniform(0.3, 0.6)
        dimple = patch.mask_ellipse(
            a * pallor_ratio, b * pallor_ratio * uniform(0.6, 1), *rng.normal(0, 0.25, 2), edge_width=uniform(0.8, 2.5)
        )
        if rng.random() < 0.06:  # a target cell
            dimple *= 1 - patch.mask_ellipse(1, 1, edge_width=0.8)
        profile = 1 - min(pallor * uniform(0.6, 1.2), 1) * dimple + texture_strength * patch.sample_noise(0.4)
        patch.remove_density(displacement * mask * canvas.occupied[patch.window])
        patch.add_density(mask * profile + rim * 4 * mask * (1 - mask), perturb_color(rng, palette.hemoglobin, 0.09))
        patch.add_annotation(mask, ObjectClass.RED_CELL)
        if has_babesia and rng.random() < infected_fraction:
            draw_babesia(canvas, palette, position + rng.normal(0, 0.6, 2))
        elif not has_babesia and rng.random() < infected_fraction:
            if rng.random() < 0.4:  # Schüffner's dots
                patch.add_density(
                    mask * patch.mask_granules(0.18, uniform(0, 1)) * uniform(0.1, 0.4), palette.chromatin
                )
            draw_blood_stage(canvas, palette, position + rng.normal(0, 0.7, 2))


def _create_nucleus_mask(patch: Patch, radius: float) -> np.ndarray:
    """Return a round, kidney-shaped, band, ring or segmented nucleus for a leukocyte of `radius` µm."""
    rng, uniform = patch.canvas.rng, patch.canvas.rng.uniform
    variant = rng.random()
    if variant < 0.55:
        size = min(radius * uniform(0.6, 0.95), uniform(3.5, 6))
        mask = patch.mask_ellipse(
            size, size * uniform(0.7, 1), (radius - size) * uniform(0, 0.7), roughness=uniform(0.03, 0.3)
        )
        if variant < 0.15:
            mask *= 1 - patch.mask_ellipse(size * 0.4, size * 0.35, 0, size * uniform(0, 0.8), edge_width=0.5)
        return mask
    ring, start, count = min(radius, 7) * uniform(0.35, 0.55), uniform(0, 6), rng.integers(2, 7)
    mask = np.zeros_like(patch.u)
    for angle in np.linspace(0, uniform(2.5, 5.2), count):
        a, b = min(radius, 7) * uniform(0.22, 0.42, 2)
        mask = np.maximum(mask, patch.mask_ellipse(a, b, *(ring * get_unit_vector(start + angle)), roughness=0.15))
    return mask


def _draw_chromatin(patch: Patch, mask: np.ndarray, color: np.ndarray) -> None:
    uniform = patch.canvas.rng.uniform
    clumps = uniform(0.04, 0.25) * patch.sample_noise(uniform(0.2, 0.7)) + uniform(0, 0.15) * patch.sample_noise(1.2)
    patch.add_density(mask * (1 + clumps).clip(0.1), color)


def _draw_vacuoles(
    patch: Patch, parameters: TachyzoiteParameters, body: np.ndarray, nucleus: np.ndarray, cell_radius: float
) -> None:
    """Draw parasitophorous vacuoles inside the mask `body` and outside the mask `nucleus`."""
    canvas, rng = patch.canvas, patch.canvas.rng
    canvas.occupied[patch.window] |= nucleus > 0.5
    outside = (body < 0.5) & ~canvas.occupied[patch.window]
    canvas.occupied[patch.window] |= outside
    sizes = (1,) if rng.random() < 0.25 else (1, 1, 1, 2, 2, 4, 4, 6, 8)  # (1,) is an early infection.
    for _ in range(rng.integers(2, 7)):
        position = patch.position + cell_radius * rng.uniform(0.3, 0.8) * get_unit_vector(rng.uniform(0, 2 * np.pi))
        if not parameters.palette.is_stained and rng.random() < 0.45:  # A vacuole may touch a cell process.
            draw_cell_process(canvas, parameters.palette, (position + rng.normal(0, 2.5, 2)).clip(0, canvas.side_um))
        draw_vacuole(canvas, parameters, position, int(rng.choice(sizes)))
    canvas.occupied[patch.window] &= ~outside


def draw_leukocyte(
    canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None = None, *, has_amastigotes: bool = False
) -> None:
    """Draw a rounded nucleated cell. It is enlarged and infected if `parameters` or `has_amastigotes` is given."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    radius = uniform(8, 13) if parameters or has_amastigotes else sample_log_uniform(rng, 3.2, 9)
    if (position := canvas.find_free_position(radius * 0.8, 0.2)) is None:
        return
    patch = canvas.create_patch(position, radius * 1.2 + 2)
    body = patch.mask_ellipse(
        radius * uniform(1, 1.15), radius * uniform(0.85, 1), roughness=radius * uniform(0.01, 0.07)
    )
    nucleus = _create_nucleus_mask(patch, radius) * body
    color = perturb_color(rng, palette.nucleus, 0.25)
    plasma = perturb_color(rng, palette.plasma, 0.35) * (uniform(1, 4) if radius < 6 and rng.random() < 0.5 else 1)
    texture = 1 + uniform(0.05, 0.3) * patch.sample_noise(uniform(0.2, 1))
    if rng.random() < 0.3:
        texture *= 1 - 0.8 * patch.mask_granules(uniform(0.4, 0.9), 1.3)
    patch.remove_density(0.8 * body)
    patch.add_density(body * texture.clip(0) * (1 - 0.7 * nucleus), plasma)
    if rng.random() < 0.4:
        granules = patch.mask_granules(uniform(0.15, 0.35), uniform(0, 1.5)) * uniform(0.1, 0.5)
        patch.add_density(body * granules, color if rng.random() < 0.7 else 3 * palette.hemoglobin)
    _draw_chromatin(patch, nucleus, color)
    if parameters:
        _draw_vacuoles(patch, parameters, body, nucleus, radius)
    if has_amastigotes:
        canvas.occupied[patch.window] |= nucleus > 0.5
        for angle in uniform(0, 2 * np.pi, rng.integers(2, 8)):
            draw_amastigotes(canvas, palette, position + radius * uniform(0.55, 0.75) * get_unit_vector(angle), 5)
    canvas.cytoplasm[patch.window] = np.maximum(canvas.cytoplasm[patch.window], body)
    patch.add_annotation(body, ObjectClass.NUCLEATED_CELL)


def draw_shrunken_cell(canvas: Canvas, palette: Palette) -> None:
    """Draw a leukocyte that dried slowly in a thick part of a smear: small, irregular and very dense."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    radius = uniform(3, 5.5)
    if (position := canvas.find_free_position(radius, 0.1)) is None:
        return
    patch = canvas.create_patch(position, 1.6 * radius)
    body = patch.mask_ellipse(radius, radius * uniform(0.7, 1), roughness=radius * uniform(0.03, 0.16))
    patch.add_density(
        patch.mask_ellipse(1.3 * radius, 1.2 * radius, roughness=0.5, edge_width=1) * uniform(0, 1.2), palette.plasma
    )
    _draw_chromatin(patch, body, perturb_color(rng, palette.nucleus) * uniform(1.2, 2.5))
    patch.add_annotation(body, ObjectClass.NUCLEATED_CELL)


def draw_adherent_cell(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None = None) -> None:
    """Draw a spread cell of a culture, infected if `parameters` is given. Its annotation outlines the nucleus."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    if (position := canvas.find_free_position(12, 0.2)) is None:
        return
    a, b = uniform(18, 40), uniform(10, 20)
    patch = canvas.create_patch(position, a * 1.3)
    depth = (1 - np.hypot(patch.u / a, patch.v / b)) * b + uniform(1, 3) * patch.sample_noise(uniform(3, 6))
    body = patch.mask_depth(depth)
    size = uniform(5, 10)
    nucleus = patch.mask_ellipse(size, size * uniform(0.6, 0.9), roughness=0.2, edge_width=uniform(0.2, 0.8))
    plasma = perturb_color(rng, palette.plasma)
    fibers = np.interp(patch.v + patch.sample_noise(6), np.linspace(-60, 60, 150), rng.normal(0, 1, 150))
    texture = uniform(0.05, 0.25) * (patch.sample_noise(uniform(0.15, 0.5)) + 0.7 * patch.sample_noise(1.2))
    thickness = (0.3 + depth / uniform(3, 12)).clip(0, 1.2) * (1 + texture + uniform(0, 0.2) * fibers)
    cortex = np.exp(-((depth / uniform(0.3, 1.2)) ** 2)) * (0.3 + patch.sample_noise(3)).clip(0) * uniform(0, 1.2)
    organelles = patch.mask_granules(uniform(0.2, 0.5), uniform(1, 2.5)) * uniform(0.3, 1.5)
    if rng.random() < 0.6:  # ruffles along the margin, and clusters of organelles
        margin = np.exp(-(((depth - uniform(0, 3)) / uniform(1, 3)) ** 2))
        swellings = (patch.sample_noise(uniform(0.6, 1.6)) + 0.3 * patch.sample_noise(0.3) - uniform(0, 1)).clip(0, 1.5)
        organelles = organelles + swellings * (margin + uniform(0, 0.4)) * uniform(0.5, 2)
    patch.add_density((body * (thickness + organelles) + cortex) * (1 - 0.8 * nucleus), plasma)
    if not palette.is_stained:  # The perinuclear region is thick, so a vacuole in it is bright.
        patch.add_density(body * (depth / b).clip(0, 0.7) * uniform(0, 4), plasma)
        patch.remove_density(nucleus * uniform(0.15, 0.55))
        draw_nuclear_envelope(patch, nucleus, plasma)
    color = perturb_color(rng, palette.nucleus) * (0.6 if palette.is_stained else 0.7)
    _draw_chromatin(patch, nucleus, color)
    for _ in range(rng.integers(0 if palette.is_stained else 1, 4)):
        nucleolus = patch.mask_ellipse(
            *uniform(0.6, 1.6, 2), *rng.normal(0, size / 4, 2), roughness=0.2, edge_width=0.5
        )
        patch.add_density(nucleus * nucleolus * uniform(0.3, 0.9) * (1 if palette.is_stained else 2.5), color)
    if parameters:
        _draw_vacuoles(patch, parameters, body, nucleus, b * 1.4)
    canvas.cytoplasm[patch.window] = np.maximum(canvas.cytoplasm[patch.window], body)
    patch.add_annotation(nucleus, ObjectClass.NUCLEATED_CELL)
    canvas.occupied[patch.window] |= body > 0.5


def draw_cell_process(canvas: Canvas, palette: Palette, position: np.ndarray) -> None:
    """Draw a cell process or retracted margin at `position`, with swellings of a tachyzoite's size."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    length = uniform(20, 70)
    patch = canvas.create_patch(position, length / 2 + 3)
    along, across = patch.get_arc_coordinates(uniform(0, 2.5) / length)
    knots = np.arange(-40, 40, uniform(2.5, 7))
    swellings, path = (
        np.interp(along, knots, rng.normal(0, spread, len(knots))) for spread in (uniform(0.2, 0.7), 0.4)
    )
    half_width = sample_log_uniform(rng, 0.4, 2.2) * np.exp(swellings) * (1 - (2 * along / length) ** 2).clip(0)
    mask = patch.mask_depth(half_width - np.abs(across + path) - 0.1, uniform(0.2, 1.5)) * (half_width > 0)
    a = uniform(3, 14)
    b = a * uniform(0.3, 0.8)
    gap = patch.mask_ellipse(a, b, uniform(-5, 5), b * rng.choice([-1, 1]), roughness=0.4) * (rng.random() < 0.5)
    if patch.covers_parasite(np.maximum(mask, gap)):
        return
    patch.remove_density(gap)
    texture = 1 + uniform(0.05, 0.3) * patch.sample_noise(uniform(0.25, 0.6)) + 0.25 * patch.sample_noise(1.5)
    patch.add_density(mask * texture.clip(0) * uniform(0.8, 3), perturb_color(rng, palette.plasma))


def draw_platelets(canvas: Canvas, palette: Palette) -> None:
    """Draw one platelet or a small aggregate: granules in pale cytoplasm, without a nucleus."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    if (position := canvas.find_free_position(1.5, float(rng.choice([0.1, 1], p=[0.8, 0.2])))) is None:
        return
    for _ in range(rng.choice([1, 1, 1, 1, 2, 3, 6])):
        b = sample_log_uniform(rng, 0.6, 1.9)
        a = b * sample_log_uniform(rng, 1, 1.7)
        patch = canvas.create_patch(position, a + 1)
        mask = patch.mask_ellipse(a, b, roughness=uniform(0.05, 0.25), edge_width=uniform(0, 0.6))
        core = patch.mask_ellipse(a * uniform(0.6, 1), b * uniform(0.6, 1), roughness=0.2, edge_width=0.5) * mask
        patch.add_density(mask * uniform(0.2, 1), palette.plasma)
        granules = (1 + uniform(0.2, 0.6) * patch.sample_noise(uniform(0.15, 0.3))).clip(0)
        patch.add_density(core * granules * uniform(0.2, 0.6), perturb_color(rng, palette.nucleus))
        patch.add_annotation(mask, ObjectClass.OTHER)
        position = position + (a + 0.6) * get_unit_vector(uniform(0, 2 * np.pi))
        if not canvas.contains_point(position):
            return
