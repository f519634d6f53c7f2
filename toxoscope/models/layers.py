"""What all the networks share: the input encoding, the convolution block and the numeric precision."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
MAX_TRANSMITTANCE, _STRAY_LIGHT = 2.5, 0.08
_CPU_BATCH_SIZE, _GPU_BATCH_SIZE = 64, 1024


def encode_transmittance(images: Tensor) -> Tensor:
    """Convert normalized `images`, whose background is 1, to compressed optical density, whose background is 0.

    A faint unstained edge and the interior of a dark nucleus both keep their contrast.
    """
    density = images.clamp(0, MAX_TRANSMITTANCE).mul_(1 - _STRAY_LIGHT).add_(_STRAY_LIGHT).log_()
    return density.div_(density.abs().add_(1).sqrt_()).neg_()


def compute_transmittance(encoded: Tensor) -> Tensor:
    """Invert `encode_transmittance`."""
    magnitude = encoded.abs()
    density = encoded * (magnitude + (magnitude**2 + 4).sqrt()) / 2
    return ((-density).exp() - _STRAY_LIGHT) / (1 - _STRAY_LIGHT)


def encode_images(images: np.ndarray, device: torch.device) -> Tensor:
    """Convert normalized `images`, (n, height, width, 3 or 1), to network input on `device`, (n, 3, height, width)."""
    return encode_transmittance(torch.from_numpy(images).to(device).permute(0, 3, 1, 2).float()).expand(-1, 3, -1, -1)


def decode_images(encoded: Tensor) -> np.ndarray:
    """Invert `encode_images`."""
    return compute_transmittance(encoded).permute(0, 2, 3, 1).cpu().numpy()


class Conv(nn.Sequential):
    """Convolution, batch norm and ReLU. With an even kernel and stride 2, outputs stay centered on inputs."""

    def __init__(self, input_width: int, output_width: int, kernel_size: int = 3, stride: int = 1) -> None:
        convolution = nn.Conv2d(input_width, output_width, kernel_size, stride, (kernel_size - 1) // 2, bias=False)
        super().__init__(convolution, nn.BatchNorm2d(output_width), nn.ReLU(inplace=True))


@torch.overrides.wrap_torch_function(lambda features, reference: (features, reference))  # traced as one operation
def upsample_to_match(features: Tensor, reference: Tensor) -> Tensor:
    """Enlarge `features` twofold to the size of `reference`, repeating the last row or column where that is odd."""
    height, width = reference.shape[2:]
    if height % 2 or width % 2:
        features = functional.pad(features, (0, width % 2, 0, height % 2), "replicate")
    return functional.interpolate(features, scale_factor=2)[..., :height, :width]


def list_tensors(outputs: Any) -> list[Tensor]:
    """Flatten `outputs`: a tensor, or nested sequences of tensors."""
    return [outputs] if isinstance(outputs, Tensor) else [tensor for part in outputs for tensor in list_tensors(part)]


class ImageNetwork(nn.Module):
    """A module whose `forward` takes encoded images. It implements `interfaces.Network`."""

    is_single_threaded = False

    @property
    def batch_size(self) -> int:
        return _CPU_BATCH_SIZE if get_device(self).type == "cpu" else _GPU_BATCH_SIZE

    @torch.inference_mode()
    def run_inference(self, images: np.ndarray) -> list[Tensor]:
        with mixed_precision(get_device(self)):
            return list_tensors(self(encode_images(images, get_device(self))))

    def predict(self, images: np.ndarray) -> list[np.ndarray]:
        return [output.float().cpu().numpy() for output in self.run_inference(images)]


def fuse_batch_norms(network: nn.Module) -> None:
    """Merge each batch norm of `network` into its convolution, in place. It is then faster, and cannot be trained."""
    for block in [module for module in network.eval().modules() if isinstance(module, Conv)]:
        convolution, norm, _ = block
        if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            block[0], block[1] = fuse_conv_bn_eval(convolution, norm), nn.Identity()


def mixed_precision(device: torch.device) -> torch.autocast:
    """Return a context that uses bfloat16 on a CPU with instructions for it; elsewhere it is slower than float32."""
    # The cache of converted weights is shared by all threads, and would make results depend on their timing.
    return torch.autocast("cpu", torch.bfloat16, enabled=device.type == "cpu" and _HAS_BFLOAT16, cache_enabled=False)


def get_device(network: nn.Module) -> torch.device:
    return next(network.parameters()).device
