"""A drawing surface of optical density, with coordinates in µm, that collects the annotations of its objects."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from toxoscope.core.geometry import RAY_DIRECTIONS
from toxoscope.core.objects import Annotations, ObjectClass

_NOISE_SIDE = 512
_RAY_STEPS = 32
_SUPERSAMPLING = 3


def apply_blur(image: np.ndarray, sigma: float) -> np.ndarray:
    """Return `image` after a Gaussian blur of `sigma` pixels."""
    return cv2.GaussianBlur(image, (0, 0), max(sigma, 0.05))


def interpolate_linearly(typical: float, extreme: float, variability: float) -> float:
    """Return `typical` at a `variability` of 0, and exactly `extreme` at 1."""
    return (1 - variability) * typical + variability * extreme


def sample_log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def get_unit_vector(angle: float | np.ndarray) -> np.ndarray:
    """Return the cosine and the sine of `angle`, in radians, stacked along the first axis."""
    return np.array([np.cos(angle), np.sin(angle)])


@cache
def _get_noise_texture(half_octaves: int) -> np.ndarray:
    white = np.random.default_rng(half_octaves + 100).standard_normal((_NOISE_SIDE, _NOISE_SIDE), np.float32)
    texture = apply_blur(white, 2 ** (half_octaves / 2))
    return (texture - texture.mean()) / texture.std()


def sample_noise(rng: np.random.Generator, shape: tuple[int, ...], sigma_px: float) -> np.ndarray:
    """Return Gaussian noise of unit variance and of `shape[:2]`, smoothed with `sigma_px`."""
    texture = _get_noise_texture(int(np.clip(round(2 * np.log2(sigma_px)), -2, 10)))
    height, width = shape[:2]
    if max(height, width) > _NOISE_SIDE:
        texture = np.pad(texture, (0, max(height, width)), "symmetric")
    top, left = (int(rng.random() * (len(texture) - side)) for side in (height, width))
    return texture[top : top + height, left : left + width]


@dataclass(frozen=True)
class Patch:
    """The part of a canvas around one object. Lengths are in µm, and masks are floats from 0 to 1.

    Attributes:
        position: The (x, y) of the object on the canvas.
        window: The rows and columns of the canvas that the patch covers.
        u: (height, width), each pixel's coordinate along the object.
        v: (height, width), each pixel's coordinate across the object.
    """

    canvas: Canvas
    position: np.ndarray
    window: tuple[slice, slice]
    u: np.ndarray
    v: np.ndarray

    def sample_noise(self, sigma_um: float) -> np.ndarray:
        return sample_noise(self.canvas.rng, self.u.shape, sigma_um * self.canvas.px_per_um)

    def mask_depth(self, depth: np.ndarray, edge_width: float = 0.0) -> np.ndarray:
        """Return the mask of `depth` > 0, a signed distance. Its edge is `edge_width` or one pixel wide."""
        return (depth / max(edge_width, 1 / self.canvas.px_per_um) + 0.5).clip(0, 1)

    def mask_ellipse(
        self, a: float, b: float, u: float = 0, v: float = 0, *, roughness: float = 0, edge_width: float = 0
    ) -> np.ndarray:
        """Return the mask of an ellipse with semi-axes `a` and `b` at (`u`, `v`), with `roughness` µm of noise."""
        depth = (1 - np.sqrt(((self.u - u) / a) ** 2 + ((self.v - v) / b) ** 2)) * min(a, b)
        return self.mask_depth(depth + roughness * self.sample_noise(min(a, b) / 3) if roughness else depth, edge_width)

    def mask_polyline(self, points: np.ndarray, half_widths: np.ndarray) -> np.ndarray:
        """Return the mask of a polyline through `points`, (n, 2) in (u, v). The patch must have angle 0."""
        height, width = self.u.shape
        scale = _SUPERSAMPLING * self.canvas.px_per_um
        mask = np.zeros((height * _SUPERSAMPLING, width * _SUPERSAMPLING), np.uint8)
        vertices = np.round((points - (self.u[0, 0], self.v[0, 0])) * scale + 1).astype(int).tolist()
        for start, end, half_width in zip(vertices, vertices[1:], half_widths.tolist(), strict=False):
            cv2.line(mask, start, end, 255, max(round(2 * half_width * scale - 1), 1))
        return cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA) / np.float32(255)

    def mask_granules(self, sigma_um: float, threshold: float) -> np.ndarray:
        """Return a mask of granules of size `sigma_um`, where noise exceeds `threshold` standard deviations."""
        return (2 * (self.sample_noise(sigma_um) - threshold)).clip(0, 1)

    def get_arc_coordinates(self, curvature: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the coordinates along and across a circular arc through the center, of `curvature` per µm."""
        radius = 1 / max(curvature, 1e-3)
        return radius * np.arctan2(self.u, radius - self.v), radius - np.hypot(self.u, radius - self.v)

    def add_density(self, amount: np.ndarray, color: np.ndarray) -> None:
        """Add the optical densities `color`, (3,), weighted by `amount`, (height, width)."""
        self.canvas.density[(slice(None), *self.window)] += color[:, None, None] * amount

    def remove_density(self, amount: np.ndarray) -> None:
        """Remove the fraction `amount` of the density that is already here. Parasites are never erased."""
        self.canvas.density[(slice(None), *self.window)] *= 1 - amount * ~self.canvas.parasite_mask[self.window]

    def covers_parasite(self, mask: np.ndarray) -> bool:
        """Return whether `mask` comes within 1.5 µm of the center of a parasite, along x and y."""
        margin = round(1.5 * self.canvas.px_per_um)
        for center, _, class_id, _ in self.canvas.records:
            if class_id is ObjectClass.PARASITE:
                x, y = int(center[0]) - self.window[1].start, int(center[1]) - self.window[0].start
                near = mask[max(y - margin, 0) : max(y + margin, 0), max(x - margin, 0) : max(x + margin, 0)]
                if near.size and near.max() > 0.3:
                    return True
        return False

    def add_annotation(self, mask: np.ndarray, class_id: ObjectClass, *, intracellular: bool = False) -> None:
        """Annotate `mask` as an object of `class_id`, and mark its pixels as occupied."""
        canvas = self.canvas
        canvas.occupied[self.window] |= mask > 0.5
        if class_id is ObjectClass.PARASITE:
            canvas.parasite_mask[self.window] |= mask > 0.5
        step = max(mask.shape) / (1.6 * _RAY_STEPS)
        center = self.position * canvas.px_per_um
        start = center - (self.window[1].start + 0.5, self.window[0].start + 0.5)
        points = start + RAY_DIRECTIONS[:, None] * (np.arange(_RAY_STEPS)[:, None] + 0.5) * step
        x, y = points.astype(np.float32).transpose(2, 0, 1)
        samples = cv2.remap(mask.astype(np.float32), x, y, cv2.INTER_LINEAR)
        canvas.records.append((center, np.maximum(samples.sum(1) * step, 1), class_id, intracellular))


class Canvas:
    """A square field of `side_px` pixels.

    Attributes:
        density: (3, side_px, side_px), the optical density in red, green and blue.
        occupied: (side_px, side_px) bool, the pixels that new objects avoid.
        cytoplasm: (side_px, side_px), the mask of nucleated cells.
        records: The center and rays in pixels, the class and the intracellular flag of each object.
    """

    def __init__(self, rng: np.random.Generator, side_px: int, px_per_um: float) -> None:
        self.rng = rng
        self.px_per_um = px_per_um
        self.side_px = side_px
        self.side_um = side_px / px_per_um
        self.density = np.zeros((3, side_px, side_px), np.float32)
        self.occupied = np.zeros((side_px, side_px), bool)
        self.parasite_mask = np.zeros((side_px, side_px), bool)
        self.cytoplasm = np.zeros((side_px, side_px), np.float32)
        self.records: list[tuple[np.ndarray, np.ndarray, ObjectClass, bool]] = []

    def create_patch(self, position: np.ndarray, half_side: float, angle: float | None = None) -> Patch:
        """Return the patch within `half_side` µm of `position`, with its u axis at `angle` or at random."""
        angle = self.rng.uniform(0, 2 * np.pi) if angle is None else angle
        x, y = (float(value) * self.px_per_um for value in position)
        half_side_px = half_side * self.px_per_um + 2
        left, top = (min(max(int(value - half_side_px), 0), self.side_px - 1) for value in (x, y))
        right, bottom = (min(max(int(value + half_side_px), 1), self.side_px) for value in (x, y))
        dx = (np.arange(left, right, dtype=np.float32) + (0.5 - x)) / self.px_per_um
        dy = (np.arange(top, bottom, dtype=np.float32)[:, None] + (0.5 - y)) / self.px_per_um
        cos, sin = float(np.cos(angle)), float(np.sin(angle))
        return Patch(self, position, (slice(top, bottom), slice(left, right)), dx * cos + dy * sin, dy * cos - dx * sin)

    def create_full_patch(self) -> Patch:
        return self.create_patch(np.full(2, self.side_um / 2), self.side_um)

    def sample_position(self) -> np.ndarray:
        return self.rng.uniform(0, self.side_um, 2)

    def contains_point(self, position: np.ndarray) -> bool:
        return bool(0 <= position[0] < self.side_um and 0 <= position[1] < self.side_um)

    def measure_occupancy(self, points: np.ndarray) -> float:
        """Return the fraction of `points`, (n, 2) in µm, that lie on occupied pixels."""
        x, y = (points * self.px_per_um).astype(int).clip(0, self.side_px - 1).T
        return float(self.occupied[y, x].mean())

    def find_free_position(self, radius: float, max_occupancy: float = 0.2) -> np.ndarray | None:
        """Return a position for a disk of `radius` µm, or None if eight trials exceed `max_occupancy`."""
        probes = np.concatenate([RAY_DIRECTIONS[::2] * 0.85, RAY_DIRECTIONS[1::4] * 0.35]) * radius
        positions = (self.sample_position() for _ in range(8))
        return next(
            (position for position in positions if self.measure_occupancy(position + probes) <= max_occupancy), None
        )

    def sample_count(self, area_density: float) -> int:
        """Return a Poisson count for this canvas, at `area_density` objects per 100 × 100 µm."""
        return int(self.rng.poisson(area_density * self.side_um**2 / 1e4))

    @property
    def truth(self) -> Annotations:
        return Annotations.from_arrays(*zip(*self.records, strict=True))
