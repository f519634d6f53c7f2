from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest
import torch
from helpers import save_image

from toxoscope.cli.main import main
from toxoscope.core.errors import ToxoscopeError
from toxoscope.models.serialization import load_model
from toxoscope.synthesis.sample import render_sample
from toxoscope.training.model_training import TrainingConfig, copy_weights, create_untrained_model, train_model
from toxoscope.training.optimizers import Muon
from toxoscope.training.trainer import train_network
from toxoscope.training.training_data import read_training_data


@pytest.fixture
def directories(tmp_path):
    save_image(tmp_path / "fields" / "clean.png", render_sample(5, 400, parasites=False)[0])
    banana = cv2.ellipse(np.full((100, 100, 3), 255, np.uint8), (50, 20), (45, 40), 0, 30, 150, (220, 190, 30), 14)
    save_image(tmp_path / "sources" / "banana.png", banana)
    return tmp_path / "fields", tmp_path / "sources"


@pytest.mark.parametrize("shape", [(16, 48), (64, 32), (32, 16, 3, 3)])
def test_muon_matches_the_torch_implementation(shape):
    torch.manual_seed(0)
    start = torch.randn(shape)
    weight, expected = start.clone(), start.flatten(1).clone()
    optimizers = Muon([weight], {"lr": 0.1}), torch.optim.Muon([expected], 0.1, 0.05, adjust_lr_fn="match_rms_adamw")
    for _ in range(4):
        weight.grad = torch.randn(shape)
        expected.grad = weight.grad.flatten(1)
        for optimizer in optimizers:
            optimizer.step()
    assert (weight.flatten(1) - expected).norm() < 0.05 * (weight - start).norm()


def test_the_trainer_updates_wide_and_narrow_layers():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(16, 16, bias=False), torch.nn.Linear(16, 1))
    points, initial_weight = torch.randn(64, 16), network[0].weight.clone()

    def iterate_losses(_):
        while True:
            yield {"error": (network(points)[:, 0].float() - points[:, 0]).square().mean()}

    steps = list(train_network("test", network, iterate_losses, 150, 0.03, 0, None))
    assert steps[-1].losses["error"] < 0.02 * steps[0].losses["error"]
    assert not torch.equal(network[0].weight, initial_weight)


def test_training_resumes_only_with_the_same_data(directories, tmp_path):
    data, config = read_training_data(*([path] for path in directories), []), TrainingConfig(7, 2, 2, 3, 1)

    def start_training(data):
        return train_model(create_untrained_model(7), config, data, tmp_path / "m.toxo", torch.device("cpu"))

    assert [step.stage for step in islice(start_training(data), 2)] == ["detection"] * 2
    assert [step.stage for step in start_training(data)] == ["quality"] * 2 + ["calibration"] * 6
    assert load_model(tmp_path / "m.toxo").config.provenance["seed"] == 7
    with pytest.raises(ToxoscopeError, match="other data or settings"):
        next(start_training(replace(data, fields=[replace(data.fields[0], pixels=data.fields[0].pixels // 2)])))


def test_stages_trained_separately_are_combined(directories, tmp_path):
    data = read_training_data(*([path] for path in directories), [])
    config = TrainingConfig(7, 2, 2, 3, 1, freezes_batch_norm=True)

    def list_stages(*only_stages):
        start = create_untrained_model(7)
        start.gray = create_untrained_model(8).primary
        steps = train_model(start, config, data, tmp_path / "m.toxo", torch.device("cpu"), None, only_stages)
        return {step.stage for step in steps}

    assert list_stages("gray detection") == {"gray detection"}
    assert load_model(tmp_path / "m.toxo").gray.config.calibration == create_untrained_model(8).config.calibration
    assert list_stages() == {"detection", "quality", "calibration"}
    trained, initial = load_model(tmp_path / "m.toxo").gray.detector, create_untrained_model(8).primary.detector
    assert not trained.maps.bias.equal(initial.maps.bias)
    assert all(map(torch.equal, trained.buffers(), initial.buffers(), strict=True))


def test_a_frozen_detector_stays_as_it_is_while_the_fcgan_learns(directories, tmp_path):
    data = read_training_data(*([path] for path in directories), [])
    config = TrainingConfig(7, 2, 2, 3, 1, freezes_batch_norm=True, freezes_detector=True)
    trained, initial = create_untrained_model(7), create_untrained_model(7).primary
    list(train_model(trained, config, data, tmp_path / "m.toxo", torch.device("cpu"), None, ["detection"]))
    assert all(map(torch.equal, trained.primary.detector.parameters(), initial.detector.parameters(), strict=True))
    assert not trained.primary.classifier.extractor[-1].bias.equal(initial.classifier.extractor[-1].bias)


def test_copy_weights_fills_a_narrower_network():
    source, target = torch.nn.Linear(5, 4), torch.nn.Linear(3, 2)
    copy_weights(source, target)
    assert target.weight.equal(source.weight[:2, :3])
    assert target.bias.equal(source.bias[:2])


def test_the_train_command_makes_a_model_that_screens(directories, smear_file, tmp_path):
    fields, sources, model = map(str, (*directories, tmp_path / "m.toxo"))
    assert main(["train", "--fields", fields, "--sources", sources, "--out", model, "--effort", "0.0001"]) == 0
    assert main(["screen", str(smear_file), "--out", str(tmp_path / "out"), "--model", model]) == 0
