"""A two-dimensional embedding of a slide's objects, and diffusion pseudotime on their features."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE
from torch import nn

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.review import Field
from toxoscope.core.scores import MIN_UNCERTAIN_SCORE
from toxoscope.core.translation import tr
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.saliency import extract_object_crops
from toxoscope.models.fcgan import Classifier
from toxoscope.models.interfaces import BaseModelBundle
from toxoscope.models.layers import encode_images, get_device

MIN_OBJECT_COUNT, MAX_OBJECT_COUNT = 5, 2000
_NEIGHBOR_COUNT, _COMPONENT_COUNT = 10, 15
_BARNES_HUT_ANGLE = 0.8  # the largest that scikit-learn calls insensitive; its default of 0.5 is slower


@dataclass(frozen=True)
class Embedding:
    """The embedded objects.

    Attributes:
        object_ids: (n, 2), each object's field id and its row in that field's detections.
        coordinates: (n, 2), from t-SNE.
        diffusion_coordinates: (n, component count).
    """

    object_ids: np.ndarray
    coordinates: np.ndarray
    diffusion_coordinates: np.ndarray

    def compute_pseudotimes(self, root_index: int) -> np.ndarray:
        """Return the diffusion distance of every object from the one at `root_index`."""
        return np.linalg.norm(self.diffusion_coordinates - self.diffusion_coordinates[root_index], axis=1)


def compute_diffusion_coordinates(features: np.ndarray) -> np.ndarray:
    """Map `features`, (n, d), so that distance is the pseudotime of Haghverdi et al., Nature Methods 13:845 (2016)."""
    squared_distances = cdist(features, features, "sqeuclidean")
    bandwidths = np.sort(squared_distances)[:, min(_NEIGHBOR_COUNT, len(features) - 1)] + 1e-9
    kernel = np.exp(-squared_distances / (bandwidths + bandwidths[:, None])) + 1e-7  # keeps the graph connected
    kernel /= np.outer(*[kernel.sum(1)] * 2)  # removes the effect of sampling density
    root_degrees = np.sqrt(kernel.sum(1))
    last_index = len(features) - 2  # The very last eigenvector is the stationary distribution.
    indices = max(last_index - _COMPONENT_COUNT + 1, 0), last_index
    eigenvalues, eigenvectors = eigh(kernel / np.outer(root_degrees, root_degrees), subset_by_index=indices)
    return eigenvectors / root_degrees[:, None] * eigenvalues / (1 - eigenvalues)


def sample_object_ids(fields: Sequence[Field], max_count: int = MAX_OBJECT_COUNT) -> np.ndarray:
    """Return up to `max_count` object ids of `fields`, in equal numbers of possible parasites, hosts and the rest."""
    detections = [field.result.objects for field in fields]
    strata = np.concatenate([np.where(part.is_host, 1, 2 * (part.scores < MIN_UNCERTAIN_SCORE)) for part in detections])
    ranks, rng = np.empty(len(strata)), np.random.default_rng(0)
    for stratum in range(3):
        ranks[strata == stratum] = rng.permutation((strata == stratum).sum())
    field_ids = np.repeat([field.id for field in fields], list(map(len, detections)))
    object_ids = np.column_stack([field_ids, np.concatenate([np.arange(len(part)) for part in detections])])
    return object_ids[np.sort(np.argsort(ranks, kind="stable")[:max_count])]


@torch.inference_mode()
def _extract_features(classifier: Classifier, crops: np.ndarray) -> np.ndarray:
    """Return the extractor's last hidden layer for `crops`. Its output layer retains little besides the class."""
    network, device = nn.Sequential(classifier.translator, *classifier.extractor)[:-1], get_device(classifier)
    size = classifier.batch_size
    batches = (encode_images(crops[start : start + size], device) for start in range(0, len(crops), size))
    return np.concatenate([network(batch).cpu().numpy() for batch in batches])


def embed_objects(
    model: BaseModelBundle, fields: Sequence[Field], load_pixels: Callable[[Field], np.ndarray]
) -> Iterator[str | Embedding]:
    """Yield progress messages and then the embedding. A field for which `load_pixels` fails is skipped."""
    sampled_ids, object_ids, features, error_message = sample_object_ids(fields), [], [], ""
    detection_model = None  # The first field selects it, because the features of two models are not comparable.
    for number, field in enumerate(fields, 1):
        if len(ids := sampled_ids[sampled_ids[:, 0] == field.id]):
            yield tr("Reading field {number:,} of {count:,}…").format(number=number, count=len(fields))
            try:
                image = NormalizedImage.from_pixels(load_pixels(field))
            except ToxoscopeError as error:
                error_message = str(error)
                continue
            detection_model = detection_model or model.select_model(image.grayscale).get_torch_model()
            detections = field.result.objects[ids[:, 1]]
            crops = extract_object_crops(detection_model, image, field.result.um_per_px, detections)
            object_ids.append(ids)
            features.append(_extract_features(detection_model.classifier, crops))
    if sum(map(len, object_ids)) < MIN_OBJECT_COUNT:
        message = tr("A map needs at least {count} objects.").format(count=MIN_OBJECT_COUNT)
        raise ToxoscopeError(error_message or message)
    points = np.concatenate(features)
    yield tr("Laying out {count:,} objects…").format(count=len(points))
    tsne = TSNE(perplexity=min(30, (len(points) - 1) / 3), max_iter=500, random_state=0, angle=_BARNES_HUT_ANGLE)
    coordinates = tsne.fit_transform(points)
    yield tr("Computing pseudotime…")
    yield Embedding(np.concatenate(object_ids), coordinates, compute_diffusion_coordinates(points))
