"""The quality network's training data and losses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from toxoscope.core.objects import HOST_CLASSES, ObjectClass
from toxoscope.core.quality import FocusState, Modality
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.imaging.resampling import resize
from toxoscope.models.config import SCALE_BINS
from toxoscope.models.layers import encode_transmittance, get_device
from toxoscope.models.quality import STRIDE, QualityNet
from toxoscope.synthesis.canvas import apply_blur, sample_log_uniform, sample_noise
from toxoscope.synthesis.non_micrographs import render_non_micrograph
from toxoscope.synthesis.optics import Optics, perturb_stain, simulate_camera, transfer_stain
from toxoscope.synthesis.palette import create_density
from toxoscope.training.real_fields import FieldSampler, RealField
from toxoscope.training.scene_dataset import SIDE, SceneDataset

_VIEW_SIDE, _VIEW_COUNT = 96, 16
_IGNORED = 255
_DEFOCUS_UM = (1.1, 6.0)  # from this blur on, touching tachyzoites merge
_FOCUS_SCALES = (0.3, 1.7)  # log2 of px/µm: the range in which the pipeline asks for the focus map
_MIN_CONTRAST = 0.012
_NOISELESS_FRACTION = 0.2  # A field from a fine camera loses its noise when it is shrunk for this network.
_SECTION_WEIGHT, _ASPIRATE_FRACTION = 2.0, 0.2


class QualityBatch(NamedTuple):
    images: Tensor  # (n, side, side, 3) float16
    scale_targets: Tensor  # (n, len(SCALE_BINS)); all 0 if the scale cannot be known
    modalities: Tensor  # (n,) uint8
    focus_maps: Tensor  # (n, side / STRIDE, side / STRIDE) uint8


class _Specimen(NamedTuple):
    image: np.ndarray
    px_per_um: float
    modality: Modality
    scale_sigma: float = 0  # the uncertainty of log2(px_per_um); 0 if the image does not show its scale
    locations: np.ndarray = np.empty((0, 2))  # of cells, at which views are aimed


def _render_fluorescence(rng: np.random.Generator, image: np.ndarray) -> np.ndarray:
    """Make what absorbs light in the stained `image` emit it instead, in one or more dyes on a dark background."""
    densities = -cv2.log(image.clip(0.03, 1))
    densities = np.maximum(densities - np.percentile(densities, rng.uniform(30, 95)), 0) ** rng.uniform(1, 2.5)
    dyes = np.ones((3, 3)) if rng.random() < 0.4 else rng.random((3, 3)) ** 3 + rng.normal(0, 0.3, (3, 3))
    emission = np.abs(cv2.transform(densities, dyes))
    emission *= rng.uniform(120, 500) / (emission.max() + 1e-6)
    background = rng.uniform(0, 25) + rng.uniform(0, 3) * sample_noise(rng, image.shape, 0.6)[..., None]
    return NormalizedImage.from_pixels((emission + background).clip(0, 255).astype(np.uint8)).resample_region(1)


def _defocus_region(rng: np.random.Generator, image: np.ndarray, px_per_um: float) -> tuple[np.ndarray, np.ndarray]:
    """Blur none, all or one side of `image`, and return it with the FocusState of each pixel."""
    weights = np.zeros(image.shape[:2], np.float32)
    if (choice := rng.random()) < 0.33:
        y, x = np.ogrid[-1 : 1 : len(image) * 1j, -1 : 1 : len(image) * 1j]
        distances = x * np.cos(angle := rng.uniform(0, 2 * np.pi)) + y * np.sin(angle) + rng.uniform(-0.5, 0.5)
        weights += (
            1 if choice < 0.2 else (0.5 + distances * sample_log_uniform(rng, 3, 60)).clip(0, 1).astype(np.float32)
        )
        image = image + weights[..., None] * (
            apply_blur(image, sample_log_uniform(rng, *_DEFOCUS_UM) * px_per_um) - image
        )
    states = np.select([weights == 0, weights == 1], [FocusState.SHARP, FocusState.BLURRED], _IGNORED).astype(np.uint8)
    smoothed, window = apply_blur(image[..., 1], 0.7 * px_per_um), (round(12 * px_per_um),) * 2
    contrast = np.sqrt(np.abs(cv2.blur((smoothed - cv2.blur(smoothed, window)) ** 2, window)))
    states[(contrast < 2 * _MIN_CONTRAST) & (states == FocusState.BLURRED)] = _IGNORED  # sharp haze looks the same
    states[contrast < _MIN_CONTRAST] = FocusState.EMPTY
    return image, states


def _sample_real_specimen(rng: np.random.Generator, field: RealField) -> _Specimen:
    """A section in the blue of a Giemsa stain stands for a tissue fragment in an aspirate, which has to be counted."""
    px_per_um, is_section = sample_log_uniform(rng, 2, 4), field.modality is Modality.TISSUE_SECTION
    zoom = sample_log_uniform(rng, 0.6, 1.3) if is_section else 1  # cell sizes differ between tissues
    image, _ = field.sample_region(rng, SIDE, px_per_um * zoom)
    if is_section and rng.random() < _ASPIRATE_FRACTION:
        color = create_density(rng.uniform(0.8, 1.2), 1, rng.uniform(0.15, 0.5))
        return _Specimen(transfer_stain(rng, image, color), px_per_um, Modality.STAINED)
    image = perturb_stain(rng, image, 1.2 if is_section else 0.7)
    return _Specimen(image, px_per_um, field.modality, 0.22 * field.is_scale_reliable)


class QualityViews:
    """Views at many scales of rendered scenes, real `fields`, rendered fluorescence and `photographs`."""

    def __init__(self, fields: Sequence[RealField], photographs: Sequence[np.ndarray]) -> None:
        self._rendered, self._photographs = SceneDataset(reuse=12), photographs
        self._sampler = FieldSampler(fields, _SECTION_WEIGHT) if fields else None

    def _sample_specimen(self, rng: np.random.Generator) -> _Specimen:
        if rng.random() < 0.08:
            haze = 1 + rng.uniform(0, 0.015) * sample_noise(rng, (SIDE, SIDE), sample_log_uniform(rng, 1, 30))
            return _Specimen(cv2.merge([haze.astype(np.float32)] * 3), 4, Modality(int(rng.integers(2))))
        if self._sampler and rng.random() < 0.55:
            return _sample_real_specimen(rng, self._sampler.sample_field(rng))
        scene = self._rendered.sample_scene(rng)
        modality = Modality.STAINED if scene.optics is Optics.STAINED else Modality.UNSTAINED
        locations = scene.truth.filter_by_class(ObjectClass.PARASITE, *HOST_CLASSES).centers
        return _Specimen(scene.image, scene.px_per_um, modality, 0.13 * (len(locations) > 0), locations)

    def __call__(self, rng: np.random.Generator) -> QualityBatch:
        specimen, states = self._sample_specimen(rng), np.full((SIDE, SIDE), _IGNORED, np.uint8)
        if (choice := rng.random()) < 0.09:
            specimen = _Specimen(render_non_micrograph(rng, SIDE, self._photographs), 3, Modality.NOT_MICROGRAPH)
        elif choice < 0.16 and specimen.modality is not Modality.UNSTAINED:
            specimen = _Specimen(_render_fluorescence(rng, specimen.image), 3, Modality.FLUORESCENCE)
        else:
            image, states = _defocus_region(rng, specimen.image, specimen.px_per_um)
            blur_um = sample_log_uniform(rng, 0.07, 0.6 if len(specimen.locations) else 0.3)
            if rng.random() < _NOISELESS_FRACTION:
                image = apply_blur(image, blur_um * specimen.px_per_um)
            else:
                image = simulate_camera(rng, image, specimen.px_per_um, blur_um)
            if rng.random() < 0.4:  # The white balance came from bare glass outside the view, so tissue is darker.
                image = image * image.mean((0, 1)).clip(0.3, 1) ** np.float32(rng.uniform(0.2, 1.2))
            if specimen.modality is Modality.STAINED and rng.random() < 0.1:  # another stain is still a micrograph
                image = perturb_stain(rng, image[..., rng.permutation(3)], 1.5)
            if rng.random() < 0.1:
                grain = rng.uniform(0.5, 2)
                image = image + rng.uniform(0.02, 0.1) * np.dstack(
                    [sample_noise(rng, image.shape, grain) for _ in range(3)]
                )
            specimen = specimen._replace(image=image)
        views = [_sample_view(rng, specimen, states) for _ in range(_VIEW_COUNT)]
        return QualityBatch(*(torch.from_numpy(np.array(column)) for column in zip(*views, strict=True)))


def _sample_view(rng: np.random.Generator, specimen: _Specimen, states: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return one row of a QualityBatch: a region of `specimen` at a random scale, repeated where it is too small."""
    scale = (
        rng.uniform(*_FOCUS_SCALES) if rng.random() < 0.4 else rng.uniform(SCALE_BINS[0] - 0.4, SCALE_BINS[-1] + 0.6)
    )
    zoom = 2**scale / specimen.px_per_um
    side = min(round(_VIEW_SIDE / zoom), SIDE)
    center = rng.choice(specimen.locations) if len(specimen.locations) else rng.uniform(0, SIDE, 2)
    left, top = (center - side * rng.uniform(0.1, 0.9, 2)).clip(0, SIDE - side).astype(int)
    size = min(round(side * zoom), _VIEW_SIDE) if side == SIDE else _VIEW_SIDE
    image = resize(specimen.image[top : top + side, left : left + side], size, size)
    image = cv2.copyMakeBorder(image, 0, _VIEW_SIDE - size, 0, _VIEW_SIDE - size, cv2.BORDER_WRAP)
    samples = ((np.arange(STRIDE // 2, _VIEW_SIDE, STRIDE) % size) * side) // size
    focus_map = states[top + samples][:, left + samples]
    if not _FOCUS_SCALES[0] <= scale <= _FOCUS_SCALES[1]:
        focus_map[:] = _IGNORED
    scale_target = np.zeros(len(SCALE_BINS))
    if specimen.scale_sigma:
        scale_target = np.exp(-0.5 * ((SCALE_BINS - np.clip(scale, *SCALE_BINS[[0, -1]])) / specimen.scale_sigma) ** 2)
        scale_target /= scale_target.sum()
    modality = np.array(specimen.modality, np.uint8)
    return image.clip(0, 4).astype(np.float16), scale_target.astype(np.float32), modality, focus_map


def collate_views(groups: Sequence[QualityBatch]) -> QualityBatch:
    return QualityBatch(*map(torch.cat, zip(*groups, strict=True)))


def iterate_quality_losses(network: QualityNet, batches: Iterator[QualityBatch]) -> Iterator[dict[str, Tensor]]:
    """Yield the scale, modality and focus losses of `network` for each of `batches`."""
    for batch in batches:
        images, scale_targets, modalities, focus_maps = (tensor.to(get_device(network)) for tensor in batch)
        scale_logits, modality_logits, focus_logits = network(encode_transmittance(images.permute(0, 3, 1, 2).float()))
        focus_losses = functional.cross_entropy(
            focus_logits, focus_maps.long(), ignore_index=_IGNORED, reduction="none"
        )
        yield {
            "scale": functional.cross_entropy(scale_logits, scale_targets),
            "modality": functional.cross_entropy(modality_logits, modalities.long()),
            "focus": 2 * focus_losses.mean(),
        }
