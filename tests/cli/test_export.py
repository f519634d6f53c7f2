import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import create_detections, read_csv_rows, screen_with

from toxoscope.cli.main import main
from toxoscope.core.objects import ObjectClass
from toxoscope.storage import sources


def test_export_writes_every_format_from_the_casebook(casebook, smear_file, tmp_path):
    slide_id = sources.import_paths(casebook, [smear_file.parent])
    screen_with(casebook, create_detections((50, 50, ObjectClass.PARASITE, 0.9)))
    casebook.save_corrections([next(casebook.iter_fields(slide_id)).toggle_parasite(200, 200, None)])
    flags = ["--slide", "slide", "--overlays", "--geojson", "--report", "--semicolons", "--decimal-points"]
    subprocess.run([sys.executable, "-m", "toxoscope", "export", "--out", tmp_path / "out", *flags], check=True)
    (slide,) = read_csv_rows(tmp_path / "out" / "slides.csv", ";")
    assert (slide["parasites"], slide["um_per_px"]) == ("2", "0.2")
    assert read_csv_rows(tmp_path / "out" / "audit.csv", ";")[0]["action"] == "add fields"
    assert {path.suffix for path in (tmp_path / "out").rglob("*.*")} == {".csv", ".pdf", ".jpg", ".geojson", ".json"}


@pytest.mark.parametrize("name", ["casebook-1.sqlite", "casebook-2.sqlite"])
def test_export_leaves_an_older_casebook_and_its_directory_unchanged(name, tmp_path):
    (directory := tmp_path / "archive").mkdir()
    path = Path(shutil.copy(Path(__file__).parents[1] / "formats" / name, directory))
    directory.chmod(0o555)
    expected = path.read_bytes(), directory.stat().st_mtime_ns
    main(["export", "--casebook", str(path), "--out", str(tmp_path / "out")])
    assert (path.read_bytes(), directory.stat().st_mtime_ns) == expected
    assert read_csv_rows(tmp_path / "out" / "objects.csv")
    directory.chmod(0o755)
