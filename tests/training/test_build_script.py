import json
import runpy
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest
import torch

from toxoscope.models.bundle import DetectionModel, ModelBundle
from toxoscope.models.config import ModelConfig
from toxoscope.models.quality import QualityNet
from toxoscope.models.serialization import load_model, save_model

SCRIPT_PATH = Path(__file__).parents[2] / "scripts" / "build_model.py"


@pytest.mark.parametrize(("keep_gray", "color_bias", "gray_bias"), [(False, -1.5, -3), (True, -4, -4)])
def test_combine_takes_each_part_from_its_own_models_and_averages_them(tmp_path, keep_gray, color_bias, gray_bias):
    paths = [tmp_path / f"{name}.toxo" for name in "abc"]
    for bias, path in zip((-1, -2, -4), paths, strict=True):
        gray = DetectionModel(ModelConfig(normalizes_contrast=True))
        bundle = ModelBundle(DetectionModel(ModelConfig()), gray, QualityNet())
        for layer in (bundle.primary.detector.maps, gray.detector.maps, bundle.quality_net.focus_head):
            torch.nn.init.constant_(layer.bias, bias)
        save_model(bundle, path)
    np.savez(corpus_path := tmp_path / "corpus.npz", records=json.dumps([]))
    combine_models = runpy.run_path(str(SCRIPT_PATH))["combine_models"]
    combine_models.__globals__["CALIBRATION_SCENE_COUNT"] = 2
    parts = {"primary": paths[:2], "gray": paths[2 if keep_gray else 1 :], "quality_net": paths[2:]}
    parts |= {"color_detector": paths[2] if keep_gray else None}
    combine_models(
        Namespace(
            corpus=corpus_path, output=tmp_path / "mean.toxo", seed=0, commit="abc1234", keep_gray=keep_gray, **parts
        )
    )

    combined = load_model(tmp_path / "mean.toxo")
    layers = combined.primary.detector.maps, combined.gray.detector.maps, combined.quality_net.focus_head
    assert [layer.bias[0].item() for layer in layers] == [color_bias, gray_bias, -4]
    assert combined.config.provenance["commit"] == "abc1234"
    assert combined.config.calibration != ModelConfig().calibration
    assert (combined.gray.config.calibration == ModelConfig().calibration) == keep_gray
