"""Training a model with a lab's own classes from its bounding boxes."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec import structs
from torch import nn

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.objects import NO_CATEGORY, Annotations, Category, ObjectClass
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.pixel_size import PixelSizeResolver
from toxoscope.inference.quality_prediction import QualityPredictor
from toxoscope.inference.request import ScreeningRequest
from toxoscope.io.box_annotations import LabeledField, compute_checksum
from toxoscope.io.class_names import resolve_object_classes
from toxoscope.models.bundle import DetectionModel, ModelBundle
from toxoscope.models.config import MAX_CATEGORY_COUNT, CropSpec, ModelConfig
from toxoscope.models.serialization import load_model, save_model
from toxoscope.training.box_dataset import AnnotatedImage, BoxDataset
from toxoscope.training.detector import iterate_detector_losses
from toxoscope.training.fcgan import create_fcgan_losses
from toxoscope.training.losses import WITHOUT_SOURCES
from toxoscope.training.trainer import Progress, prepare_checkpoint_directory, train_network

_CROP_SPEC = CropSpec(48, 48, 1, 1)
_LARGEST_CLASS_LENGTH_PX = 48  # determines the working scale
_MAX_SMALL_CLASS_RATIO = 0.55  # of the length of the largest class
_FCGAN_ROUND_COUNT = 2


@dataclass(frozen=True)
class BoxTrainingConfig:
    seed: int = 0
    detector_steps: int = 1000
    fcgan_steps: int = 4000


def _count_labels(fields: Sequence[LabeledField]) -> dict[str, int]:
    return dict(Counter(name for field in fields for name in field.names).most_common())


def resolve_training_classes(
    fields: Sequence[LabeledField], overrides: Mapping[str, ObjectClass]
) -> dict[str, ObjectClass]:
    """Map each label of `fields`, the most frequent first, to its class in `overrides` or the one its name implies.

    Raises:
        ToxoscopeError: The class of a label is unknown, or the number of labels is out of range.
    """
    classes = resolve_object_classes(_count_labels(fields), overrides)
    if not 0 < len(classes) <= MAX_CATEGORY_COUNT:
        raise ToxoscopeError(f"The labels have {len(classes)} classes. A model can learn 1 to {MAX_CATEGORY_COUNT}.")
    return classes


def _compute_data_digest(fields: Sequence[LabeledField]) -> str:
    """Return a hash of the image contents, boxes, labels and pixel sizes of `fields`."""
    digest = hashlib.sha256()
    for field in fields:
        values = compute_checksum(field.path), field.page, field.um_per_px, field.boxes.tolist(), field.names
        digest.update(msgspec.json.encode(values))
    return digest.hexdigest()


def _resolve_pixel_size(resolver: PixelSizeResolver, field: LabeledField) -> float:
    """Return the pixel size with which `field` would be screened."""
    image = field.read_image()
    request = ScreeningRequest(field.path, is_confirmed=True, slide_paths=field.slide_paths)
    pixel_size = resolver.resolve(
        request, image, QualityPredictor(resolver.model, NormalizedImage.from_pixels(image.pixels))
    )
    if pixel_size.reason:
        raise ToxoscopeError(f"{field.location}: the pixel size is unknown. Add “um_per_px” to each “image”.")
    return pixel_size.um_per_px


def _create_annotations(field: LabeledField, lengths_um: Mapping[str, float]) -> Annotations:
    """Convert the boxes of `field`. `lengths_um` holds the median length of each category, in their order.

    The class ids only select the detector's heatmap: small categories get their own, so they can lie in large ones.
    """
    max_length, category_ids = max(lengths_um.values()), {name: index for index, name in enumerate(lengths_um)}
    is_small = [lengths_um.get(name, max_length) < _MAX_SMALL_CLASS_RATIO * max_length for name in field.names]
    annotations = Annotations.from_boxes(field.boxes, np.where(is_small, ObjectClass.PARASITE, ObjectClass.RED_CELL))
    return replace(
        annotations, category_ids=np.array([category_ids.get(name, NO_CATEGORY) for name in field.names], np.uint8)
    )


def _create_model(config: ModelConfig, start: DetectionModel) -> DetectionModel:
    """Return a model with the weights of `start`, except the centers and linear layers, which depend on the classes."""
    model = DetectionModel(config)
    pairs: list[tuple[nn.Module, nn.Module]] = [
        (model.detector, start.detector),
        (model.classifier.translator, start.classifier.translator),
        *zip(model.classifier.extractor, start.classifier.extractor, strict=True),
    ]
    for module, trained_module in pairs:
        if not isinstance(module, nn.Linear):
            module.load_state_dict(trained_module.state_dict())
    return model


def _fit_priors(memberships: np.ndarray, category_ids: np.ndarray) -> tuple[float, ...]:
    """Return weights for `memberships`, (n, center count), with which each category has its frequency in the data.

    They undo the oversampling of rare classes. Memberships are squared, as in fuzzy C-means, because the small
    parasite memberships of thousands of cells would otherwise add up to the parasite count.
    """
    priors, counts = np.ones(memberships.shape[1]), np.bincount(category_ids, minlength=memberships.shape[1])
    for _ in range(50):
        weighted = (memberships * priors) ** 2
        priors *= ((counts + 1) / ((weighted / weighted.sum(1, keepdims=True)).sum(0) + 1)) ** 0.25
    return tuple((priors / priors.max()).clip(1e-3).round(4).tolist())


def train_from_boxes(
    training_config: BoxTrainingConfig,
    fields: Sequence[LabeledField],
    classes: Mapping[str, ObjectClass],
    output_path: Path,
    device: torch.device,
    start_path: Path,
) -> Iterator[Progress]:
    """Fine-tune the model at `start_path` on `fields`, and write it to `output_path`. An interrupted run resumes.

    Args:
        classes: The result of `resolve_training_classes`.
    """
    start = load_model(start_path)
    provenance = asdict(training_config) | {"from": start.label, "fields": len(fields), "boxes": _count_labels(fields)}
    description = provenance | {"classes": classes, "data": _compute_data_digest(fields)}
    checkpoint_directory = prepare_checkpoint_directory(output_path, description)

    resolver, pixel_sizes = PixelSizeResolver(load_model().to_device(device)), []
    for field in fields:
        pixel_sizes.append(field.um_per_px or _resolve_pixel_size(resolver, field))
        yield Progress("measuring", len(pixel_sizes), len(fields))
    labels = np.array([name for field in fields for name in field.names])
    box_lengths_um = np.concatenate(
        [
            (field.boxes[:, 2:] - field.boxes[:, :2]).max(1) * um_per_px
            for field, um_per_px in zip(fields, pixel_sizes, strict=True)
        ]
    )
    lengths_um = {name: float(np.median(box_lengths_um[labels == name])) for name in classes}
    config = ModelConfig(
        output_path.stem,
        detector_widths=start.config.detector_widths,
        extractor_widths=start.config.extractor_widths,
        provenance=provenance,
        categories=tuple(Category(*item) for item in classes.items()),
        px_per_um=round(min(_LARGEST_CLASS_LENGTH_PX / max(lengths_um.values()), 100), 3),
        crop_spec=_CROP_SPEC,
    )

    images = []
    for field, um_per_px in zip(fields, pixel_sizes, strict=True):
        zoom = config.px_per_um * um_per_px
        image = NormalizedImage.from_pixels(field.read_image().pixels).resample_region(zoom)
        annotations = _create_annotations(field, lengths_um).transform_coordinates(0, zoom)
        images.append(AnnotatedImage.from_normalized(image, annotations))
        yield Progress("reading", len(images), len(fields))
    dataset = BoxDataset(images, config)

    torch.manual_seed(training_config.seed)
    model = _create_model(config, start.primary)
    bundle = ModelBundle(model)
    bundle.to_device(device)
    train = partial(
        train_network, learning_rate=2e-3, seed=training_config.seed, checkpoint_directory=checkpoint_directory
    )
    create_losses = partial(iterate_detector_losses, model.detector, dataset.sample_scene)
    yield from train("detector", model.detector, create_losses, training_config.detector_steps)
    dataset = dataset.relabel_candidates(model.detector)
    for number in range(1, _FCGAN_ROUND_COUNT + 1):
        losses = create_fcgan_losses(model, dataset.sample_crops, np.ones((1, 1, 1, 3), np.float32), WITHOUT_SOURCES)
        yield from train(f"fcgan {number}", model.classifier, losses, training_config.fcgan_steps // _FCGAN_ROUND_COUNT)
        dataset.oversample_false_positives(memberships := dataset.predict_memberships(model.classifier))
    model.config = structs.replace(config, priors=_fit_priors(memberships, dataset.category_ids))
    save_model(bundle, output_path)
