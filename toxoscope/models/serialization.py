"""The model file: a NumPy .npz archive of arrays and one JSON header, which cannot hold code."""

import hashlib
import json
import zipfile
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch

from toxoscope.core.errors import ToxoscopeError
from toxoscope.io.app_paths import BUNDLED_MODEL
from toxoscope.io.atomic import atomic_write
from toxoscope.models.bundle import DetectionModel, ModelBundle
from toxoscope.models.config import ModelConfig
from toxoscope.models.quality import QualityNet

FORMAT_VERSION = 4
_MAX_UNCOMPRESSED_BYTES = 200_000_000
# Components of a state_dict key that the file spells differently. An empty name is omitted.
_STORED_NAMES = {
    "primary": "",
    "gray": "grey",
    "detector": "cropper",
    "centers": "centres",
    "recolor": "recolour",
    "source_discriminator": "source_critic",
    "target_discriminator": "target_critic",
}


_FORMAT_3_GRAY_CONFIG = {"detector_widths": (32, 64, 96, 96), "normalizes_contrast": True}  # implicit in that format
_UNUSED_KEY = "verifier_calibration"  # in some files of format 4


def get_stored_key(state_key: str) -> str:
    """Return the name of the array that holds the tensor `state_key` of a ModelBundle."""
    return ".".join(filter(None, (_STORED_NAMES.get(name, name) for name in state_key.split("."))))


def _get_stored_tensors(model: ModelBundle, shared_names: list[str]) -> dict[str, torch.Tensor]:
    prefixes = tuple(f"gray.{name}." for name in shared_names)
    return {key: tensor for key, tensor in model.state_dict().items() if not key.startswith(prefixes)}


def save_model(model: ModelBundle, path: Path) -> None:
    """Write `model` to `path` atomically. Convolution kernels are stored as float16."""
    shared_names = [name for name, child in model.primary.named_children() if child is getattr(model.gray, name, None)]
    arrays: dict[str, Any] = {
        get_stored_key(key): (tensor.half() if tensor.ndim == 4 else tensor).cpu().contiguous().numpy()
        for key, tensor in _get_stored_tensors(model, shared_names).items()
    }
    gray_config = model.gray and msgspec.to_builtins(model.gray.config)
    layout = {"grey": gray_config, "shared_networks": shared_names, "has_quality_net": bool(model.quality_net)}
    header = json.dumps({"format": FORMAT_VERSION, **msgspec.to_builtins(model.config), **layout})
    with atomic_write(path) as temporary_path, temporary_path.open("wb") as file:
        np.savez_compressed(file, header=header, **arrays)


def _convert_config(header: dict[str, Any]) -> ModelConfig:
    return msgspec.convert({key: value for key, value in header.items() if key != _UNUSED_KEY}, ModelConfig)


def _read_model(path: Path) -> ModelBundle:
    with zipfile.ZipFile(path) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > _MAX_UNCOMPRESSED_BYTES:
            raise ValueError(f"uncompressed size {size} exceeds {_MAX_UNCOMPRESSED_BYTES} bytes")
    with np.load(path, allow_pickle=False) as arrays:
        header = json.loads(str(arrays["header"]))
        if header.pop("format") > FORMAT_VERSION:
            raise ToxoscopeError(f"{path.name} was made by a newer Toxoscope. Update this one to use it.")
        gray_header, shared_names = header.pop("grey", None), header.pop("shared_networks", [])
        # Formats 1 to 3 hold a quality network that gives no focus map; the bundled one takes its place.
        quality_net = QualityNet() if header.pop("has_quality_net", False) else None
        primary, gray = DetectionModel(_convert_config(header)), None
        if gray_header:
            gray = DetectionModel(_convert_config(_FORMAT_3_GRAY_CONFIG | gray_header))
            for name in dict(primary.named_children()).keys() & shared_names:
                gray.set_submodule(name, primary.get_submodule(name))
        model = ModelBundle(primary, gray, quality_net)
        keys = _get_stored_tensors(model, shared_names)
        model.load_state_dict({key: torch.from_numpy(arrays[get_stored_key(key)]) for key in keys}, strict=False)
    if not all(tensor.isfinite().all() for tensor in model.state_dict().values()):
        raise ValueError("a weight is NaN or infinite")
    return model


def load_model(path: Path = BUNDLED_MODEL) -> ModelBundle:
    """Read the model file at `path`, of any format version so far, onto the CPU.

    Raises:
        ToxoscopeError: The file is missing, damaged, not a model, or of a newer version.
    """
    try:
        model = _read_model(path)
    except ToxoscopeError:
        raise
    except OSError as error:
        raise ToxoscopeError(f"The model {path} cannot be opened: {error.strerror}.") from error
    except Exception as error:  # zipfile, zlib, NumPy, json, msgspec and torch each raise their own types
        raise ToxoscopeError(f"{path.name} is not a Toxoscope model, or is damaged.") from error
    model.digest = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
    return model.to_device(torch.device("cpu"))
