"""Post-training quantization of the convolutions in an OpenVINO graph to 8-bit integers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from toxoscope.inference.backends.openvino_api import CPU_OPTIONS, get_core, openvino, ops

# Without VNNI, a CPU adds pairs of products in 16 bits: 2 × 255 × 63 does not overflow, so every CPU gives one result.
_MAX_WEIGHT = 63
_RANGE_MARGIN = 1.2  # real fields exceed the activations of the calibration images
_MIN_INPUT_CHANNELS = 4  # a layer that reads an image stays in float32, which preserves faint contrast
_MAX_RELATIVE_ERROR = 0.15

type Output = Any  # an openvino.Output


class _Statistics(NamedTuple):
    minimum: float
    maximum: float
    channel_means: np.ndarray


def _run_graph(graph: openvino.Model, batches: Sequence[np.ndarray]) -> list[tuple[np.ndarray, ...]]:
    compiled_graph = get_core().compile_model(graph, "CPU", CPU_OPTIONS)
    return [compiled_graph(batch).to_tuple() for batch in batches]


def _measure_activations(
    graph: openvino.Model, activations: Sequence[Output], batches: Sequence[np.ndarray]
) -> list[_Statistics]:
    reductions = ops.reduce_min, ops.reduce_max, ops.reduce_mean
    probes = [reduce(activation, np.array([0, 2, 3])) for activation in activations for reduce in reductions]
    probe_graph = openvino.Model(probes, graph.get_parameters()).clone()  # the clone shares no node with `graph`
    values = list(zip(*_run_graph(probe_graph, batches), strict=True))
    return [
        _Statistics(np.min(minima), np.max(maxima), np.mean(means, 0))
        for minima, maxima, means in zip(values[::3], values[1::3], values[2::3], strict=True)
    ]


def _quantize_activation(graph: openvino.Model, activation: Output, statistics: _Statistics) -> None:
    """Make every consumer of `activation` read its quantized value, so that its producer can write integers.

    An output of `graph` becomes an array of those integers, with its scale in the runtime information.
    """
    low, high = (0, 255) if statistics.minimum >= 0 else (-128, 127)
    scale = float(max(statistics.maximum, -statistics.minimum, 1e-3) * _RANGE_MARGIN / high)
    consumers = activation.get_target_inputs()
    limits = (ops.constant(np.float32(limit)) for limit in (low * scale, high * scale, low, high))
    integers = ops.convert(ops.fake_quantize(activation, *limits, high - low + 1), np.int8 if low else np.uint8)
    dequantized = ops.multiply(ops.convert(integers, np.float32), ops.constant(np.float32(scale)))
    for consumer in consumers:
        type_name = (node := consumer.get_node()).get_type_name()
        consumer.replace_source_output((integers if type_name in ("Result", "ShapeOf") else dequantized).output(0))
        if type_name == "Result":
            graph.set_rt_info(repr(scale), ["output_scales", str(graph.get_result_index(node))])


def _quantize_weights(convolution: Any, input_means: np.ndarray) -> None:
    """Round the weights, with a scale for each output channel, and move the mean error of that into the bias."""
    weights = convolution.input_value(1).get_node().get_data()
    scales = np.abs(weights).max((1, 2, 3), keepdims=True).clip(1e-9) / _MAX_WEIGHT
    integers = np.round(weights / scales).astype(np.int8)
    mean_errors = (weights - integers * scales).sum((2, 3)) @ input_means
    dequantized = ops.multiply(ops.convert(ops.constant(integers), np.float32), ops.constant(scales))
    convolution.input(1).replace_source_output(dequantized.output(0))
    (addition,) = (consumer.get_node() for consumer in convolution.output(0).get_target_inputs())
    bias = addition.input_value(1).get_node().get_data() + mean_errors.reshape(1, -1, 1, 1)
    addition.input(1).replace_source_output(ops.constant(bias.astype(np.float32)).output(0))


def quantize_graph(graph: openvino.Model, batches: Sequence[np.ndarray]) -> openvino.Model:
    """Return a quantized copy of `graph`, from `trace_function`, calibrated on the inputs in `batches`.

    Returns `graph` itself if the relative RMS error of the first output would exceed _MAX_RELATIVE_ERROR.
    """
    quantized_graph = graph.clone()
    consumers = [
        node
        for node in quantized_graph.get_ordered_ops()
        if node.get_type_name() == "Convolution"
        and node.get_input_partial_shape(0)[1].get_min_length() >= _MIN_INPUT_CHANNELS
    ]
    producer_names = [node.input_value(0).get_node().get_name() for node in consumers]
    activations = {name: node.input_value(0) for name, node in zip(producer_names, consumers, strict=True)}
    measured = _measure_activations(quantized_graph, list(activations.values()), batches)
    if not np.isfinite([statistics[:2] for statistics in measured]).all():
        return graph
    statistics = dict(zip(activations, measured, strict=True))
    for name, node in zip(producer_names, consumers, strict=True):
        _quantize_weights(node, statistics[name].channel_means)
    for name, activation in activations.items():
        _quantize_activation(quantized_graph, activation, statistics[name])
    quantized_graph.validate_nodes_and_infer_types()

    expected, actual = (
        np.concatenate([outputs[0].ravel() for outputs in _run_graph(candidate, batches[::4])])
        for candidate in (graph, quantized_graph)
    )
    is_accurate = np.sqrt(np.mean((actual - expected) ** 2)) <= _MAX_RELATIVE_ERROR * expected.std()
    return quantized_graph if is_accurate else graph
