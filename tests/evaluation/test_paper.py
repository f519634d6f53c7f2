from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import create_noise_image, read_csv_rows, save_image
from torch.utils.flop_counter import FlopCounterMode

from toxoscope.cli.main import main
from toxoscope.evaluation.paper.datasets import CropDataset, create_source_images
from toxoscope.evaluation.paper.networks import create_paper_networks
from toxoscope.evaluation.paper.recipes import RECIPES, Trial, stop_early
from toxoscope.models import fuzzy
from toxoscope.models.serialization import load_model
from toxoscope.training.trainer import Progress


def test_second_run_reuses_results_only_for_identical_data(crops_directory, tmp_path, capsys):
    args = ["experiments", str(crops_directory), "--out", str(tmp_path / "out"), "--size", "32", "--seeds", "0", "1"]
    names = ["CycleFCM", "FuzzyFCM", "GANFCM", "star", "crescent", "paper", "ours", "ours-untranslated"]
    assert main([*args, "--effort", "0.001", "--rows", *names]) == 0
    table = read_csv_rows(tmp_path / "out" / "table.csv")
    accuracies = [(row["row"], row["seed"], row["cases"]) for row in table if row["measure"] == "accuracy"]
    assert accuracies == [(name, seed, "8") for name in names for seed in "01"]
    assert load_model(tmp_path / "out" / "level-sets.toxo").config.level_sets
    capsys.readouterr()
    assert main([*args, "--effort", "0.001", "--rows", *names]) == 0
    assert (read_csv_rows(tmp_path / "out" / "table.csv"), capsys.readouterr().err) == (table, "")
    assert main([*args, "--effort", "0.002"]) == 2
    assert main([*args, "--test", str(crops_directory)]) == 2
    assert "both the training and the test" in capsys.readouterr().err
    save_image(next(crops_directory.rglob("*.png")), create_noise_image())
    assert main([*args, "--effort", "0.001", "--rows", *names]) == 2
    assert "checkpoints of other data" in capsys.readouterr().err


def test_paper_recipe_is_independent_of_labels():
    crops = CropDataset(np.random.default_rng(0).random((6, 32, 32, 3), np.float32), np.arange(6) < 3)

    def train_centers(crops):
        torch.manual_seed(0)
        trial = Trial("paper", crops, create_source_images("star", [], 32), 0, 0.001, torch.device("cpu"))
        steps = RECIPES["paper"].train(trial)
        with pytest.raises(StopIteration) as stop:
            while True:
                next(steps)
        return stop.value.value.centers

    assert torch.equal(train_centers(crops), train_centers(replace(crops, is_parasite=~crops.is_parasite)))


def test_cluster_nearest_to_sources_is_first():
    points = torch.tensor([[0.0], [0.2], [9.8], [10.0]])
    for source, expected in ((1.0, [0.1, 9.9]), (8.0, [9.9, 0.1])):
        assert fuzzy.fit_two_clusters(points, torch.tensor([[source]]))[:, 0].tolist() == pytest.approx(
            expected, abs=0.01
        )


def test_stop_early_waits_for_five_stalled_steps():
    losses = [1, 1, 1, 5, 6, 4, 4, 5, 6, 7, 8, 0, 0]
    steps = (Progress("", done, 0, {"fuzzy": loss}) for done, loss in enumerate(losses, 1))
    assert len(list(stop_early(steps, 4))) == 11


def test_full_size_networks_have_the_published_flop_count():
    with torch.device("meta"), FlopCounterMode(display=False) as counter:
        assert create_paper_networks(256)[0](torch.rand(1, 3, 256, 256)).shape == (1, 2)
    assert counter.get_total_flops() == pytest.approx(127e9, rel=0.05)
