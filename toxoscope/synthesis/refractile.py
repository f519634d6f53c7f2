"""Refractile particles in a wet mount: sperm heads, spores and crystals."""

import numpy as np

from toxoscope.core.objects import ObjectClass
from toxoscope.synthesis.canvas import Canvas, get_unit_vector, sample_log_uniform

_PROBABILITY = 0.3


def render_refractile_particles(canvas: Canvas) -> np.ndarray:
    """Annotate bright particles of a tachyzoite's size on `canvas`, or none, and return their brightness factor.

    They act as lenses: a bright center in a dark rim, whichever contrast method shows the cells. So they bypass
    `canvas.density`. Returns (side, side, 3).
    """
    rng, uniform = canvas.rng, canvas.rng.uniform
    layer = Canvas(rng, canvas.side_px, canvas.px_per_um)
    layer.occupied, layer.records = canvas.occupied, canvas.records
    count = canvas.sample_count(sample_log_uniform(rng, 6, 120)) if rng.random() < _PROBABILITY else 0
    half_width, max_elongation, edge_width = uniform(0.7, 1.6), uniform(1.5, 3.2), sample_log_uniform(rng, 0.4, 1.6)
    brightness, rim_density = sample_log_uniform(rng, 0.08, 0.6), uniform(-0.2, 1) * uniform(0.2, 1)
    position = None
    for _ in range(count):
        b = half_width * uniform(0.8, 1.2)
        a = b * uniform((1 + max_elongation) / 2, max_elongation)
        if position is not None and rng.random() < 0.3:
            position = position + (a + b + 1) * get_unit_vector(uniform(0, 2 * np.pi))
        if position is None or not layer.contains_point(position) or layer.measure_occupancy(position[None]):
            position = layer.find_free_position(a, 0.05)
        if position is None:
            continue
        patch = layer.create_patch(position, a + 3)
        patch.v[:] *= 1 + uniform(0, 0.3) * (patch.u / a).clip(-1, 1)  # pear-shaped
        for coordinates in (patch.u, patch.v):
            coordinates += uniform(0, 0.3) * patch.sample_noise(1.2)
        rim_width = uniform(0.5, 1.1)
        core, body = (patch.mask_ellipse(a + pad, b + pad, edge_width=edge_width) for pad in (0, rim_width))
        rim = (body - core) * (1 + uniform(0, 0.4) * patch.sample_noise(1)).clip(0)
        density = max(rim_density, 0) * rim - brightness * core * (1 + uniform(0, 0.25) * patch.sample_noise(0.8))
        patch.add_density(density * uniform(0.6, 1.3), np.ones(3, np.float32))
        patch.add_annotation(core, ObjectClass.OTHER)
    return np.exp(-layer.density).transpose(1, 2, 0)
