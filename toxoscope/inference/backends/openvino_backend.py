"""A model whose networks run in OpenVINO. Nothing here imports torch, unless `get_torch_model` is called."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import cv2
import numpy as np

from toxoscope.inference.backends.converted_file import ConvertedBundle, Graph, ModelGraphs
from toxoscope.inference.backends.openvino_api import CPU_OPTIONS, get_core, openvino
from toxoscope.io.app_paths import get_cache_directory
from toxoscope.models.config import ModelConfig
from toxoscope.models.heatmaps import decode_outlines, sample_features
from toxoscope.models.interfaces import BaseDetectionModel, BaseModelBundle

if TYPE_CHECKING:
    from toxoscope.models.bundle import DetectionModel, ModelBundle

_BATCH_SIZES = {"CPU": 64, "GPU": 256}


@dataclass(frozen=True)
class _QuantizedArray:
    """Integers with a scale. Only the elements that are read are converted to float32."""

    integers: np.ndarray
    scale: np.float32

    @property
    def shape(self) -> tuple[int, ...]:
        return self.integers.shape

    def __getitem__(self, index: Any) -> np.ndarray:
        return self.integers[index] * self.scale


class OpenVinoNetwork:
    """Runs `graph` on `device`, "CPU" or "GPU". Each concurrent call gets an inference request of its own."""

    def __init__(self, graph: Graph, device: str, encode: Callable[[np.ndarray], np.ndarray]) -> None:
        self.batch_size, self._device, self._encode = _BATCH_SIZES[device], device, encode
        self.is_single_threaded = device == "CPU"
        self._graph, self._lock = graph, threading.Lock()
        self._idle_requests: deque[openvino.InferRequest] = deque()
        self._is_warm = False
        self._gpu_model: openvino.CompiledModel | None = None
        self._output_scales: dict[int, np.float32] = {}

    def warm_up(self) -> None:
        """Compile the graph unless that has been done. A concurrent call waits, and does not compile it again."""
        with self._lock:
            if not self._is_warm:
                self._idle_requests.append(self._create_request())
                self._is_warm = True

    def _create_request(self) -> openvino.InferRequest:
        weights = openvino.Tensor(np.frombuffer(self._graph.weights, np.uint8).copy())
        model = get_core().read_model(self._graph.xml, weights)
        for index in range(len(model.outputs)):
            if model.has_rt_info(key := ["output_scales", str(index)]):
                self._output_scales[index] = np.float32(model.get_rt_info(key).astype(str))
        if self._device == "CPU":  # requests of one compiled model would share its single thread
            return get_core().compile_model(model, "CPU", CPU_OPTIONS).create_infer_request()
        if self._gpu_model is None:  # only in `warm_up`, which holds the lock
            self._gpu_model = get_core().compile_model(model, "GPU", {"CACHE_DIR": str(get_cache_directory())})
        return self._gpu_model.create_infer_request()

    def run_graph(self, inputs: np.ndarray) -> list[Any]:
        self.warm_up()
        try:
            request = self._idle_requests.pop()
        except IndexError:
            request = self._create_request()
        outputs = request.infer(inputs, share_inputs=True).to_tuple()
        self._idle_requests.append(request)
        scales = self._output_scales
        return [_QuantizedArray(array, scales[i]) if i in scales else array for i, array in enumerate(outputs)]

    def predict(self, images: np.ndarray) -> list[Any]:
        return self.run_graph(self._encode(images))


@dataclass(frozen=True)
class OpenVinoDetector:
    network: OpenVinoNetwork
    outline_head: OpenVinoNetwork

    def predict_heatmaps(self, images: np.ndarray) -> tuple[np.ndarray, Any]:
        logits, *features = self.network.predict(images)
        return logits, features

    def predict_peak_outlines(self, features: Sequence[Any], cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (head_output,) = self.outline_head.run_graph(np.hstack(sample_features(features, cells), dtype=np.float32))
        return decode_outlines(head_output, cells)


@dataclass
class OpenVinoModel(BaseDetectionModel):
    uses_torch: ClassVar[bool] = False
    config: ModelConfig
    detector: OpenVinoDetector
    classifier: OpenVinoNetwork
    load_torch_model: Callable[[], DetectionModel]

    def get_torch_model(self) -> DetectionModel:
        return self.load_torch_model()


def _encode_images(table: np.ndarray, max_transmittance: float, images: np.ndarray) -> np.ndarray:
    """Apply the networks' input encoding as a lookup in `table`, which is several times faster than computing it."""
    rows = images.reshape(-1, images.shape[2] * images.shape[3])
    indices = cv2.addWeighted(rows, (len(table) - 1) / max_transmittance, rows, 0, 0, dtype=cv2.CV_16U)  # saturates
    encoded = cv2.LUT(indices, table)
    return (cv2.merge([encoded] * 3) if images.shape[3] == 1 else encoded).reshape(*images.shape[:3], 3)


class OpenVinoBundle(BaseModelBundle[OpenVinoModel]):
    """The model file at `path`, whose conversion is `converted`, on OpenVINO's `device`: "CPU" or "GPU"."""

    def __init__(self, path: Path, converted: ConvertedBundle, device: str) -> None:
        table = np.frombuffer(converted.encoding_table, np.float32)
        encode = partial(_encode_images, table, converted.max_transmittance)
        networks = [OpenVinoNetwork(graph, device, encode) for graph in converted.graphs]

        @cache
        def load_torch_bundle() -> ModelBundle:
            from toxoscope.models.serialization import load_model

            return load_model(path)

        def create_model(graphs: ModelGraphs, grayscale: bool) -> OpenVinoModel:
            return OpenVinoModel(
                graphs.config,
                OpenVinoDetector(networks[graphs.detector], networks[graphs.outline_head]),
                networks[graphs.classifier],
                lambda: load_torch_bundle().select_model(grayscale),
            )

        self.primary = create_model(converted.primary, grayscale=False)
        self.gray = create_model(converted.gray, grayscale=True) if converted.gray else None
        self.quality_net = None if converted.quality_net is None else networks[converted.quality_net]
        self.digest = converted.source_digest[:8]

    def warm_up(self) -> None:
        self.primary.detector.network.warm_up()
        self.primary.classifier.warm_up()
