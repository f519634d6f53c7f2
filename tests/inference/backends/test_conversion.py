from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from toxoscope.core.matching import count_matches
from toxoscope.core.objects import ObjectClass
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.backends.conversion import convert_model
from toxoscope.inference.backends.loading import load_on_device
from toxoscope.inference.backends.openvino_api import CPU_OPTIONS, get_core
from toxoscope.inference.backends.openvino_backend import OpenVinoBundle
from toxoscope.inference.backends.quantization import quantize_graph
from toxoscope.inference.backends.tracing import trace_function
from toxoscope.inference.detection import detect_objects
from toxoscope.inference.memberships import predict_memberships
from toxoscope.io.app_paths import BUNDLED_MODEL
from toxoscope.models import layers
from toxoscope.models.serialization import load_model
from toxoscope.synthesis.sample import SAMPLE_UM_PER_PX, render_sample


@pytest.fixture(autouse=True)
def disable_bfloat16(monkeypatch):
    monkeypatch.setattr(layers, "_HAS_BFLOAT16", False)


@pytest.fixture(scope="module")
def bundles(random_model_path):
    converted = convert_model(random_model_path, "digest", quantize=False)
    return load_model(random_model_path), OpenVinoBundle(random_model_path, converted, "CPU")


def create_images(*shape):
    """The values exceed the range of the input encoding at both ends."""
    return np.random.default_rng(shape).uniform(-0.1, 2.7, (*shape, 3)).astype(np.float32)


def assert_close(expected_arrays, actual_arrays):
    for expected, actual in zip(expected_arrays, actual_arrays, strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-3 * max(np.abs(expected).max(), 1))


@pytest.mark.parametrize(("height", "width"), [(16, 16), (64, 96), (31, 47), (62, 45), (190, 854)])
def test_detector_matches_torch_at_even_and_odd_sizes(bundles, height, width):
    images = create_images(1, height, width)
    cells = np.array([[0, 0, 0, 0], [0, 1, height // 2 - 1, width // 2 - 1], [0, 2, 3, 5]])
    outputs = []
    for bundle in bundles:
        logits, features = bundle.primary.detector.predict_heatmaps(images)
        outputs.append([logits, *bundle.primary.detector.predict_peak_outlines(features, cells)])
    assert_close(*outputs)


@pytest.mark.parametrize(
    ("get_network", "shape"),
    [
        (lambda bundle: bundle.primary.classifier, (5, 32, 48)),
        (lambda bundle: bundle.quality_net, (1, 75, 100)),
    ],
    ids=["classifier", "quality"],
)
def test_network_matches_torch(bundles, get_network, shape):
    assert_close(*(get_network(bundle).predict(create_images(*shape)) for bundle in bundles))


@pytest.mark.parametrize("backend_index", [0, 1], ids=["torch", "openvino"])
def test_one_channel_stands_for_three_equal_ones(bundles, backend_index):
    classifier, gray = bundles[backend_index].primary.classifier, create_images(5, 32, 48)[..., :1]
    assert_close(*([predict_memberships(classifier, crops)] for crops in (gray.repeat(3, 3), gray)))


@pytest.mark.parametrize("crop_count", [0, 1, 65])
def test_batches_keep_one_row_for_each_crop(bundles, crop_count):
    classifier, crops = bundles[1].primary.classifier, create_images(65, 32, 48)
    memberships = predict_memberships(classifier, crops[:crop_count])
    np.testing.assert_allclose(memberships, classifier.predict(crops)[0][:crop_count], atol=1e-5)


def test_concurrent_calls_do_not_share_buffers(bundles):
    classifier, batches = bundles[1].primary.classifier, np.split(create_images(48, 32, 48), 12)
    with ThreadPoolExecutor(4) as pool:
        outputs = list(pool.map(classifier.predict, batches))
    np.testing.assert_array_equal(outputs, list(map(classifier.predict, batches)))


def test_unknown_operation_is_named():
    with pytest.raises(NotImplementedError, match="'erfinv'"):
        trace_function(lambda x: [x.erfinv()], (-1, 3))


def count_quantizers(graph):
    return sum(node.get_type_name() == "FakeQuantize" for node in graph.get_ops())


def test_quantization_is_kept_only_if_accurate():
    torch.manual_seed(0)
    convolution = torch.nn.Conv2d(8, 4, 3)
    graph = trace_function(lambda x: [convolution(x)], (-1, 8, -1, -1))
    batch = np.random.default_rng(0).normal(size=(2, 8, 16, 16)).astype(np.float32)
    quantized = quantize_graph(graph, [batch])
    assert (count_quantizers(graph), count_quantizers(quantized)) == (0, 1)
    output = get_core().compile_model(quantized, "CPU", CPU_OPTIONS)(batch)[0]
    np.testing.assert_allclose(output, convolution(torch.from_numpy(batch)).detach(), atol=0.06)
    # An outlier in a later batch makes the quantization step larger than every value of the first.
    assert quantize_graph(graph, [batch, 1e4 * batch]) is graph


def test_quantized_bundled_model_finds_the_same_parasites_as_torch():
    field = NormalizedImage.from_pixels(render_sample()[0])
    expected, actual = (
        detect_objects(bundle.primary, field, SAMPLE_UM_PER_PX).filter_by_class(ObjectClass.PARASITE).centers
        for bundle in (load_model(), load_on_device(BUNDLED_MODEL, "cpu"))
    )
    assert len(expected) > 20
    assert count_matches(expected, actual, SAMPLE_UM_PER_PX).f1 >= 0.95
