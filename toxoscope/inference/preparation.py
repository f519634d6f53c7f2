"""The stages before detection, which screening and fine-tuning share."""

from typing import NamedTuple

import numpy as np

from toxoscope.core.grid import Grid
from toxoscope.core.quality import RefusalReason
from toxoscope.imaging.illumination import NormalizedImage
from toxoscope.inference.backends.loading import load_on_device
from toxoscope.inference.chamber_grid import remove_grid, resolve_grid_pixel_size
from toxoscope.inference.pixel_size import PixelSize, PixelSizeResolver
from toxoscope.inference.quality import assess_quality
from toxoscope.inference.quality_prediction import QualityPredictor
from toxoscope.inference.request import ScreeningRequest
from toxoscope.io.app_paths import BUNDLED_MODEL
from toxoscope.io.images import FieldImage
from toxoscope.models.interfaces import BaseModelBundle


class PreparedField(NamedTuple):
    field: NormalizedImage  # without the lines of `grid`
    pixel_size: PixelSize
    reason: RefusalReason  # NONE if the field can be counted
    region_states: np.ndarray
    grid: Grid | None


class FieldPreparer:
    """Prepares fields for `model`.

    A model from boxes need not know red cells or tachyzoites, and one of format 1 to 3 has no focus map. For those,
    `reference_model` is the bundled model, on `device`.
    """

    def __init__(self, model: BaseModelBundle, device: str = "cpu") -> None:
        is_sufficient = model.quality_net and not model.config.categories
        self.reference_model = model if is_sufficient else load_on_device(BUNDLED_MODEL, device)
        self._resolver = PixelSizeResolver(self.reference_model)

    def prepare_field(self, request: ScreeningRequest, image: FieldImage) -> PreparedField:
        """Normalize `image` of `request`, remove any chamber grid, resolve its pixel size and assess its quality."""
        original = NormalizedImage.from_pixels(image.pixels)
        field, grid = remove_grid(request, original)
        predictor = QualityPredictor(self.reference_model, field)
        pixel_size = resolve_grid_pixel_size(request, grid) or self._resolver.resolve(request, image, predictor)
        if grid:  # In an empty chamber, only the lines show the focus.
            predictor = QualityPredictor(self.reference_model, original)
        quality = assess_quality(predictor, pixel_size.estimated_um_per_px or pixel_size.um_per_px)
        # A guessed pixel size cannot show that a field is too small or too coarse.
        depends_on_size = quality.reason in (RefusalReason.TOO_SMALL, RefusalReason.LOW_MAGNIFICATION)
        reason = pixel_size.reason or quality.reason if depends_on_size else quality.reason or pixel_size.reason
        return PreparedField(field, pixel_size, reason, quality.region_states, grid)
