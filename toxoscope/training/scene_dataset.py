"""A cache of rendered scenes."""

from collections.abc import Callable, Sequence

import numpy as np

from toxoscope.models.config import PX_PER_UM
from toxoscope.synthesis.canvas import sample_log_uniform
from toxoscope.synthesis.optics import Optics
from toxoscope.synthesis.scenes import Scene, render_scene

SIDE = 256
_PARASITE_PROBABILITY = 0.72
_MIN_CACHED_SCENES = 20

SceneSampler = Callable[[np.random.Generator], Scene]
"""Returns one scene near the working scale, as a camera recorded it."""


def sample_variability(rng: np.random.Generator) -> float:
    """Return a variability for the renderer: mostly low, and sometimes the full 1.

    If extreme shapes, stains and cameras were as frequent as typical ones, any dark or pale blob would score as a
    plausible tachyzoite, and a typical tachyzoite would score no higher.
    """
    return min(rng.uniform(0, 1.1), 1) ** 5


class SceneDataset:
    """Supplies scenes of SIDE pixels, before any camera.

    Args:
        optics_probabilities: One for each Optics.
        reuse: How often a scene is returned on average, in a random orientation. Rendering costs more than a camera.
    """

    def __init__(
        self, optics_probabilities: Sequence[float] = (0.68, 0.1, 0.11, 0.11), reuse: int = 8, capacity: int = 200
    ) -> None:
        self._optics_probabilities, self._reuse, self._capacity = optics_probabilities, reuse, capacity
        self._cache: list[Scene] = []

    def _render_scene(self, rng: np.random.Generator) -> Scene:
        optics = list(Optics)[rng.choice(len(Optics), p=self._optics_probabilities)]
        parasites = rng.random() < _PARASITE_PROBABILITY
        # A stated pixel size may be far off, which must cause no false positive on a parasite-free slide.
        zoom = sample_log_uniform(rng, 0.77, 1.42) if parasites else sample_log_uniform(rng, 0.62, 1.8)
        variability = sample_variability(rng)
        return render_scene(rng, SIDE, PX_PER_UM * zoom, parasites=parasites, optics=optics, variability=variability)

    def sample_scene(self, rng: np.random.Generator) -> Scene:
        if self._reuse == 1:
            return self._render_scene(rng)
        if len(self._cache) < self._capacity and rng.random() * len(self._cache) < _MIN_CACHED_SCENES:
            self._cache.append(self._render_scene(rng))
            return self._cache[-1]
        index = rng.integers(len(self._cache))
        if rng.random() * self._reuse < 1:
            self._cache[index] = self._render_scene(rng)
        return self._cache[index].rotate_clockwise(int(rng.integers(4)))
