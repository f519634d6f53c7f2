"""Training a whole model from parasite-free fields, source pictures and the renderer."""

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from msgspec import structs
from torch import Tensor, nn

from toxoscope.core.errors import ToxoscopeError
from toxoscope.inference import parallel
from toxoscope.models.bundle import DetectionModel, ModelBundle
from toxoscope.models.config import ModelConfig
from toxoscope.models.layers import get_device
from toxoscope.models.quality import QualityNet
from toxoscope.models.serialization import save_model
from toxoscope.training.batches import collate_scenes, iterate_batches
from toxoscope.training.calibration import calibrate_config, collect_samples
from toxoscope.training.fcgan import create_source_crops
from toxoscope.training.joint_losses import iterate_joint_losses
from toxoscope.training.quality import QualityViews, collate_views, iterate_quality_losses
from toxoscope.training.real_fields import RealField
from toxoscope.training.scene_dataset import SceneSampler
from toxoscope.training.trainer import LossFactory, Progress, prepare_checkpoint_directory, train_network
from toxoscope.training.training_scenes import MixedScenes, TrainingScenes

_UNTRAINED_CONFIG = ModelConfig(extractor_widths=(24, 48, 64, 96))

Losses = Iterator[dict[str, Tensor]]


@dataclass(frozen=True)
class TrainingConfig:
    """The defaults suit a GPU with 16 cores.

    Attributes:
        detection_steps: Of the detector and the FCGAN together.
        batch_size: In scenes.
        freezes_batch_norm: Whether the detector keeps its batch statistics, which a few scenes estimate poorly.
        gray_factor: For separate gray networks, multiplies `detection_steps`; its square root, `learning_rate`.
        freezes_detector: Whether its weights and batch statistics stay as they are, so that only the FCGAN learns.
    """

    seed: int = 0
    detection_steps: int = 6000
    quality_steps: int = 3000
    calibration_scenes: int = 1500
    batch_size: int = 32
    learning_rate: float = 3e-3
    freezes_batch_norm: bool = False
    gray_factor: float = 1.0
    freezes_detector: bool = False

    @classmethod
    def for_device(cls, device: torch.device, seed: int, *, is_resumed: bool) -> Self:
        """Return a lower learning rate if training `is_resumed` from a model, and smaller batches for a CPU."""
        config = cls(seed, learning_rate=cls.learning_rate / (3 if is_resumed else 1))
        if device.type != "cpu":
            return config
        return replace(config, batch_size=4, calibration_scenes=500, freezes_batch_norm=is_resumed)


@dataclass(frozen=True)
class TrainingData:
    """What a model learns from, besides the renderer.

    Attributes:
        fields: Parasite-free fields to train on.
        held_out_fields: Others, preferably of other sources, on which the scores are calibrated.
        source_pictures: Bananas on white, the FCGAN's source domain.
        photographs: Pictures that are no micrographs.
    """

    fields: Sequence[RealField]
    held_out_fields: Sequence[RealField]
    source_pictures: Sequence[np.ndarray]
    photographs: Sequence[np.ndarray] = field(default_factory=list)

    def compute_digest(self) -> str:
        digest = hashlib.sha256()
        for real_field in (*self.fields, *self.held_out_fields):
            digest.update(real_field.pixels.tobytes() + f"{real_field.px_per_um:.4g} {real_field.modality}".encode())
        for picture in (*self.source_pictures, *self.photographs):
            digest.update(picture.tobytes())
        return digest.hexdigest()


def create_untrained_model(seed: int) -> ModelBundle:
    """Return a model with random weights, whose networks serve fields with and without color."""
    torch.manual_seed(seed)
    return ModelBundle(DetectionModel(_UNTRAINED_CONFIG))


def copy_weights(source: nn.Module, target: nn.Module) -> None:
    """Copy each tensor of `source` into `target`, which may have narrower layers: these get the first channels."""
    source_tensors = source.state_dict()
    for key, tensor in target.state_dict().items():
        tensor.copy_(source_tensors[key][tuple(map(slice, tensor.shape))])


def _count_workers(device: torch.device) -> int:
    """On a CPU the networks need the cores; beside a GPU the cores would be idle."""
    return 0 if device.type == "cpu" else (os.cpu_count() or 1) - 1


def train_model(
    start: ModelBundle,
    config: TrainingConfig,
    data: TrainingData,
    output_path: Path,
    device: torch.device,
    provenance: Mapping[str, Any] | None = None,
    only_stages: Collection[str] = (),
) -> Iterator[Progress]:
    """Train and calibrate every network of `start`, and write the model to `output_path`.

    An interrupted run resumes from its checkpoints. `provenance` is stored in the model, beside `config`.

    Args:
        only_stages: Train only these of "detection", "gray detection" and "quality", and leave the calibrations
            as they are. The stages are independent, so several processes can share the work.
    """
    if start.config.categories:
        raise ToxoscopeError("A model that was trained from boxes can only be trained further from boxes.")
    sources = create_source_crops(data.source_pictures, np.random.default_rng(config.seed))
    if not len(sources):
        raise ToxoscopeError("No source picture shows one long object on a white background.")
    description = asdict(config) | {"from": start.label, "data": data.compute_digest()}
    checkpoint_directory = prepare_checkpoint_directory(output_path, description)
    torch.manual_seed(config.seed)
    primary, quality_net = start.primary, start.quality_net or QualityNet()
    gray = start.gray or primary.share_networks(structs.replace(primary.config, normalizes_contrast=True))
    bundle = ModelBundle(primary, gray, quality_net).to_device(device)
    worker_count = _count_workers(device)
    options = config.seed, checkpoint_directory, 1 if worker_count else parallel.CORE_COUNT

    def create_detection_losses(model: DetectionModel, sample_scene: SceneSampler, rng: np.random.Generator) -> Losses:
        batches = iterate_batches(sample_scene, collate_scenes, config.batch_size, worker_count, rng)
        model.detector.requires_grad_(not config.freezes_detector)
        model.detector.train(not (config.freezes_batch_norm or config.freezes_detector))
        yield from iterate_joint_losses(model, batches, sources, rng)

    def create_quality_losses(rng: np.random.Generator) -> Losses:
        pictures = [*data.photographs, *data.source_pictures[:: len(data.source_pictures) // 20 + 1]]
        views = QualityViews(data.fields, pictures)
        return iterate_quality_losses(
            quality_net, iterate_batches(views, collate_views, max(config.batch_size // 3, 3), worker_count, rng)
        )

    color_scenes, gray_scenes = (TrainingScenes(data.fields, grayscale=grayscale) for grayscale in (False, True))
    scenes = MixedScenes(color_scenes, gray_scenes) if gray.detector is primary.detector else color_scenes
    steps, rate = config.detection_steps, config.learning_rate
    stages: dict[str, tuple[nn.Module, LossFactory, int, float]] = {
        "detection": (primary, partial(create_detection_losses, primary, scenes), steps, rate),
        "quality": (quality_net, create_quality_losses, config.quality_steps, rate),
    }
    if scenes is color_scenes:
        schedule = round(steps * config.gray_factor), rate * config.gray_factor**0.5
        stages["gray detection"] = gray, partial(create_detection_losses, gray, gray_scenes), *schedule
    for stage in only_stages or stages:
        yield from train_network(stage, *stages[stage], *options)
    if not only_stages:
        yield from calibrate_model(bundle, data.held_out_fields, config.calibration_scenes, config.seed)
    save_named_model(bundle, output_path, description | dict(provenance or {}))


def calibrate_model(
    bundle: ModelBundle, held_out_fields: Sequence[RealField], scene_count: int, seed: int, *, skip_gray: bool = False
) -> Iterator[Progress]:
    """Fit the color calibrations of `bundle` and, unless `skip_gray`, the gray ones, each on `scene_count` scenes."""
    rng, done, worker_count = np.random.default_rng([seed, 1]), count(1), _count_workers(get_device(bundle))
    grayscale_flags = (False,) if skip_gray else (False, True)
    for grayscale in grayscale_flags:
        model, scenes = bundle.select_model(grayscale), TrainingScenes(held_out_fields, grayscale=grayscale, reuse=2)
        samples = []
        for (scene,) in islice(iterate_batches(scenes, list, 1, worker_count, rng), scene_count):
            samples.append(collect_samples(model, scene))
            yield Progress("calibration", next(done), len(grayscale_flags) * scene_count)
        model.config = calibrate_config(model.config, samples)


def save_named_model(bundle: ModelBundle, output_path: Path, provenance: dict[str, Any]) -> None:
    """Write `bundle` with the name of its file, and with `provenance`."""
    for model in (bundle.primary, bundle.select_model(grayscale=True)):
        model.config = structs.replace(model.config, name=output_path.stem, provenance=provenance)
    save_model(bundle, output_path)
