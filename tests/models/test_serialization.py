import json
from pathlib import Path

import numpy as np
import pytest
import torch
from msgspec import structs

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.objects import ObjectClass
from toxoscope.io.app_paths import BUNDLED_MODEL
from toxoscope.models.calibration import ScoreCalibration
from toxoscope.models.serialization import FORMAT_VERSION, get_stored_key, load_model, save_model

FORMATS = Path(__file__).parents[1] / "formats"
UNUSED_NETWORKS = ("surveyor.", "verifier.")


def load_fixture(version):
    """In these files each array is filled with a number of its own, so a tensor read from the wrong key shows."""
    model = load_model(path := FORMATS / f"model-{version}.toxo")
    with np.load(path) as arrays:
        stored = {key: np.unique(array).tolist() for key, array in arrays.items() if key != "header"}
    loaded = {get_stored_key(key): tensor.unique().tolist() for key, tensor in model.state_dict().items()}
    assert {
        key: values for key, values in stored.items() if not key.startswith(UNUSED_NETWORKS)
    }.items() <= loaded.items()
    return model


def test_format_1_loads():
    model = load_fixture(1)
    assert (model.config.calibration, model.config.provenance["seed"]) == (ScoreCalibration(1.1737, 1.3633, 0.6169), 0)
    assert model.select_model(grayscale=True) is model.primary


def test_format_2_loads():
    config = load_fixture(2).config
    assert config.categories == (("ring", ObjectClass.PARASITE), ("RBC", ObjectClass.RED_CELL))
    assert (config.calibration.neighbor_weight, config.priors, config.px_per_um) == (0.42, (0.5, 1, 1), 5)
    assert config.crop_spec == (48, 48, 1, 1)


def test_format_3_loads():
    model = load_fixture(3)
    configs = [model.select_model(grayscale).config for grayscale in (False, True)]
    assert [config.calibration for config in configs] == [ScoreCalibration(1, 2, 3, 4), ScoreCalibration(5, 6, 7, 8)]
    assert [config.normalizes_contrast for config in configs] == [False, True]


def test_format_4_loads():
    model = load_fixture(4)
    assert model.gray.detector is model.primary.detector
    assert (model.gray.config.normalizes_contrast, model.gray.config.calibration.bias) == (True, 7)
    assert model.quality_net is not None


@pytest.mark.parametrize("path", [BUNDLED_MODEL, FORMATS / "model-3.toxo"])
def test_saving_keeps_every_tensor_and_setting(path, tmp_path):
    model = load_model(path)
    model.primary.config = structs.replace(model.config, name="名前")
    save_model(model, tmp_path / "copy.toxo")
    copy = load_model(tmp_path / "copy.toxo")
    assert (copy.config, copy.gray.config) == (model.config, model.gray.config)
    assert copy.state_dict().keys() == model.state_dict().keys()
    assert all(torch.equal(tensor, model.state_dict()[key]) for key, tensor in copy.state_dict().items())


def test_bundled_model_records_its_seed_and_stays_small():
    assert "seed" in load_model().config.provenance
    assert BUNDLED_MODEL.stat().st_size < 15e6


def test_invalid_files_are_refused_without_running_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return (tmp_path / "executed").touch, ()

    np.savez(tmp_path / "pickle.npz", header=np.array([Payload()]))
    np.savez(tmp_path / "future.npz", header=json.dumps({"format": FORMAT_VERSION + 1}))
    np.savez(tmp_path / "huge.npz", header=json.dumps({"format": 4, "detector_widths": [10**6] * 4}))
    (tmp_path / "truncated.npz").write_bytes(BUNDLED_MODEL.read_bytes()[:100_000])
    messages = {
        "pickle": "not a Toxoscope",
        "future": "newer",
        "huge": "damaged",
        "truncated": "damaged",
        "no": "opened",
    }
    for name, message in messages.items():
        with pytest.raises(ToxoscopeError, match=message):
            load_model(tmp_path / f"{name}.npz")
    assert not (tmp_path / "executed").exists()
