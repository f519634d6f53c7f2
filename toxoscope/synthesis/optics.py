"""Image formation: contrast methods, the camera, and burned-in overlays."""

import string
from enum import StrEnum

import cv2
import numpy as np

from toxoscope.imaging.illumination import estimate_background_level
from toxoscope.synthesis.canvas import (
    apply_blur,
    get_unit_vector,
    interpolate_linearly,
    sample_log_uniform,
    sample_noise,
)

GRAY_CAMERA_PROBABILITY = 0.2
_LETTERS = list(string.ascii_letters + string.digits * 3 + "    (),'/:%" * 2)


class Optics(StrEnum):
    STAINED = "stained"
    BRIGHT_FIELD = "bright field"
    PHASE = "phase contrast"
    DIC = "DIC"


def simulate_optics(
    rng: np.random.Generator,
    density: np.ndarray,
    optics: Optics,
    px_per_um: float,
    bright_probability: float = 0.25,
    reversal_probability: float = 0.2,
    fringe_probability: float = 0.25,
) -> np.ndarray:
    """Convert `density`, (3, height, width), to brightness relative to the background, (height, width, 3).

    Args:
        bright_probability: In bright field, that of the side of the focal plane on which thin objects are bright.
        reversal_probability: In phase contrast, that of objects thick enough to turn bright.
        fringe_probability: In bright field and phase contrast, that of `add_color_fringes`.
    """
    if optics is Optics.STAINED:
        return cv2.merge(list(np.exp(-density)))
    uniform = rng.uniform
    path = apply_blur(density.mean(0), uniform(0.08, 0.2) * px_per_um)
    if optics is Optics.PHASE:  # the phase ring also passes low frequencies: halos and shade-off
        shift = path - uniform(0.75, 1) * apply_blur(path, sample_log_uniform(rng, 0.7, 3) * px_per_um)
        reversal = uniform(1.5, 4) * shift.clip(0) ** 2 if rng.random() < reversal_probability else 0
        signal = (reversal - shift) * sample_log_uniform(rng, 1, 3.2) + uniform(0, 2.2) * (path - 1.1).clip(0, 0.6)
    elif optics is Optics.DIC:  # the slope of the path along the shear
        dy, dx = np.gradient(path)
        shear = get_unit_vector(uniform(0, 2 * np.pi)) * px_per_um * sample_log_uniform(rng, 0.35, 1.1)
        signal = shear[0] * dx + shear[1] * dy - uniform(0, 0.12) * path
    else:  # slight defocus shows the curvature of the path
        sigma = sample_log_uniform(rng, 0.18, 0.8) * px_per_um
        curvature = apply_blur(path, sigma) - apply_blur(path, 1.8 * sigma)
        gain = sample_log_uniform(rng, 1.6, 4.5)  # With less, the cells are below the noise.
        signal = (
            rng.choice([-1, 1], p=[1 - bright_probability, bright_probability]) * gain * curvature
            - uniform(0.02, 0.25) * path
        )
        if rng.random() < 0.5:  # A thick round cell acts as a lens: a bright center in a dark ring.
            lens = (path - 0.9).clip(0, 0.7)
            signal += uniform(1, 3) * (apply_blur(lens, sigma) - 0.7 * apply_blur(lens, 3 * sigma))
    # The knee keeps dark objects from turning black: direct light always reaches the camera.
    signal = np.where(signal < 0, 1.6 * np.tanh(signal / 1.6), signal.clip(max=1.2)).astype(np.float32)
    image = cv2.merge([np.exp(signal)] * 3)
    has_fringes = optics is not Optics.DIC and rng.random() < fringe_probability
    return add_color_fringes(rng, image, px_per_um) if has_fringes else image


def add_color_fringes(rng: np.random.Generator, image: np.ndarray, px_per_um: float) -> np.ndarray:
    """Return the normalized `image` with the green and magenta fringes of axial chromatic aberration."""
    signal, uniform = np.log(np.maximum(image[..., 1], 0.02)), rng.uniform
    fringe = (signal - apply_blur(signal, uniform(0.4, 1) * px_per_um)) * uniform(0.15, 0.6)
    return image * cv2.merge([np.exp(weight * fringe) for weight in (-uniform(0.5, 1.5), 0.6, uniform(-0.6, 0.3))])


def perturb_stain(rng: np.random.Generator, image: np.ndarray, strength: float) -> np.ndarray:
    """Randomly change the depth, saturation and hue of the normalized `image`, in proportion to `strength`."""
    average = np.full((3, 3), 1 / 3)
    saturation, depth = np.exp(rng.normal(0, (0.3 * strength, 0.25 * strength)))
    mixing = depth * (average + saturation * (np.eye(3) - average)) + rng.normal(0, 0.05 * strength, (3, 3))
    return cv2.exp(cv2.transform(cv2.log(np.maximum(image, 0.02)), mixing))


def transfer_stain(rng: np.random.Generator, image: np.ndarray, color: np.ndarray) -> np.ndarray:
    """Give the normalized `image` the hue of the optical densities `color`, (3,), with a part of its own chroma."""
    densities = -cv2.log(np.maximum(image, 0.02))
    chroma = rng.uniform(0, 0.5) * (np.eye(3) - 1 / 3)
    matrix = sample_log_uniform(rng, 0.7, 2) * (np.outer(color / color.mean(), np.full(3, 1 / 3)) + chroma)
    return cv2.exp(-cv2.transform(densities, matrix))


def draw_overlay(rng: np.random.Generator, image: np.ndarray, protected_points: np.ndarray | None = None) -> None:
    """Burn in a caption, a scale bar, an arrow or a box, unless it would cover `protected_points`, (n, 2)."""
    colors = [(0, 0, 0), (0, 0, 0), (2, 2, 2), (1.2, 0.1, 0.1), (0.1, 0.3, 1.3), (0.1, 0.1, 0.7), (1.3, 1.3, 0.1)]
    ink, thickness = np.zeros(image.shape[:2], np.uint8), int(rng.integers(1, 4))
    x, y, dx, dy = (int(value) for value in (*rng.integers(0, len(image), 2), *rng.integers(-60, 60, 2)))
    variant = rng.random()
    if variant < 0.55:
        font, size = (
            int(rng.integers(8)) | cv2.FONT_ITALIC * int(rng.random() < 0.3),
            sample_log_uniform(rng, 0.25, 1.4),
        )
        for line_index in range(rng.choice([1, 1, 2, 3])):
            text = "".join(rng.choice(_LETTERS, rng.integers(1, 14)))
            cv2.putText(ink, text, (x - 40, y - int(34 * size * line_index)), font, size, 255, thickness, cv2.LINE_AA)
        if rng.random() < 0.5:
            cv2.line(ink, (x, y + 6), (x + abs(dx) + 15, y + 6), 255, thickness)
    elif variant < 0.72:
        cv2.arrowedLine(ink, (x, y), (x + dx, y + dy), 255, thickness, cv2.LINE_AA, tipLength=0.3)
    else:  # A box often frames a parasite.
        if protected_points is not None and len(protected_points):
            dx, dy = rng.integers(26, 56, 2).tolist()
            x, y = (rng.choice(protected_points) - (dx / 2, dy / 2)).astype(int).tolist()
        cv2.rectangle(ink, (x, y), (x + dx, y + dy), 255, thickness)
    if protected_points is not None:
        columns, rows = protected_points.astype(int).clip(0, len(image) - 1).T
        if cv2.dilate(ink, np.ones((9, 9), np.uint8))[rows, columns].any():
            return
    image += ink[..., None] / np.float32(255) * (np.array(colors[rng.integers(len(colors))], np.float32) - image)


def simulate_camera(
    rng: np.random.Generator,
    image: np.ndarray,
    px_per_um: float,
    blur_sigma_um: float = 0.15,
    defocus_um: float = 0,
    gray_probability: float = GRAY_CAMERA_PROBABILITY,
    protected_points: np.ndarray | None = None,
    variability: float = 1,
) -> np.ndarray:
    """Return the square normalized `image` as a random camera records it, with noise, compression and overlays.

    Args:
        blur_sigma_um: The standard deviation of the camera's own blur, which also sets its resolution.
        defocus_um: The standard deviation of an additional blur.
        gray_probability: The probability of a monochrome camera.
        protected_points: (n, 2), pixel positions that no overlay may cover.
        variability: From 0 to 1. Below 1, the noise and the changes of color, contrast and tone are milder.
    """
    uniform = rng.uniform
    side, distortion = len(image), interpolate_linearly(0.4, 1, variability)
    image = apply_blur(perturb_stain(rng, image, 0.6 * distortion), np.hypot(blur_sigma_um, defocus_um) * px_per_um)
    if rng.random() < 0.25:  # lateral chromatic aberration
        channel = rng.choice([0, 2])
        shift = np.hstack([np.eye(2), rng.normal(0, 0.12 * px_per_um, (2, 1))])
        image[..., channel] = cv2.warpAffine(image[..., channel], shift, (side, side), borderMode=cv2.BORDER_REFLECT)
    if rng.random() < 0.2:
        draw_overlay(rng, image, protected_points)
    sensor_px_per_um = np.clip(uniform(0.8, 2) / blur_sigma_um, 1.8, px_per_um)
    sensor_side = round(side * sensor_px_per_um / px_per_um)
    image = cv2.resize(image, (sensor_side, sensor_side), interpolation=cv2.INTER_AREA)
    noise_level, noise_sigma_px = sample_log_uniform(rng, 0.002, 0.03 * distortion), uniform(0.4, 1.1)
    channel_noise = cv2.merge([sample_noise(rng, image.shape, noise_sigma_px) for _ in range(3)])
    image = image + cv2.transform(channel_noise, noise_level * (0.5 + uniform(0, 0.8) * np.eye(3)))
    if rng.random() < 0.2 + blur_sigma_um:  # sharpening, with its halos
        image += uniform(0.2, 0.8 + 3.5 * blur_sigma_um) * (
            image - apply_blur(image, uniform(1.2, 3) * blur_sigma_um * sensor_px_per_um)
        )
    if rng.random() < 0.3:  # a contrast stretch or stray light
        image = 1 + (image - 1) * sample_log_uniform(rng, 0.6, 1.6) ** distortion
    if rng.random() < 0.25:  # a tone curve
        image = cv2.pow(np.maximum(image, 0), sample_log_uniform(rng, 0.7, 1.6) ** distortion)
    if rng.random() < gray_probability:
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    white_level = sample_log_uniform(rng, 110, 265)
    pixels = (image * white_level).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(uniform(55, 98))])[1]
        pixels = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    image = cv2.resize(pixels.astype(np.float32), (side, side), interpolation=cv2.INTER_CUBIC)
    # White balance is an estimate, so its errors are simulated too.
    level = (
        estimate_background_level(image[::4, ::4].reshape(-1, 3)) + 0.1 if rng.random() < 0.7 else min(white_level, 255)
    )
    tint = rng.normal(0, 0.012, 3) * (np.ptp(pixels[::8, ::8], axis=2).max() > 2)
    return cv2.transform(image, np.diag(np.exp(rng.normal(0, 0.025) + tint) / np.maximum(level, 0.3 * white_level)))
