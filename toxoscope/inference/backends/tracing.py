"""Conversion of a torch function to an OpenVINO graph, by recording the operations that it runs on example inputs.

OpenVINO's own converter needs either `torch.jit.trace`, which torch no longer has, or `torch.export`, which is not
thread-safe. Python control flow is not recorded, so a traced function must not branch on the shape of its input.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from toxoscope.inference.backends.openvino_api import openvino, ops

type Node = Any  # an openvino.Node with one output

_SPATIAL_AXES = np.array([2, 3])
_MAX_INDEX = np.iinfo(np.int64).max


def _to_node(value: Node | float) -> Node:
    return value if isinstance(value, openvino.Node) else ops.constant(np.asarray(value, np.float32))


def _convert_conv2d(x: Node, weight: Node, bias: Node, stride: Any, padding: Any, dilation: Any, groups: int) -> Node:
    if groups != 1 or bias is None:
        raise NotImplementedError("conv2d needs groups=1 and a bias; fuse the batch norms first")
    output = ops.convolution(x, weight, stride, padding, padding, dilation)
    return ops.add(output, ops.constant(bias.get_data().reshape(1, -1, 1, 1)))


def _convert_interpolate(x: Node, scale_factor: float, mode: str, **_: Any) -> Node:
    options = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor", "axes": _SPATIAL_AXES}
    return ops.interpolate(x, _to_node([scale_factor] * 2), mode, "scales", **options)


def _convert_upsample_to_match(x: Node, reference: Node) -> Node:
    # From n to 2n or 2n + 1 cells, this rounding reads index min(i // 2, n - 1).
    options = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "round_prefer_floor"}
    sizes = ops.gather(ops.shape_of(reference), _SPATIAL_AXES, 0)
    return ops.interpolate(x, sizes, "nearest", "sizes", axes=_SPATIAL_AXES, **options)


def _convert_getitem(x: Node, index: Any) -> Node:
    """`index` holds integers, None, and slices whose step is 1."""
    items = index if isinstance(index, tuple) else (index,)
    slices = [item if isinstance(item, slice) else slice(item, None) for item in items]
    return ops.strided_slice(
        x,
        np.array([item.start or 0 for item in slices]),
        np.array([_MAX_INDEX if item.stop is None else item.stop for item in slices]),
        np.ones(len(items), np.int64),
        begin_mask=[int(item.start is None) for item in slices],
        end_mask=[int(item.stop is None) for item in slices],
        new_axis_mask=[int(item is None) for item in items],
        shrink_axis_mask=[int(isinstance(item, int)) for item in items],
    )


def _convert_matrix_transpose(x: Node) -> Node:
    rank = x.get_output_partial_shape(0).rank.get_length()
    return ops.transpose(x, [*range(rank - 2), rank - 1, rank - 2])


def _create_binary_converter(operation: Callable[[Node, Node], Node]) -> Callable[..., Node]:
    return lambda left, right: operation(_to_node(left), _to_node(right))


# By torch's name for an operation, without leading or trailing underscores. Tensor arguments arrive as nodes.
_CONVERTERS: dict[str, Callable[..., Node]] = {
    "add": _create_binary_converter(ops.add),
    "cat": ops.concat,
    "conv2d": _convert_conv2d,
    "div": _create_binary_converter(ops.divide),
    "flatten": lambda x, start_dim, end_dim=-1: ops.reshape(x, [0] * start_dim + [-1], True),
    "float": lambda x: x,
    "getitem": _convert_getitem,
    "interpolate": _convert_interpolate,
    "leaky_relu": lambda x, negative_slope, inplace: ops.prelu(x, _to_node([negative_slope])),
    "linear": lambda x, weight, bias: ops.add(ops.matmul(x, weight, False, True), bias),
    "matmul": lambda left, right: ops.matmul(left, right, False, False),
    "mean": lambda x, dim, keepdim=False: ops.reduce_mean(x, np.array(dim), keepdim),
    "mT": _convert_matrix_transpose,
    "normalize": lambda x, dim, eps, **_: ops.normalize_l2(x, np.array([dim]), eps**2, "max"),
    "permute": lambda x, *dims: ops.transpose(x, list(dims)),
    "pixel_shuffle": lambda x, factor: ops.depth_to_space(x, "depth_first", factor),
    "rdiv": _create_binary_converter(lambda x, numerator: ops.divide(numerator, x)),
    "relu": lambda x, inplace=False: ops.relu(x),
    "softmax": ops.softmax,
    "square": lambda x: ops.multiply(x, x),
    "sub": _create_binary_converter(ops.subtract),
    "sum": lambda x, dim, keepdim=False: ops.reduce_sum(x, np.array(dim), keepdim),
    "upsample_to_match": _convert_upsample_to_match,
}


class _GraphRecorder(TorchFunctionMode):
    """Adds a node for each torch operation, in the current thread, that depends on an input."""

    def __init__(self) -> None:
        super().__init__()
        self.nodes: dict[int, tuple[Tensor, Node]] = {}  # by id(tensor); the reference keeps that id unique

    def __torch_function__(self, func: Any, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        result = func(*args, **(kwargs or {}))
        operands = [item for arg in args for item in (arg if isinstance(arg, list) else [arg])]
        if isinstance(result, Tensor) and any(id(operand) in self.nodes for operand in operands):
            name = (func.__self__ if func.__name__ == "__get__" else func).__name__.strip("_")
            if name not in _CONVERTERS:
                raise NotImplementedError(f"the torch operation {name!r} has no OpenVINO converter")
            self.nodes[id(result)] = result, _CONVERTERS[name](*map(self._convert_argument, args), **(kwargs or {}))
        return result

    def _convert_argument(self, argument: Any) -> Any:
        if isinstance(argument, list):
            return list(map(self._convert_argument, argument))
        if not isinstance(argument, Tensor):
            return argument
        if id(argument) in self.nodes:
            return self.nodes[id(argument)][1]
        return ops.constant(argument.detach().contiguous().numpy())


def trace_function(function: Callable[[Tensor], Sequence[Tensor]], shape: Sequence[int]) -> openvino.Model:
    """Return the graph of `function`, whose float32 input has `shape`. A length of -1 is variable."""
    parameter, example = ops.parameter(list(shape), np.float32), torch.ones([32 if n < 0 else n for n in shape])
    recorder = _GraphRecorder()
    recorder.nodes[id(example)] = example, parameter
    with torch.no_grad(), recorder:
        outputs = function(example)
    return openvino.Model([recorder.nodes[id(output)][1] for output in outputs], [parameter])
