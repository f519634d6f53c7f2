from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from toxoscope.core.objects import Annotations, CandidateType, ObjectClass
from toxoscope.core.quality import Modality
from toxoscope.inference.crops import extract_crops
from toxoscope.models.config import DEFAULT_CROP_SPEC
from toxoscope.models.detector import CandidateDetector
from toxoscope.models.layers import encode_images
from toxoscope.synthesis.optics import Optics
from toxoscope.synthesis.scenes import Scene
from toxoscope.training.batches import collate_scenes
from toxoscope.training.detector_losses import compute_detector_losses
from toxoscope.training.proposals import Proposals, sample_crops, select_proposals
from toxoscope.training.real_fields import BACKGROUND_LEVEL, RealField
from toxoscope.training.replay_buffer import ReplayBuffer

BOXES = np.array([[10.0, 26, 34, 36], [50, 40, 80, 74]])
TRUTH = Annotations.from_boxes(BOXES, [ObjectClass.PARASITE, ObjectClass.RED_CELL])


def create_scene(seed=0, truth=TRUTH, complete=True):
    image = np.random.default_rng(seed).uniform(0.2, 1.2, (96, 96, 3)).astype(np.float16).astype(np.float32)
    return Scene(image, 4, truth, np.zeros((96, 96), np.float32), Optics.STAINED, complete)


def test_targets_peak_at_each_object_on_its_own_channel():
    scenes = [create_scene(), replace(create_scene(truth=TRUTH[1:]), ignored=TRUTH[:1])]
    targets = compute_detector_losses(CandidateDetector((8, 8, 8, 8)), collate_scenes(scenes))[1].targets
    peaks = (targets > 0.9).flatten(2).any(2).int().tolist()
    assert peaks == [[1, 1, 0, 0, 0], [0, 1, 0, 0, 1]]
    assert divmod(targets[0, CandidateType.CELL_SIZED].argmax().item(), 48) == (28, 32)


@pytest.mark.parametrize(("logit", "expected"), [(-12, [4, 1]), (12, [1, 4])])
def test_each_error_cost_raises_only_the_loss_of_its_own_kind_of_error(logit, expected):
    detector = CandidateDetector((8, 8, 8, 8)).eval()
    torch.nn.init.zeros_(detector.maps.weight)
    torch.nn.init.constant_(detector.maps.bias, logit)
    scene = create_scene(truth=TRUTH[:1], complete=False)
    base_loss, *losses = (
        compute_detector_losses(detector, collate_scenes([replace(scene, error_costs=costs)]))[0]["heatmaps"].item()
        for costs in ((1, 1), (4, 1), (1, 4))
    )
    assert [round(loss / base_loss) for loss in losses] == expected


@given(st.integers(0, 15))
def test_training_crops_equal_inference_crops(ray_steps):
    truth = replace(TRUTH, rays=np.roll(TRUTH.rays, ray_steps, 1))
    scenes = [create_scene(1), create_scene(2, truth)]
    candidates, batch = truth.to_candidates(), collate_scenes(scenes)
    proposals = Proposals(
        batch.image_indices[2:], batch.centers[2:], batch.rays[2:].log() - 2, torch.tensor([False, True]), None
    )
    crops = sample_crops(batch.images, proposals, DEFAULT_CROP_SPEC)
    expected = encode_images(extract_crops(scenes[1].image, candidates, DEFAULT_CROP_SPEC), torch.device("cpu"))
    for crop, expected_crop in zip(crops, expected, strict=True):  # an axis at 90° may point either way
        assert min((crop - expected_crop).abs().mean(), (crop.flip(1, 2) - expected_crop).abs().mean()) < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_false_peaks_are_negatives_and_keep_away_from_parasites(seed):
    torch.manual_seed(seed)
    detector, batch = CandidateDetector((8, 8, 8, 8)), collate_scenes([create_scene(seed, complete=False)])
    proposals = select_proposals(detector, batch, compute_detector_losses(detector, batch)[1])
    masks = proposals.allowed_class_mask.int().tolist()
    assert masks[:6] == [[1, 0, 0, 0]] * 6
    assert masks[-7:] == [[1, 1, 1, 1]] + [[0, 1, 1, 1]] * 6  # the cells of a real field are not annotated
    assert (proposals.centers[-6:] - batch.centers[0]).norm(dim=1).min() > 5


def test_misclassified_crops_are_replayed_more_often():
    torch.manual_seed(0)
    buffer = ReplayBuffer(4, (1,), 2, torch.device("cpu"))
    buffer.add_crops(torch.tensor([[5.0], [6.0]]), torch.ones(2, 2).bool())
    buffer.update_priorities(torch.arange(2), torch.tensor([0.0, 1.0]))
    crops = buffer.sample_crops(2000)[1]
    assert set(crops.flatten().tolist()) == {5, 6}
    assert (crops == 6).float().mean() == pytest.approx(0.7 / 0.8, abs=0.03)


@given(st.integers(0, 1000), st.floats(3, 6))
def test_annotations_follow_a_sampled_region(seed, px_per_um):
    pixels = np.full((60, 60, 3), BACKGROUND_LEVEL, np.uint8)
    pixels[20:28, 14:38] = 0
    annotations = Annotations.from_boxes(np.array([[14.0, 20, 38, 28]]), [ObjectClass.OTHER])
    field = RealField(pixels, 4, Modality.STAINED, annotations=annotations)
    image, moved = field.sample_region(np.random.default_rng(seed), 160, px_per_um)
    points = np.argwhere(image[..., 0] < 0.5)[:, ::-1] + 0.5
    assert points.mean(0) == pytest.approx(moved.centers[0], abs=0.5)
    major_axis = np.linalg.eigh(np.cov(points.T))[1][:, 1]
    assert abs(major_axis @ (np.cos(moved.angles[0]), np.sin(moved.angles[0]))) > 0.99
