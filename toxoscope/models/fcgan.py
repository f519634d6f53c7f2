"""The FCGAN's networks, sized for small crops."""

from collections.abc import Callable
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from toxoscope.core.objects import ObjectClass
from toxoscope.models import fuzzy
from toxoscope.models.config import ModelConfig
from toxoscope.models.layers import Conv, ImageNetwork

FEATURE_COUNT = 8
EPSILON = 1e-3  # added to squared distances, so that no single crop has an unbounded gradient
_CENTER_STEP = 0.02


class Translator(nn.Module):
    """A generator: F from micrographs to bananas, or G the other way.

    It has no instance norm, which would remove the intensity and the color of the stain.
    """

    def __init__(self) -> None:
        super().__init__()
        self.recolor = nn.Conv2d(3, 3, 1)
        nn.init.dirac_(self.recolor.weight)
        self.near = nn.Sequential(nn.Conv2d(3, 16, 4, 2, 1), nn.LeakyReLU(0.2))
        self.down = nn.Sequential(nn.Conv2d(16, 32, 4, 2, 1), nn.LeakyReLU(0.2))
        self.residual = nn.Sequential(nn.Conv2d(32, 32, 3, padding=1), nn.ReLU(), nn.Conv2d(32, 32, 3, padding=1))
        self.narrow = nn.Conv2d(32, 16, 1)
        self.paint = nn.Sequential(nn.LeakyReLU(0.2), nn.Conv2d(16, 12, 3, padding=1), nn.PixelShuffle(2))

    def forward(self, images: Tensor) -> Tensor:
        near = self.near(images)
        far = self.down(near)
        far = self.narrow(far + self.residual(far))
        return self.recolor(images) + self.paint(near + functional.interpolate(far, scale_factor=2))


class Discriminator(nn.Sequential):
    """A PatchGAN on the center of a crop. The border is cropped off, so the translator may keep it as context."""

    def __init__(self) -> None:
        super().__init__(nn.ZeroPad2d(-8))
        for input_width, output_width in ((3, 16), (16, 32), (32, 48)):
            self.extend([nn.Conv2d(input_width, output_width, 4, 2, 1), nn.LeakyReLU(0.2)])
        self.append(nn.Conv2d(48, 1, 2))

    def forward(self, input: Tensor) -> Tensor:
        """Noise is added to `input`, because the uniform white of the source images would identify them."""
        return super().forward(input + 0.2 * torch.randn(input.shape, device=input.device))


class Extractor(nn.Sequential):
    """C: a VGG-like stack from a translated crop to a few features."""

    def __init__(self, height: int, width: int, channel_counts: tuple[int, int, int, int], features: int) -> None:
        a, b, c, d = channel_counts
        super().__init__(
            Conv(3, a, 4, 2),
            Conv(a, a),
            Conv(a, b, 3, 2),
            Conv(b, b),
            Conv(b, c, 3, 2),
            Conv(c, c),
            Conv(c, d, 2, 2),
            nn.Flatten(),
            nn.Linear(d * (height // 16) * (width // 16), 128),
            nn.ReLU(),
            nn.Linear(128, features),
        )


class Classifier(ImageNetwork):
    """The part of the FCGAN that screening runs: F, C and the cluster centers."""

    centers: Tensor
    is_parasite_center: Tensor  # bool, for each center

    def __init__(
        self, translator: nn.Module, extractor: nn.Sequential, centers: Tensor, is_parasite_center: Tensor
    ) -> None:
        super().__init__()
        self.translator, self.extractor = translator, extractor
        self.register_buffer("centers", centers)
        self.register_buffer("is_parasite_center", is_parasite_center, persistent=False)

    @classmethod
    def create_small(cls, config: ModelConfig, class_ids: np.ndarray) -> Self:
        """Return a classifier with the crop size and widths of `config`, and one center for each of `class_ids`."""
        features = max(FEATURE_COUNT, len(class_ids))
        centers, is_parasite_center = (
            torch.eye(len(class_ids), features),
            torch.from_numpy(class_ids == ObjectClass.PARASITE),
        )
        extractor = Extractor(config.crop_spec.height, config.crop_spec.width, config.extractor_widths, features)
        return cls(Translator(), extractor, centers, is_parasite_center)

    def embed(self, translated: Tensor) -> Tensor:
        """Return features on the unit sphere, so that the fuzzy loss cannot be reduced by shrinking them."""
        return functional.normalize(self.extractor(translated).float())

    def compute_memberships(self, features: Tensor) -> Tensor:
        """Return the memberships, (n, center count), of `features`."""
        return fuzzy.compute_memberships(features, self.centers, epsilon=EPSILON)

    def refresh_centers(self, features: Tensor, allowed_class_mask: Tensor, sources: Tensor) -> None:
        """Move the centers a small step toward the means of their `features`.

        Ambiguous crops bias every update in the same direction. Full steps would keep rotating the centers, faster
        than the networks can follow at a decayed learning rate.
        """
        means = fuzzy.update_centers(
            features, fuzzy.compute_memberships(features, self.centers, allowed_class_mask), self.centers
        )
        self.centers = fuzzy.orthonormalize_centers(self.centers.lerp(means, _CENTER_STEP))

    def forward(self, crops: Tensor) -> Tensor:
        return self.compute_memberships(self.embed(self.translator(crops)))


@torch.no_grad()
def fold_pixel_shuffle(classifier: Classifier) -> None:
    """Keep the translated crop at half resolution with 12 channels, in place. The memberships do not change.

    Convolutions of 3 channels leave most of each vector register empty. `classifier` must come from `create_small`,
    with its batch norms fused.
    """
    recolor, paint = classifier.translator.get_submodule("recolor"), classifier.translator.get_submodule("paint")
    first = classifier.extractor.get_submodule("0.0")
    assert isinstance(recolor, nn.Conv2d) and isinstance(paint, nn.Sequential) and isinstance(first, nn.Conv2d)
    assert recolor.bias is not None
    del paint[-1]
    recolor.weight.data = torch.kron(recolor.weight.contiguous(), torch.eye(4).reshape(4, 1, 2, 2))
    recolor.bias.data, recolor.stride = recolor.bias.repeat_interleave(4), (2, 2)
    first.weight.data, first.stride = functional.pixel_unshuffle(functional.pad(first.weight, (1,) * 4), 2), (1, 1)


class Adversaries(nn.Module):
    """The part of the FCGAN that only training needs: G and both discriminators."""

    def __init__(
        self, generator: Callable[[], nn.Module] = Translator, discriminator: Callable[[], nn.Module] = Discriminator
    ) -> None:
        super().__init__()
        self.generator, self.source_discriminator, self.target_discriminator = (
            generator(),
            discriminator(),
            discriminator(),
        )
