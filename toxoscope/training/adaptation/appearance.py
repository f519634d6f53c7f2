"""Transfer of the appearance of a lab's fields to rendered scenes.

The optical density of an image is split into frequency bands. Each band has a 3 × 3 color covariance, which reflects
the stain, the optics and the camera together. One matrix for each band maps a scene's covariances onto the lab's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Self

import cv2
import numpy as np

from toxoscope.synthesis.canvas import apply_blur
from toxoscope.synthesis.palette import Palette

_BAND_SIGMAS_PX = (0.9, 2.2, 7)  # the boundaries between the bands, at the working scale
_OBJECT_BAND = 2  # its energy measures how crowded a field is, which is not a part of its appearance
_REGULARIZATION = 0.004  # relative to a band's energy; keeps a matrix near the identity for colors that are absent
_GAIN_RANGE = (0.15, 2.5)
_SKEWNESS_WEIGHT = 0.7
_NOISE_PATCH_SIDE, _NOISE_FRACTION = 16, 1 / 6
_MIN_OBJECT_DENSITY, _MIN_COLOR_COUNT = 0.15, 100
# Where each color of a palette is sampled, as ranks from the faintest object pixel (0) to the densest (1).
_COLOR_RANKS = {
    "cytoplasm": (0.2, 0.85),
    "chromatin": (0.88, 1),
    "nucleus": (0.88, 1),
    "plasma": (0, 0.5),
    "hemoglobin": (0.05, 0.8),
}
_NOISE_BIAS = 1.2  # The flattest patches of an image have less than its mean noise.


def _split_bands(image: np.ndarray) -> np.ndarray:
    """Return the bands of the normalized `image`, (band count, height, width, 3). They sum to its optical density."""
    density = -cv2.log(np.maximum(image, 0.03))
    levels = [density, *(apply_blur(density, sigma) for sigma in _BAND_SIGMAS_PX), np.zeros_like(density)]
    return np.stack([finer - coarser for finer, coarser in pairwise(levels)])


def _apply_to_eigenvalues(matrices: np.ndarray, exponent: float, low: float = 0, high: float = np.inf) -> np.ndarray:
    """Clip the eigenvalues of the symmetric `matrices`, (n, 3, 3), to [low, high], and raise them to `exponent`."""
    values, vectors = np.linalg.eigh(matrices)
    return (vectors * values.clip(low, high)[:, None] ** exponent) @ vectors.swapaxes(1, 2)


@dataclass(frozen=True)
class BandStatistics:
    """The second and third moments of images.

    Attributes:
        covariances: (3, 3, 3), of the optical density about zero, for each band but the coarsest.
        third_moment: Of the density in the band of objects. It is positive if they are darker than their background.
    """

    covariances: np.ndarray
    third_moment: float

    @classmethod
    def measure_images(cls, images: Sequence[np.ndarray]) -> Self:
        samples = np.concatenate([_split_bands(image)[:-1, ::2, ::2].reshape(3, -1, 3) for image in images], 1)
        covariances = (samples.swapaxes(1, 2) @ samples / samples.shape[1]).astype(float)
        return cls(covariances, float(np.mean(samples[_OBJECT_BAND].mean(1) ** 3)))

    @property
    def object_variance(self) -> float:
        return float(np.trace(self.covariances[_OBJECT_BAND])) / 3 + 1e-8

    @property
    def skewness(self) -> float:
        """Compressed, because a sparse field has a large skewness whatever its appearance."""
        return float(np.tanh(self.third_moment / self.object_variance**1.5))

    def normalize_covariances(self) -> np.ndarray:
        covariances = self.covariances / self.object_variance
        energies = np.trace(covariances, axis1=1, axis2=2)[:, None, None]
        return covariances + (_REGULARIZATION * energies + 1e-6) * np.eye(3)


@dataclass(frozen=True)
class AppearanceTransform:
    """`matrices`, (3, 3, 3), one for each covariance, and `cost`, the distance from the source to the target."""

    matrices: np.ndarray
    cost: float

    def transform_image(self, image: np.ndarray, strength: float = 1) -> np.ndarray:
        """Apply the matrices, raised to the power `strength`, to the normalized `image`."""
        matrices = _apply_to_eigenvalues(self.matrices, strength, *_GAIN_RANGE)
        # The coarsest band reflects the specimen more than its appearance, so it shares the matrix of the objects.
        density = sum(map(cv2.transform, _split_bands(image), [*matrices, matrices[_OBJECT_BAND]], strict=True))
        return np.exp(-np.clip(density, -1, 4))


def _extract_noise_patches(image: np.ndarray) -> np.ndarray:
    """Return the flattest squares of `image`, (n, side, side, 3), each minus its mean."""
    side = _NOISE_PATCH_SIDE
    row_count, column_count = (length // side for length in image.shape[:2])
    patches = image[: row_count * side, : column_count * side].reshape(row_count, side, column_count, side, 3)
    patches = patches.swapaxes(1, 2).reshape(-1, side, side, 3)
    patches = patches - patches.mean((1, 2), keepdims=True)
    return patches[np.argsort(patches.std((1, 2, 3)))[: int(len(patches) * _NOISE_FRACTION) + 1]]


def _synthesize_noise(rng: np.random.Generator, patches: np.ndarray, side: int) -> np.ndarray:
    """Overlap-add random `patches` under a sine window, which preserves their variance and leaves no seams."""
    count, hop = side // _NOISE_PATCH_SIDE + 2, _NOISE_PATCH_SIDE // 2
    window = np.sin(np.pi * (np.arange(_NOISE_PATCH_SIDE, dtype=np.float32) + 0.5) / _NOISE_PATCH_SIDE)
    noise = np.zeros((side, side, 3), np.float32)
    for top, left in product((0, hop), repeat=2):
        tiles = patches[rng.integers(len(patches), size=(count, count))] * np.outer(window, window)[..., None]
        noise += tiles.swapaxes(1, 2).reshape(count * _NOISE_PATCH_SIDE, -1, 3)[top : top + side, left : left + side]
    return _NOISE_BIAS * noise


def _extract_colors(images: Sequence[np.ndarray]) -> np.ndarray:
    """Return the optical densities of the pixels in objects, (n, 3), from the faintest to the densest."""
    samples = np.concatenate([apply_blur(image, 1.5)[::3, ::3].reshape(-1, 3) for image in images])
    densities = -np.log(samples.clip(0.03, 0.99))
    maxima = densities.max(1)
    return densities[np.argsort(maxima)[-max(int((maxima > _MIN_OBJECT_DENSITY).sum()), _MIN_COLOR_COUNT) :]]


@dataclass(frozen=True)
class LabAppearance:
    """The `statistics` of a lab's fields, samples of their noise with its band covariances, and their `colors`."""

    statistics: BandStatistics
    noise_patches: np.ndarray
    noise_covariances: np.ndarray
    colors: np.ndarray

    @classmethod
    def measure_images(cls, images: Sequence[np.ndarray]) -> Self:
        """Measure normalized `images` at the working scale."""
        patches = np.concatenate([_extract_noise_patches(image) for image in images])
        deviations = patches.std((1, 2, 3))
        patches = patches[deviations <= 1.5 * np.median(deviations)]  # In a crowded field, even these show cells.
        noise = BandStatistics.measure_images([1 + _synthesize_noise(np.random.default_rng(0), patches, 256)])
        return cls(BandStatistics.measure_images(images), patches, noise.covariances, _extract_colors(images))

    def fit_transform(self, source: BandStatistics) -> AppearanceTransform:
        """Return the optimal transport maps from `source`, plus the lab's noise, to the lab's statistics.

        Of all maps that match the covariances, these change colors the least. Where noise dominates, they are near
        the identity.
        """
        noise = self.noise_covariances / self.statistics.object_variance
        root = _apply_to_eigenvalues(source.normalize_covariances() + noise, 0.5)
        inverse_root, target = np.linalg.inv(root), self.statistics.normalize_covariances()
        matrices = inverse_root @ _apply_to_eigenvalues(root @ target @ root, 0.5) @ inverse_root
        cost = float(np.sqrt(np.mean(np.log(np.linalg.eigvalsh(matrices)) ** 2)))
        return AppearanceTransform(matrices, cost + _SKEWNESS_WEIGHT * abs(source.skewness - self.statistics.skewness))

    def sample_palette(self, rng: np.random.Generator) -> Palette:
        """Return a stain made of the lab's colors, in which nuclei get the densest ones."""
        colors = {
            name: self.colors[int(rng.uniform(*ranks) * len(self.colors))] * np.float32(rng.uniform(1, 1.4))
            for name, ranks in _COLOR_RANKS.items()
        }
        return Palette(True, pigment=Palette.sample_romanowsky(rng).pigment, **colors)

    def sample_noise(self, rng: np.random.Generator, side: int) -> np.ndarray:
        """Return additive noise for a normalized image, (side, side, 3)."""
        return _synthesize_noise(rng, self.noise_patches, side) * np.float32(rng.uniform(0.8, 1.15))
