"""Print the seconds that each feature takes in the window, on the command line and in the Python API.

xvfb-run -a -s "-screen 0 1400x900x24" python benchmarks/features.py

The inputs are one malaria field, 100 blood fields from another lab and one crowded field of four times the dense field's area. The
window's exports and backups are timed without their dialogs, by the functions that its worker thread runs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

import toxoscope.cli.main  # noqa: F401 (sets the thread limit of OpenBLAS before NumPy is imported)

# isort: split
from domains import DATA, DENSE, write_tiled_tiff
from responsiveness import run_event_loop

from toxoscope import api
from toxoscope.export.exporter import export_casebook_slides
from toxoscope.gui.app import create_application
from toxoscope.gui.pdf import print_pdf
from toxoscope.gui.state.gallery_filters import GalleryFilter
from toxoscope.gui.window import Window
from toxoscope.storage.backup import create_backup, restore_backup
from toxoscope.storage.repository import SlideRepository

EXPORT_FLAGS = "overlays", "geojson", "boxes", "rois", "masks"
durations = defaultdict(list)


@contextmanager
def measure(title):
    start_time = time.perf_counter()
    yield
    durations[title].append(time.perf_counter() - start_time)


def create_inputs(directory):
    small, large, crowded = (directory / name for name in ("small", "large", "crowded"))
    for input_directory in (small, large, crowded):
        input_directory.mkdir()
    shutil.copy(min((DATA / "train" / "specimens" / "mp_idb").glob("*.jpg")), small)
    for path in sorted((DATA / "train" / "chula").glob("*.jpg"))[1::3][:100]:
        shutil.copy(path, large)
    write_tiled_tiff(crowded / "crowded.tif", DENSE, 2, 2)
    return small, large, crowded


def measure_command_line(path, directory):
    for title, flags in (("screen", ()), ("screen with every output", (*EXPORT_FLAGS, "report"))):
        args = "-m", "toxoscope", "screen", path, "--out", directory / title, *(f"--{flag}" for flag in flags)
        with measure(f"Command line: {title}"):
            subprocess.run([sys.executable, *args], check=True, capture_output=True)


def measure_api(path, directory):
    with measure("API: screen"):
        results = api.screen(path)
    assert sum(row["status"] == "ok" for row in results.counts) > 0.8 * len(results.counts), results.counts
    for flag in ("tables", *EXPORT_FLAGS):
        with measure(f"API: save {flag}"):
            results.save(directory / flag, api.ExportOptions(**{name: name == flag for name in EXPORT_FLAGS}))


def measure_window(path, directory):
    window = Window(casebook := SlideRepository(directory / "casebook.sqlite"))
    workspace = window.workspace

    @contextmanager
    def measure_until(title, is_finished=lambda: not window.is_busy):
        with measure(f"Window: {title}"):
            yield
            run_event_loop(is_finished)

    window.show()
    run_event_loop(lambda: not window.is_busy)
    with measure_until("screen"):
        window.importer.import_paths([path])
    (slide,) = casebook.list_slides()
    window.state.open_slide(None)
    with measure_until("open the slide"):
        window.state.open_slide(slide.id)
    with measure_until("gallery"):
        workspace.show_gallery(GalleryFilter.FINDINGS)
    with measure_until("map of the objects", lambda: workspace.explore_page.embedding):
        workspace.tabs.setCurrentWidget(workspace.explore_page)
    with measure("Window: export with a report"):
        list(export_casebook_slides(casebook, [slide], directory / "export", api.ExportOptions(print_pdf=print_pdf)))
    with measure("Window: back up"):
        list(create_backup(casebook, directory / "backup.zip"))
    with closing(SlideRepository(directory / "restored" / "casebook.sqlite")) as restored, measure("Window: restore"):
        assert restore_backup(restored, directory / "backup.zip").added_count == 1
    window.close()


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["TOXOSCOPE_HOME"] = name
        create_application()
        for path in create_inputs(Path(name)):
            for measure_interface in (measure_command_line, measure_api, measure_window):
                measure_interface(path, Path(tempfile.mkdtemp(dir=name)))
    print("| Seconds | 1 field | 100 fields | 1 crowded field |\n|---|---|---|---|")
    for title, values in durations.items():
        print(f"| {title} | {' | '.join(f'{value:.2f}' for value in values)} |")


if __name__ == "__main__":
    main()
