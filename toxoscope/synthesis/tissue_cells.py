"""Cells of cultures and cytology: squamous cells, confluent fibroblasts and rounded refractile cells."""

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, get_unit_vector, sample_log_uniform
from toxoscope.synthesis.nuclei import draw_nuclear_envelope
from toxoscope.synthesis.palette import Palette, create_density, perturb_color
from toxoscope.synthesis.tachyzoites import TachyzoiteParameters, draw_vacuole

_PAPANICOLAOU_COLORS = (
    create_density(1, 0.35, 0.3),
    create_density(0.25, 0.9, 0.8),
    create_density(0.15, 0.6, 1),
)  # cyan, pink, orange


def draw_squamous_cell(canvas: Canvas, palette: Palette) -> None:
    """Draw a thin polygonal cell, 25 to 56 µm wide, with creases, folded margins and a small dense nucleus."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    if (position := canvas.find_free_position(5, 0.2)) is None:
        return
    radius, side_count = uniform(12.5, 28), rng.integers(4, 8)
    patch = canvas.create_patch(position, 1.5 * radius)
    depth = 1.3 * radius - np.hypot(patch.u, patch.v)
    for angle in (np.arange(side_count) + uniform(-0.3, 0.3, side_count)) * 2 * np.pi / side_count:
        x, y = get_unit_vector(angle).tolist()
        depth = np.minimum(depth, radius * uniform(0.55, 1) - patch.u * x - patch.v * y)
    depth += uniform(0.3, 1.2) * patch.sample_noise(3) + 0.15 * patch.sample_noise(0.7)
    body = patch.mask_depth(depth)
    folds = patch.mask_depth(uniform(1.5, 4) * (patch.sample_noise(5) - uniform(0, 1)) - depth) * uniform(0.5, 2)
    creases = np.exp(-((patch.sample_noise(uniform(4, 8)) / 0.07) ** 2)) * patch.sample_noise(5).clip(0) * uniform(0, 1)
    granules = patch.mask_granules(uniform(0.2, 0.45), uniform(1.8, 3)) * uniform(0.5, 3)
    texture = 1 + uniform(0.04, 0.2) * patch.sample_noise(uniform(0.2, 0.6)) + 0.15 * patch.sample_noise(3)
    plasma, chromatin = palette.plasma, palette.nucleus * (1 if palette.is_stained else 2)
    if palette.is_stained and rng.random() < 0.6:
        plasma = _PAPANICOLAOU_COLORS[rng.integers(3)] * sample_log_uniform(rng, 0.15, 0.8)
        chromatin = create_density(uniform(0.85, 1.1), 1, uniform(0.55, 0.85)) * uniform(0.7, 2)
    patch.add_density(body * (texture + folds + creases + granules), perturb_color(rng, plasma))
    a = sample_log_uniform(rng, 1.8, 5)
    nucleus = patch.mask_ellipse(a, a * uniform(0.5, 1), roughness=uniform(0.03, 0.25))
    if rng.random() < 0.3:  # a perinuclear halo
        patch.remove_density(patch.mask_ellipse(a + 1.5, a + 1, edge_width=1.5) * uniform(0.2, 0.7))
    patch.add_density(
        nucleus * (1 + uniform(0.03, 0.2) * patch.sample_noise(0.35)) * uniform(0.6, 1.3), perturb_color(rng, chromatin)
    )
    patch.add_annotation(patch.mask_ellipse(a + 3, a + 3), ObjectClass.NUCLEATED_CELL)
    canvas.cytoplasm[patch.window] = np.maximum(canvas.cytoplasm[patch.window], body)


def draw_refractile_cell(canvas: Canvas, palette: Palette, mean_radius: float) -> None:
    """Draw an unstained, spherical or ovoid cell whose radius is about `mean_radius` µm."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    radius = mean_radius * float(np.exp(rng.normal(0, 0.14)))
    if (position := canvas.find_free_position(radius, 0.15)) is None:
        return
    elongation = uniform(1, 1.4) if rng.random() < 0.45 else 1
    a, b = radius * uniform(1, 1.22) * elongation, radius * uniform(0.85, 1) / elongation**0.6
    patch = canvas.create_patch(position, 1.2 * a + 2)
    distance = np.hypot(patch.u / a, patch.v / b) + uniform(0.005, 0.06) * patch.sample_noise(radius / 4)
    dome = np.sqrt((1 - distance**2).clip(0))
    texture = 1 + uniform(0, 0.12) * patch.sample_noise(uniform(0.25, 0.7)) + uniform(0, 0.08) * patch.sample_noise(1.2)
    thickness = dome * texture * uniform(0.8, 1.6) * max(radius / 3, 1) ** 0.6
    for _ in range(rng.integers(5) * (radius > 4.5 and rng.random() < 0.4)):  # membrane blebs
        thickness += 0.5 * patch.mask_ellipse(
            *uniform(0.6, 1.6, 2), *(radius * get_unit_vector(uniform(0, 2 * np.pi))), edge_width=0.6
        )
    patch.add_density(thickness, palette.hemoglobin)
    patch.add_annotation(
        patch.mask_depth((1 - distance) * b), ObjectClass.NUCLEATED_CELL if radius > 3 else ObjectClass.OTHER
    )


def draw_monolayer(canvas: Canvas, palette: Palette, parameters: TachyzoiteParameters | None) -> None:
    """Cover `canvas` with aligned fibroblasts, which hold parasitophorous vacuoles if `parameters` is given."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    angle, elongation = uniform(0, np.pi), uniform(1.5, 6)
    patch = canvas.create_patch(np.full(2, canvas.side_um / 2), canvas.side_um, angle)
    axes = np.stack([get_unit_vector(angle), get_unit_vector(angle + np.pi / 2)])
    centers: list[np.ndarray] = []
    for center in uniform(-10, canvas.side_um + 10, (2 + int(uniform(10, 25) * (canvas.side_um + 20) ** 2 / 1e4), 2)):
        if all(np.hypot(*(axes @ (center - other) / (1.7, 1))) > 13 for other in centers):
            centers.append(center)

    # Each cell is a region of a Voronoi diagram whose metric is stretched along the cells' common axis.
    u, v = (
        patch.u / elongation,
        patch.v + uniform(0.5, 2) * patch.sample_noise(8) + uniform(0, 0.3) * patch.sample_noise(1.5),
    )
    nearest = second_nearest = np.full_like(u, 1e3)
    for center in centers:
        center_u, center_v = (axes @ (center - patch.position)).tolist()
        distance = np.sqrt((u - center_u / elongation) ** 2 + (v - center_v) ** 2)
        nearest, second_nearest = (
            np.minimum(nearest, distance),
            np.minimum(second_nearest, np.maximum(nearest, distance)),
        )
    depth = (second_nearest - nearest) / 2 - uniform(0, 0.8) * (patch.sample_noise(5) + uniform(-1, 0.5)).clip(0)
    body = patch.mask_depth(depth + 0.1)
    knots = np.arange(-canvas.side_um, canvas.side_um, uniform(0.5, 1.2))
    stress_fibers = np.interp(v, knots, rng.normal(0, uniform(0.03, 0.25), len(knots))).astype(np.float32)
    thickness = (uniform(0.3, 0.8) + depth / uniform(3, 9)).clip(0, 1.6)
    thickness *= (
        1
        + stress_fibers * (1 + 0.5 * patch.sample_noise(4))
        + sample_log_uniform(rng, 0.02, 0.13) * patch.sample_noise(uniform(0.2, 0.6))
    )
    perinuclear = np.exp(-((nearest / uniform(5, 12)) ** 2))
    organelles = perinuclear * patch.mask_granules(uniform(0.25, 0.6), uniform(0.8, 2.2)) * uniform(0.2, 1.2)
    margins = (
        np.exp(-((depth / uniform(0.4, 1.2)) ** 2)) * patch.sample_noise(uniform(1.5, 4)).clip(0) * uniform(0, 1.2)
    )
    patch.add_density(
        body * (thickness + organelles + margins) * (1 if palette.is_stained else 1.6),
        perturb_color(rng, palette.plasma),
    )
    canvas.cytoplasm[:] = body

    nucleus_color = palette.nucleus * uniform(0.3, 0.7)
    for center in centers:
        a = uniform(6, 10)
        cell = canvas.create_patch(center, a + 1, angle + rng.normal(0, 0.2))
        nucleus = cell.mask_ellipse(a, uniform(3.5, 5.8), roughness=0.12, edge_width=uniform(0.2, 0.8))
        cell.remove_density(0.6 * nucleus)
        chromatin = 1 + uniform(0.03, 0.2) * cell.sample_noise(uniform(0.25, 0.6))
        for _ in range(rng.integers(1, 4)):  # nucleoli
            offset = rng.normal(0, (a / 3, 1.2))
            chromatin += uniform(0.4, 1.3) * cell.mask_ellipse(
                uniform(0.7, 2.2), uniform(0.6, 1.2), *offset, roughness=0.2, edge_width=0.5
            )
        cell.add_density(nucleus * chromatin, perturb_color(rng, nucleus_color))
        if not palette.is_stained:
            draw_nuclear_envelope(cell, nucleus, palette.plasma)
        if canvas.contains_point(center):
            cell.add_annotation(nucleus, ObjectClass.NUCLEATED_CELL)
    for _ in range(canvas.sample_count(uniform(0, 40)) * (rng.random() < 0.5)):  # empty vacuoles and lipid droplets
        a = sample_log_uniform(rng, 0.5, 3)
        droplet = canvas.create_patch(canvas.sample_position(), a + 1)
        droplet.remove_density(droplet.mask_ellipse(a, a * uniform(0.6, 1), edge_width=0.4) * uniform(0.5, 1))
    if parameters:
        for _ in range(1 + canvas.sample_count(sample_log_uniform(rng, 4, 20))):
            if (position := canvas.find_free_position(4, 0.1)) is not None:
                draw_vacuole(canvas, parameters, position, int(rng.choice([1, 1, 1, 2, 2, 4, 4, 8, 12, 16])))
