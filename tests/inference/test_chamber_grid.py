from pathlib import Path

import numpy as np
import pytest
from helpers import read_csv_rows, save_image

from toxoscope.cli.main import main
from toxoscope.core.grid import Grid
from toxoscope.core.quality import RefusalReason
from toxoscope.core.results import PixelSizeSource
from toxoscope.inference.chamber_grid import resolve_grid_pixel_size
from toxoscope.inference.request import ScreeningRequest
from toxoscope.synthesis.chamber import ChamberGrid, render_chamber

GRID = Grid((0, np.pi / 2), ((0, 200, 400), (0, 200)), 8)


@pytest.mark.parametrize(
    ("stated", "is_confirmed", "expected"),
    [
        (None, False, (0.25, PixelSizeSource.GRID, RefusalReason.NONE)),
        (0.26, False, (0.26, PixelSizeSource.USER, RefusalReason.NONE)),
        (0.3, False, (0.3, PixelSizeSource.USER, RefusalReason.CONTRADICTED_PIXEL_SIZE)),
        (0.3, True, (0.3, PixelSizeSource.USER, RefusalReason.NONE)),
    ],
)
def test_grid_gives_or_checks_the_pixel_size(stated, is_confirmed, expected):
    request = ScreeningRequest(Path("a.png"), stated, is_confirmed, line_gaps_um=(50, 250))
    assert resolve_grid_pixel_size(request, GRID)[:3] == expected
    assert resolve_grid_pixel_size(ScreeningRequest(Path("a.png"), stated), GRID) is None


def test_empty_gridded_fields_are_distinct_and_assessed_as_zero(tmp_path):
    for seed, (contrast, origin_um) in enumerate([(0.5, (20, 30)), (0.5, (35, 10)), (-0.3, (20, 30))]):
        grid = ChamberGrid(angle=0.02, origin_um=origin_um, contrast=contrast, triple_interval=4)
        save_image(tmp_path / "in" / f"{seed}.png", render_chamber(seed, grid, side_px=500, parasite_count=0)[0])
    flags = ["--chamber", "neubauer-improved", "--dilution", "1:10", "--squares", "--out", str(tmp_path / "out")]
    assert main(["screen", str(tmp_path / "in"), *flags]) == 0
    (slide,) = read_csv_rows(tmp_path / "out" / "slides.csv")
    assert (slide["assessable_fields"], slide["parasites_per_ml"], slide["um_per_px_source"]) == ("3", "0", "from grid")
    assert float(slide["chamber_mm2"]) == pytest.approx(12 * 0.05**2, rel=0.02)
    assert float(slide["parasites_per_ml_upper"]) == pytest.approx(3.689 * 10 / (12 * 0.05**2 * 1e-4), rel=0.02)
