"""The colors of one slide, as optical densities."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from toxoscope.synthesis.canvas import interpolate_linearly, sample_log_uniform


def create_density(red: float, green: float, blue: float) -> np.ndarray:
    return np.array([red, green, blue], np.float32)


def perturb_color(rng: np.random.Generator, color: np.ndarray, sigma: float = 0.18) -> np.ndarray:
    """Return `color`, (3,), scaled by a log-normal factor of `sigma`, with a smaller change of hue."""
    return (color * np.exp(rng.normal(0, sigma) + rng.normal(0, sigma / 3, 3))).astype(np.float32)


@dataclass(frozen=True)
class Palette:
    """Optical densities in red, green and blue. On an unstained slide they are gray, and represent optical path."""

    is_stained: bool
    cytoplasm: np.ndarray  # of parasites
    chromatin: np.ndarray  # of parasites
    nucleus: np.ndarray  # of host cells
    plasma: np.ndarray  # host cytoplasm
    hemoglobin: np.ndarray
    pigment: np.ndarray

    def sample_haze_color(self, rng: np.random.Generator) -> np.ndarray:
        """Return the optical densities of a stained background, with about 1 in green."""
        return perturb_color(rng, self.plasma / self.plasma[1], 0.3)

    @classmethod
    def sample_romanowsky(cls, rng: np.random.Generator, variability: float = 1) -> Self:
        """Return a Giemsa-type stain, from pale to overstained and from blue to pink.

        The lower `variability` is, from 1 to 0, the more often a parasite has blue cytoplasm and a purple nucleus.
        """
        uniform = rng.uniform
        depth, blue = sample_log_uniform(rng, 0.22, 0.95), uniform(interpolate_linearly(0.15, -0.08, variability), 0.5)
        cytoplasm = depth * create_density(sample_log_uniform(rng, 0.6, 1.7), 1, blue)
        redness = min(uniform(0.25, 1.15), cytoplasm[0] / cytoplasm[1])
        if (variant := rng.random()) < interpolate_linearly(0.18, 0.3, variability):
            # With excess azure, the nucleus is the bluer part, and the cytoplasm is mauve.
            cytoplasm[0], redness = cytoplasm[1] * uniform(0.6, 1), uniform(0.85, 1.2)
        elif variant > interpolate_linearly(0.55, 1, variability):
            cytoplasm[0], redness = cytoplasm[1] * uniform(1, 1.6), uniform(0.4, 0.85)
        chromatin = (
            depth * sample_log_uniform(rng, 1.35, 4.2) * create_density(redness, 1, max(blue, 0.08) * uniform(0.5, 1.2))
        )
        nucleus = sample_log_uniform(rng, 0.8, 3.2) * create_density(
            uniform(0.4, 1.05), 1, max(blue, 0.1) * uniform(0.6, 1.3)
        )
        plasma = sample_log_uniform(rng, 0.12, 0.6) * create_density(uniform(0.35, 1.3), 1, uniform(0.05, 0.55))
        red = sample_log_uniform(rng, 0.15, 1.05)
        hemoglobin = sample_log_uniform(rng, 0.14, 1.6) * create_density(red, 1, uniform(0.35, 0.95))
        pigment = sample_log_uniform(rng, 0.5, 1.6) * create_density(
            uniform(0.4, 0.9), uniform(0.7, 1), uniform(1, 1.4)
        )
        return cls(True, cytoplasm, chromatin, nucleus, plasma, hemoglobin, pigment)

    @classmethod
    def sample_unstained(cls, rng: np.random.Generator) -> Self:
        ranges = [(0.5, 0.8), (0.4, 0.8), (0.2, 0.55), (0.12, 0.4), (0.5, 1.0), (0.5, 1.2)]
        return cls(False, *(np.full(3, rng.uniform(*bounds), np.float32) for bounds in ranges))
