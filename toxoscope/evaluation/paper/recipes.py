"""The training procedure of each row of the paper's Table 1, and of Toxoscope's own FCGAN."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from toxoscope.core.objects import ObjectClass
from toxoscope.evaluation.paper.datasets import CropDataset
from toxoscope.evaluation.paper.networks import Backbone, UnsupervisedClassifier, create_paper_networks
from toxoscope.models.config import CropSpec, ModelConfig
from toxoscope.models.fcgan import FEATURE_COUNT, Adversaries, Classifier
from toxoscope.models.layers import encode_images
from toxoscope.training.fcgan import FcganSteps, iterate_fcgan_losses
from toxoscope.training.losses import OURS, WITHOUT_SOURCES, Method
from toxoscope.training.trainer import LossFactory, Progress, train_network

_PAPER_STEPS, _MAX_STALLED_STEPS, _MAX_EXTRA_STEPS = 4000, 5, 100
_SUPERVISED_STEPS, _SUPERVISED_BATCH_SIZE = 200, 16
_SMALL_FCGAN_STEPS, _SMALL_FCGAN_SIZE = 1200, 32
_GAN_WEIGHTS = {"generators": 1.0, "discriminators": 1.0}
_PAPER_METHOD = Method(_GAN_WEIGHTS | {"fuzzy": 1.0, "cycle": 10.0}, "host")
# The timm model of each family, and its minimum input side in pixels.
_BACKBONES = {"Vgg": ("vgg16.tv_in1k", 64), "Res": ("resnet18.a1_in1k", 64), "Google": ("inception_v4.tf_in1k", 80)}


@dataclass(frozen=True)
class Trial:
    """One run of one row.

    Attributes:
        crops: The training set. A row that does not use labels reads only its images.
        sources: The source domain's images, of the same size as `crops`.
        step_factor: Multiplies every number of training steps.
    """

    name: str
    crops: CropDataset
    sources: np.ndarray
    seed: int
    step_factor: float
    device: torch.device
    checkpoint_directory: Path | None = None

    @property
    def size(self) -> int:
        return self.crops.images.shape[1]

    def scale_steps(self, step_count: int) -> int:
        return max(round(step_count * self.step_factor), 2)

    def sample_batch(self, rng: np.random.Generator, images: np.ndarray, count: int) -> Tensor:
        """Return up to `count` of `images`, without replacement and encoded."""
        return encode_images(images[rng.permutation(len(images))[:count]], self.device)

    def move_to_device(self, *networks: nn.Module) -> nn.Module:
        """Move `networks` in place, and return them as one module in evaluation mode."""
        return nn.ModuleList(networks).to(self.device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]

    def train_network(
        self, network: nn.Module, create_losses: LossFactory, step_count: int, learning_rate: float | dict
    ) -> Iterator[Progress]:
        return train_network(
            self.name, network, create_losses, step_count, learning_rate, self.seed, self.checkpoint_directory
        )

    def fit_centers(self, classifier: UnsupervisedClassifier, max_crop_count: int) -> None:
        rng = np.random.default_rng(self.seed)
        crops = self.sample_batch(rng, self.crops.images, max_crop_count)
        classifier.eval().fit_centers(crops, self.sample_batch(rng, self.sources, min(max_crop_count, 50)))


TrainingRun = Generator[Progress, None, Classifier]


def stop_early(updates: Iterator[Progress], min_step_count: int) -> Iterator[Progress]:
    """Yield `updates` until, after `min_step_count` steps, the fuzzy loss has not fallen for _MAX_STALLED_STEPS."""
    best_loss, stalled_count = np.inf, 0
    for progress in updates:
        yield progress
        if progress.done >= min_step_count:
            loss = progress.losses.get("fuzzy", np.inf)
            best_loss, stalled_count = (loss, 0) if loss < best_loss else (best_loss, stalled_count + 1)
            if stalled_count == _MAX_STALLED_STEPS:
                return


def _train_paper_fcgan(method: Method, trial: Trial) -> TrainingRun:
    classifier, adversaries = create_paper_networks(trial.size)
    network, min_step_count = trial.move_to_device(classifier, adversaries), trial.scale_steps(_PAPER_STEPS)

    def iterate_losses(rng: np.random.Generator) -> Iterator[dict[str, Tensor]]:
        steps, any_class_mask = FcganSteps(method, classifier, adversaries), torch.ones(1, 2, device=trial.device) > 0
        while True:
            crops, sources = (trial.sample_batch(rng, images, 1) for images in (trial.crops.images, trial.sources))
            yield steps(crops, any_class_mask, sources)[0]

    trial.fit_centers(classifier, min(min_step_count, 100))
    learning_rates = {classifier.translator: 2e-4, adversaries: 2e-4, classifier.extractor: 2e-6}
    updates = trial.train_network(network, iterate_losses, min_step_count + _MAX_EXTRA_STEPS, learning_rates)
    yield from stop_early(updates, min_step_count)
    trial.fit_centers(classifier, 1000)
    return classifier


def _create_backbone(family: str, trial: Trial) -> Backbone:
    model_name, min_side = _BACKBONES[family]
    return Backbone(model_name, max(min_side, trial.size))


def _cluster_backbone_features(family: str, trial: Trial) -> TrainingRun:
    classifier = UnsupervisedClassifier(nn.Identity(), nn.Sequential(_create_backbone(family, trial)))
    trial.move_to_device(classifier)
    trial.fit_centers(classifier, 1000)
    yield Progress(trial.name, 1, 1)
    return classifier


def _sample_labeled_crops(crops: CropDataset, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return `count` images after a random quarter turn, and their one-hot classes, (count, 2)."""
    rows = rng.integers(len(crops.images), size=count)
    images = np.rot90(crops.images[rows], int(rng.integers(4)), (1, 2))
    return np.ascontiguousarray(images), np.column_stack([crops.is_parasite[rows], ~crops.is_parasite[rows]])


def _fine_tune_backbone(family: str, trial: Trial) -> TrainingRun:
    backbone = _create_backbone(family, trial)
    head = nn.Linear(backbone.feature_count, FEATURE_COUNT)
    centers, is_parasite_center = torch.eye(2, FEATURE_COUNT), torch.tensor([True, False])
    classifier = Classifier(nn.Identity(), nn.Sequential(backbone, head), centers, is_parasite_center)

    def iterate_losses(rng: np.random.Generator) -> Iterator[dict[str, Tensor]]:
        steps = FcganSteps(WITHOUT_SOURCES, classifier, Adversaries())
        while True:
            images, allowed_class_mask = _sample_labeled_crops(trial.crops, _SUPERVISED_BATCH_SIZE, rng)
            crops = encode_images(images, trial.device)
            yield steps(crops, torch.from_numpy(allowed_class_mask).to(trial.device), crops[:0])[0]

    network, step_count = trial.move_to_device(classifier), trial.scale_steps(_SUPERVISED_STEPS)
    yield from trial.train_network(network, iterate_losses, step_count, {backbone: 1e-4, head: 1e-3})
    return classifier


def _train_small_fcgan(trial: Trial, *, has_translator: bool) -> TrainingRun:
    crop_spec, adversaries = CropSpec(_SMALL_FCGAN_SIZE, _SMALL_FCGAN_SIZE, 1, 1), Adversaries()
    classifier = Classifier.create_small(
        ModelConfig(crop_spec=crop_spec), np.array([ObjectClass.PARASITE, ObjectClass.OTHER])
    )
    if not has_translator:
        classifier.translator = nn.Identity()
    steps = FcganSteps(OURS if has_translator else WITHOUT_SOURCES, classifier, adversaries)
    sample_crops = partial(_sample_labeled_crops, trial.crops, 64)
    create_losses = partial(iterate_fcgan_losses, steps, crop_spec, sample_crops, trial.sources)
    network = trial.move_to_device(classifier, adversaries)
    yield from trial.train_network(network, create_losses, trial.scale_steps(_SMALL_FCGAN_STEPS), 2e-3)
    return classifier


@dataclass(frozen=True)
class Recipe:
    """One row of the table. `size` is the side of its crops, or None for the size that the user chose."""

    train: Callable[[Trial], TrainingRun]
    uses_labels: bool = False
    source_shape: str = "banana"
    size: int | None = None


RECIPES = {
    **{f"{family}Net": Recipe(partial(_fine_tune_backbone, family), uses_labels=True) for family in _BACKBONES},
    **{f"{family}FCM": Recipe(partial(_cluster_backbone_features, family)) for family in _BACKBONES},
    "CycleFCM": Recipe(partial(_train_paper_fcgan, Method(_GAN_WEIGHTS | {"cycle": 10.0}, None))),
    "FuzzyFCM": Recipe(partial(_train_paper_fcgan, Method(_GAN_WEIGHTS | {"fuzzy": 1.0}, "host"))),
    "GANFCM": Recipe(partial(_train_paper_fcgan, Method(_GAN_WEIGHTS, None))),
    "star": Recipe(partial(_train_paper_fcgan, _PAPER_METHOD), source_shape="star"),
    "crescent": Recipe(partial(_train_paper_fcgan, _PAPER_METHOD), source_shape="crescent"),
    "paper": Recipe(partial(_train_paper_fcgan, _PAPER_METHOD)),
    "ours": Recipe(partial(_train_small_fcgan, has_translator=True), uses_labels=True, size=_SMALL_FCGAN_SIZE),
    "ours-untranslated": Recipe(
        partial(_train_small_fcgan, has_translator=False), uses_labels=True, size=_SMALL_FCGAN_SIZE
    ),
}
