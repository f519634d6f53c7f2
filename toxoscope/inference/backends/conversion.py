"""Conversion of a model file's torch modules to OpenVINO graphs, in 8-bit integers where that is accurate."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from toxoscope.inference.backends.calibration_images import read_calibration_images
from toxoscope.inference.backends.converted_file import (
    CONVERTER_VERSION,
    ENCODING_TABLE_SIZE,
    ConvertedBundle,
    Graph,
    ModelGraphs,
)
from toxoscope.inference.backends.openvino_api import openvino
from toxoscope.inference.backends.quantization import quantize_graph
from toxoscope.inference.backends.tracing import trace_function
from toxoscope.inference.candidates import find_candidates
from toxoscope.inference.crops import extract_crops
from toxoscope.models.bundle import DetectionModel
from toxoscope.models.fcgan import fold_pixel_shuffle
from toxoscope.models.layers import MAX_TRANSMITTANCE, encode_transmittance, fuse_batch_norms, list_tensors
from toxoscope.models.serialization import load_model

_MAX_CLASSIFIER_CROPS = 48  # from each calibration image
_VARIABLE = -1
_TABLE_RANGE = 8 * MAX_TRANSMITTANCE  # The entries that an image reads then fit in the processor's first cache.


def _serialize_graph(graph: openvino.Model) -> Graph:
    with tempfile.TemporaryDirectory() as directory:
        openvino.serialize(
            graph, xml_path := Path(directory, "graph.xml"), weights_path := Path(directory, "graph.bin")
        )
        return Graph(xml_path.read_bytes(), weights_path.read_bytes())


def _sample_rows(array: np.ndarray, max_count: int) -> np.ndarray:
    return array[:: len(array) // max_count + 1]


def _collect_calibration_inputs(models: Sequence[DetectionModel]) -> dict[nn.Module, list[np.ndarray]]:
    """Return, for each network of `models`, the encoded batches that it would get from the calibration images."""
    inputs: dict[nn.Module, list[np.ndarray]] = {}
    for model in models:
        for image in map(model.preprocess, read_calibration_images()):
            candidates = find_candidates(model.detector, image)
            batches = {
                model.detector: image[None],
                model.classifier: _sample_rows(
                    extract_crops(image, candidates, model.config.crop_spec), _MAX_CLASSIFIER_CROPS
                ),
            }
            for network, batch in batches.items():
                if len(batch):
                    inputs.setdefault(network, []).append(encode_transmittance(torch.from_numpy(batch)).numpy())
    return inputs


def convert_model(path: Path, source_digest: str, *, quantize: bool = True) -> ConvertedBundle:
    """Convert the model file at `path`, whose SHA-256 is `source_digest`.

    The quality network stays in float32, because in 8 bits it takes faint noise for sharp detail. So does a model from
    boxes, whose objects the calibration images lack.
    """
    bundle = load_model(path)
    fuse_batch_norms(bundle)
    models = [model for model in (bundle.primary, bundle.gray) if model]
    for classifier in {model.classifier for model in models}:
        fold_pixel_shuffle(classifier)
    calibration_inputs = _collect_calibration_inputs(models if quantize and not bundle.config.categories else [])
    graphs: dict[nn.Module, Graph] = {}

    def add_graph(network: nn.Module, *shape: int) -> int:
        """`shape` is that of one input: (height, width, 3) of an encoded image, or (length,)."""

        def run_network(inputs: Tensor) -> list[Tensor]:
            return list_tensors(network(inputs.permute(0, 3, 1, 2) if len(shape) == 3 else inputs))

        if network not in graphs:
            graph, batches = trace_function(run_network, (_VARIABLE, *shape)), calibration_inputs.get(network)
            graphs[network] = _serialize_graph(quantize_graph(graph, batches) if batches else graph)
        return list(graphs).index(network)

    def add_model(model: DetectionModel) -> ModelGraphs:
        return ModelGraphs(
            model.config,
            add_graph(model.detector, _VARIABLE, _VARIABLE, 3),
            add_graph(model.detector.shape, model.detector.outline_input_width),
            add_graph(model.classifier, *model.config.crop_spec[:2], 3),
        )

    primary, gray = add_model(bundle.primary), add_model(bundle.gray) if bundle.gray else None
    quality_net = add_graph(bundle.quality_net, _VARIABLE, _VARIABLE, 3) if bundle.quality_net else None
    table = encode_transmittance(torch.linspace(0, _TABLE_RANGE, ENCODING_TABLE_SIZE)).numpy().tobytes()
    return ConvertedBundle(
        CONVERTER_VERSION, source_digest, primary, gray, quality_net, list(graphs.values()), table, _TABLE_RANGE
    )
