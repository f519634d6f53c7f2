"""Artifacts and contaminants: dirt, stain precipitate, broken cells, yeast and bacteria."""

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, get_unit_vector, sample_log_uniform
from toxoscope.synthesis.palette import Palette, create_density, perturb_color


def draw_dirt(canvas: Canvas, palette: Palette) -> None:
    """Draw a gray, brown or black particle, often defocused. A large one may have lobes of a tachyzoite's size."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    a = sample_log_uniform(rng, 0.5, 6)
    if (position := canvas.find_free_position(a, 0.15)) is None:
        return
    patch = canvas.create_patch(position, 1.6 * a + 5)
    b, edge_width = a * uniform(0.3, 1), sample_log_uniform(rng, 0.1, 2)
    mask = patch.mask_ellipse(a, b, roughness=b * uniform(0.1, 0.45), edge_width=edge_width)
    lobe_count = rng.integers(4) if a > 2 else 0
    for offset in uniform(-1.2, 1.2, (lobe_count, 2)) * (a, b):
        lobe = patch.mask_ellipse(
            *rng.permutation(uniform((1.5, 0.7), (3.5, 1.4))), *offset, roughness=0.25, edge_width=edge_width
        )
        mask = mask if patch.covers_parasite(lobe) else np.maximum(mask, lobe)
    depth = sample_log_uniform(rng, 0.8 if lobe_count else 0.2, 3)
    color = depth * create_density(uniform(0.6, 1), 1, uniform(0.7, 1.5))
    patch.add_density(mask * (1 + uniform(0, 0.4) * patch.sample_noise(uniform(0.3, 0.8))).clip(0), color)
    patch.add_annotation(mask, ObjectClass.OTHER)


def draw_defocused_particle(canvas: Canvas, palette: Palette) -> None:
    """Draw a rod or a flake that floats outside the focal plane of a wet mount: elongated, but without an outline."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    if (position := canvas.find_free_position(3, 0.1)) is None:
        return
    half_length, sigma = uniform(0, 4), uniform(0.55, 1.3)
    patch = canvas.create_patch(position, half_length + 3.5 * sigma)
    across = patch.v + uniform(0, 0.6) * patch.sample_noise(2)
    profile = np.exp(-0.5 * ((np.abs(patch.u) - half_length).clip(0) ** 2 + across**2) / sigma**2)
    texture = 1 + uniform(0, 0.3) * patch.sample_noise(1.2)
    polarity = rng.choice([-1, 1])  # The contrast of a phase object reverses between the two sides of the focal plane.
    patch.add_density(polarity * profile * texture * sample_log_uniform(rng, 0.3, 1.3), palette.cytoplasm)
    patch.add_annotation((profile > 0.5).astype(np.float32), ObjectClass.OTHER)


def draw_precipitate(canvas: Canvas, palette: Palette) -> None:
    """Draw a solid or granular deposit of stain, or a nuclear fragment."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    a = sample_log_uniform(rng, 0.3, 3)
    if (position := canvas.find_free_position(a, float(rng.choice([0.1, 0.5])))) is None:
        return
    patch = canvas.create_patch(position, 1.6 * a + 1)
    b = a * uniform(0.7 if rng.random() < 0.7 else 0.4, 1)
    mask = patch.mask_ellipse(a, b, roughness=b * uniform(0.05 if b > 0.7 * a else 0.3, 0.45))
    spray = patch.mask_granules(uniform(0.15, 0.4), uniform(-0.7, 0.8)) if rng.random() < 0.5 else 1
    patch.add_density(mask * spray * sample_log_uniform(rng, 0.25, 1.2), perturb_color(rng, palette.nucleus))
    patch.add_annotation(mask, ObjectClass.OTHER)


def draw_cytoplasm_fragment(canvas: Canvas, palette: Palette) -> None:
    """Draw cytoplasm of a broken cell: of a tachyzoite's size, but pale and without a nucleus."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    b = uniform(0.8, 1.7)
    if (position := canvas.find_free_position(b, 0.1)) is None:
        return
    a = b * uniform(1, 2.3)
    patch = canvas.create_patch(position, a + 1.5)
    mask = patch.mask_ellipse(a, b, roughness=uniform(0.05, 0.3), edge_width=uniform(0.1, 1))
    color = uniform(0.2, 0.7) * palette.cytoplasm + uniform(0, 0.12) * palette.chromatin
    patch.add_density(
        mask * (1 + uniform(0, 0.15) * patch.sample_noise(uniform(0.3, 1))).clip(0), perturb_color(rng, color)
    )
    patch.add_annotation(mask, ObjectClass.OTHER)


def draw_dust_ring(canvas: Canvas, palette: Palette) -> None:
    """Draw the diffraction rings of dust or of a bubble outside the focal plane."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    radius = sample_log_uniform(rng, 0.7, 5)
    patch = canvas.create_patch(canvas.sample_position(), 2.2 * radius)
    distance = np.hypot(patch.u * uniform(0.7, 1), patch.v) / radius
    rings = np.cos(distance * uniform(3, 9) + uniform(0, 2 * np.pi)) * np.exp(-(distance**3))
    patch.add_density(rings * sample_log_uniform(rng, 0.08, 0.8), (1 + rng.normal(0, 0.4, 3)).astype(np.float32))


def draw_fiber(canvas: Canvas, palette: Palette) -> None:
    """Draw a thread of lint, fibrin or chromatin."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    length, width = sample_log_uniform(rng, 9, 60), sample_log_uniform(rng, 0.3, 2.2)
    patch = canvas.create_patch(canvas.sample_position(), length / 2 + 2)
    along, across = patch.get_arc_coordinates(uniform(0, 2) / length)
    depth = np.minimum(width / 2 - np.abs(across + 0.4 * patch.sample_noise(2)), length / 2 - np.abs(along))
    color = palette.nucleus * 0.6 if rng.random() < 0.6 else create_density(1, 1, 1)
    mask = patch.mask_depth(depth + 0.15 * width * patch.sample_noise(0.8), uniform(0, 1))
    patch.add_density(
        mask * (1 + 0.3 * patch.sample_noise(1)).clip(0) * sample_log_uniform(rng, 0.15, 1), perturb_color(rng, color)
    )


def draw_scratch(canvas: Canvas, palette: Palette) -> None:
    """Draw a scratch through the smear, with ridges of torn cells, unless it would touch a parasite."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    position, angle, half_width = canvas.sample_position(), uniform(0, 2 * np.pi), sample_log_uniform(rng, 1, 9)
    distances = [
        abs((record[0] / canvas.px_per_um - position) @ get_unit_vector(angle + np.pi / 2)) for record in canvas.records
    ]
    if any(
        distance < half_width + 6 and record[2] is ObjectClass.PARASITE
        for distance, record in zip(distances, canvas.records, strict=True)
    ):
        return
    canvas.records = [
        record for distance, record in zip(distances, canvas.records, strict=True) if distance > half_width
    ]
    patch = canvas.create_patch(position, 1.5 * canvas.side_um, angle)
    outside_distance = (
        np.abs(patch.v)
        - half_width
        + uniform(0.1, 0.4) * patch.sample_noise(0.6)
        + uniform(0.2, 0.8) * patch.sample_noise(2)
    )
    patch.remove_density(patch.mask_depth(-outside_distance))
    depth = uniform(-0.2, 1.8) + uniform(0.6, 1.5) * patch.sample_noise(uniform(1.2, 3)) - outside_distance
    ridge = (
        patch.mask_depth(outside_distance)
        * patch.mask_depth(depth, uniform(0.2, 1.5))
        * (1 + 0.25 * patch.sample_noise(1)).clip(0)
    )
    nucleus_fraction = uniform(0.2, 0.8)
    patch.add_density(
        ridge * uniform(0.4, 1.1),
        perturb_color(rng, nucleus_fraction * palette.nucleus + (1 - nucleus_fraction) * palette.hemoglobin, 0.2),
    )


def draw_smudge_cell(canvas: Canvas, palette: Palette) -> None:
    """Draw the spread chromatin of a ruptured cell."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    a = sample_log_uniform(rng, 2.5, 16)
    patch = canvas.create_patch(canvas.sample_position(), 1.6 * a)
    mask = patch.mask_ellipse(a, a * uniform(0.5, 1), roughness=a * uniform(0.08, 0.25), edge_width=uniform(0.3, a / 2))
    texture = (
        1 + uniform(0.1, 0.35) * patch.sample_noise(uniform(0.25, 0.6)) + uniform(0.1, 0.3) * patch.sample_noise(1.3)
    )
    pink = create_density(uniform(0.4, 1), 1, 1) if palette.is_stained else 1
    patch.add_density(mask * texture.clip(0) * uniform(0.1, 0.45), perturb_color(rng, palette.nucleus * pink))


def draw_yeast(canvas: Canvas, palette: Palette) -> None:
    """Draw a group of budding yeast cells or spores: round to elongated, but straight, blunt and with walls."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    position, size, wall = canvas.sample_position(), sample_log_uniform(rng, 1.1, 3.2), uniform(0, 0.8)
    max_elongation = uniform(1.2, 2.1)
    color = perturb_color(
        rng, palette.nucleus * uniform(0.4, 1) if palette.is_stained else palette.cytoplasm * uniform(0.7, 2.5)
    )
    for _ in range(rng.integers(1, 9)):
        b = size * uniform(0.65, 1.1)
        a = b * uniform((1 + max_elongation) / 2 - 0.1, max_elongation)
        if (
            canvas.contains_point(position)
            and canvas.measure_occupancy(position + 0.6 * b * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])) == 0
        ):
            patch = canvas.create_patch(position, a + 1)
            mask = patch.mask_ellipse(a, b)
            dome = np.sqrt((1 - (patch.u / a) ** 2 - (patch.v / b) ** 2).clip(0))
            inner = (
                1
                + 0.1 * patch.sample_noise(0.3)
                - uniform(0, 0.4) * patch.mask_ellipse(b / 2, b / 2, *rng.normal(0, b / 4, 2))
            )
            patch.add_density(dome * inner + wall * (mask - patch.mask_ellipse(a - 0.35, b - 0.35)), color)
            patch.add_annotation(mask, ObjectClass.OTHER)
        position = position + 1.75 * size * get_unit_vector(uniform(0, 2 * np.pi))


def draw_bacteria(canvas: Canvas, palette: Palette) -> None:
    """Draw a cluster or a chain of rods or cocci."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    position, width = canvas.sample_position(), uniform(0.5, 1.1)
    length, angle, scatter = width * sample_log_uniform(rng, 1, 9), uniform(0, 6), rng.choice([0.1, 2, 5])
    color = perturb_color(rng, palette.nucleus if palette.is_stained else palette.cytoplasm) * uniform(0.4, 1)
    for _ in range(rng.integers(1, 14)):
        if canvas.contains_point(position):
            patch = canvas.create_patch(position, length / 2 + 1, angle)
            patch.add_density(
                patch.mask_depth(width / 2 - np.hypot((np.abs(patch.u) - (length - width) / 2).clip(0), patch.v)), color
            )
        position = position + (length + 0.2) * get_unit_vector(angle) + rng.normal(0, scatter, 2)
        angle += rng.normal(0, 0.3 + scatter)


def draw_haze(canvas: Canvas, palette: Palette, depth: float) -> None:
    """Cover the canvas with stained protein or lysed blood, whose optical density scales with `depth`."""
    rng, uniform = canvas.rng, canvas.rng.uniform
    patch = canvas.create_full_patch()
    texture = sum(
        uniform(0, weight) * patch.sample_noise(sigma_um)
        for sigma_um, weight in ((0.25, 0.3), (0.7, 0.5), (2, 0.6), (7, 1))
    )
    patch.add_density(depth * (0.7 + np.asarray(texture)).clip(-0.2), palette.sample_haze_color(rng))
