"""Print the table of docs/speed.md: Toxoscope beside Cellpose 3 and the paper's networks, in one run.

xvfb-run -a -s "-screen 0 1400x900x24" python benchmarks/speed.py [--quick]
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import timeit
from pathlib import Path
from statistics import median

import toxoscope.cli.main  # noqa: F401 (sets the thread limit of OpenBLAS before NumPy is imported)

# isort: split
from domains import BLOOD, DENSE, in_gray, write_tiled_tiff

BENCHMARK_DIRECTORY = Path(__file__).parent
CELLPOSE_DIRECTORY = BENCHMARK_DIRECTORY.parent / "build" / "cellpose"
# Cellpose shares the installed torch. Its own pin of NumPy has no build for this Python.
CELLPOSE_PACKAGES = "cellpose==3.1.1.3 fastremap fill-voids llvmlite natsort numba numpy<2.6 roifile"
RED_CELL_DIAMETER_PX, DENSE_DIAMETER_PX = 68, 30
FIELD_COUNT, ROUND_COUNT = 100, 5
FIRST_PAINT_SCRIPT = """
import os
from PySide6.QtWidgets import QApplication
from toxoscope.cli.main import main
QApplication.exec = lambda *_: (QApplication.processEvents(), os._exit(0))
main([])
"""


def print_row(title, target, *values):
    print(f"| {title} | {', '.join(values)} | {target} |", flush=True)


def measure_process(*args, repeat_count=1):
    """Return the median seconds and the peak gigabytes of Python with `args`."""
    durations = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, args)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, args
        durations.append(time.perf_counter() - start_time)
    return median(durations), usage.ru_maxrss / 1e6


def measure_function(function, repeat_count):
    """Return the median seconds of `function`, after one call to warm up."""
    function()
    return median(timeit.repeat(function, number=1, repeat=repeat_count))


def measure_cellpose(image_path, diameter_px, *settings):
    """Return the fastest of `settings` (default: all) for Cellpose's network pass, and its seconds."""
    if not (CELLPOSE_DIRECTORY / "cellpose").exists():
        options = "-q", "--no-deps", "--target", CELLPOSE_DIRECTORY
        subprocess.run([sys.executable, "-m", "pip", "install", *options, *CELLPOSE_PACKAGES.split()], check=True)
    args = sys.executable, BENCHMARK_DIRECTORY / "cellpose_pass.py", image_path, str(diameter_px), *settings
    output = subprocess.check_output(args, env=os.environ | {"PYTHONPATH": str(CELLPOSE_DIRECTORY)})
    return min(json.loads(output.splitlines()[-1]).items(), key=lambda item: item[1])


def measure_in_rounds(*measurements):
    """Call each of `measurements` in turn, ROUND_COUNT times, and return a list of the seconds for each.

    The speed of a shared machine drifts, so only the times of one round are comparable.
    """
    return list(zip(*([measure() for measure in measurements] for _ in range(ROUND_COUNT)), strict=True))


def format_ratios(numerators, denominators):
    """Return the median of the ratios, with their range."""
    low, *_, high = ratios = sorted(a / b for a, b in zip(numerators, denominators, strict=True))
    return f"{median(ratios):.1f}× ({low:.1f} to {high:.1f})"


def create_blood_slide(directory, field_count=FIELD_COUNT):
    directory.mkdir(parents=True)
    for path in BLOOD[:field_count]:
        shutil.copyfile(path, directory / path.name)
    return directory


def measure_screen_command(path, directory, field_count=1, repeat_count=1):
    output_directory = Path(tempfile.mkdtemp(dir=directory))
    measurement = measure_process(
        "-m", "toxoscope", "screen", path, "--out", output_directory, repeat_count=repeat_count
    )
    with (output_directory / "counts.csv").open(encoding="utf-8-sig") as file:
        statuses = [row["status"] for row in csv.DictReader(file)]
    assert statuses.count("ok") >= 0.95 * field_count, f"refused fields would flatter the time: {statuses}"
    return measurement


def benchmark_start(directory):
    # pip and the installers write bytecode; uv and a source tree may have none, which doubles every import time.
    for package_directory in (BENCHMARK_DIRECTORY.parent / "toxoscope", sysconfig.get_path("purelib")):
        subprocess.run([sys.executable, "-m", "compileall", "-qq", "-j0", package_directory], check=False)
    torch_seconds, _ = measure_process("-c", "import torch", repeat_count=5)
    print_row('`python -c "import torch"`', "", f"{torch_seconds:.2f} s")
    seconds, peak = measure_screen_command(BLOOD[0], directory, repeat_count=5)
    values = f"{seconds:.2f} s", f"{seconds / torch_seconds:.2f} of importing torch", f"{peak:.2f} GB"
    print_row("Command line, one blood field, whole process", "≤ 0.5; < 0.4 GB", *values)
    seconds, _ = measure_process("-c", FIRST_PAINT_SCRIPT, repeat_count=3)
    print_row("Start to a painted window", "≤ 1.5 s", f"{seconds:.2f} s")


def benchmark_large_inputs(slide_directory, directory):
    slide_seconds, peak = measure_screen_command(slide_directory, directory, FIELD_COUNT)
    print_row("Command line, one slide of 100 blood fields", "", f"{slide_seconds:.1f} s", f"{peak:.2f} GB")
    for index in range(10):
        create_blood_slide(directory / "slides" / str(index))
    seconds, peak = measure_screen_command(directory / "slides", directory, 10 * FIELD_COUNT)
    print_row("Command line, ten such slides", "≤ 11×", f"{seconds / slide_seconds:.1f}× the time", f"{peak:.2f} GB")
    dense_seconds, _ = measure_screen_command(DENSE, directory)
    seconds, peak = measure_screen_command(write_tiled_tiff(directory / "dense.tif", DENSE, 2, 5), directory)
    values = f"{seconds / dense_seconds:.1f}× the time", f"{peak:.2f} GB"
    print_row("Command line, ten times the dense field's pixels", "≤ 11×", *values)
    slide_directory = create_blood_slide(directory / "fifty", 50)
    seconds, peak = measure_process("-m", "toxoscope", "adapt", slide_directory, "--out", directory / "adapted.toxo")
    print_row("Adapting on 50 blood fields", "≤ 180 s; < 2 GB", f"{seconds:.0f} s", f"{peak:.2f} GB")


def benchmark_dense_field(directory, setting):
    import torch  # not earlier: a child process would inherit this one's peak memory

    from toxoscope.evaluation.paper.networks import FULL_SIZE, create_paper_networks
    from toxoscope.inference.pipeline import InferencePipeline

    def measure_screening(*args):
        return measure_function(lambda: list(pipeline.screen_file(*args)), 3)

    pipeline, gray_path = InferencePipeline(device="cpu"), in_gray(DENSE, directory)
    result, _ = next(pipeline.screen_file(DENSE))
    assert result.status == next(pipeline.screen_file(gray_path, result.um_per_px))[0].status == "ok"
    color_seconds, cellpose_seconds, gray_seconds = measure_in_rounds(
        lambda: measure_screening(DENSE),
        lambda: measure_cellpose(DENSE, DENSE_DIAMETER_PX, setting)[1],
        lambda: measure_screening(gray_path, result.um_per_px),
    )
    classifier, _ = create_paper_networks(FULL_SIZE)
    with torch.inference_mode():
        crop_seconds = measure_function(lambda: classifier(torch.rand(1, 3, FULL_SIZE, FULL_SIZE)), 3)
    print_row("Cellpose's network pass, the dense field", "", f"{median(cellpose_seconds):.1f} s")
    print_row("The paper's networks", "", f"{crop_seconds:.2f} s a crop", f"{len(result.objects):,} crops")
    for title, seconds in (("", color_seconds), (" in grey, pixel size given", gray_seconds)):
        values = (
            f"{median(seconds):.2f} s",
            f"Cellpose {format_ratios(cellpose_seconds, seconds)}",
            f"the paper's {crop_seconds * len(result.objects) / median(seconds):,.0f}×",
        )
        print_row(f"The dense field{title}, file to counts", "≥ 16×; ≥ 3,000×", *values)


def measure_window(slide_directory, directory):
    """Return the seconds from dropping `slide_directory` on a new window until it is screened."""
    from PySide6.QtCore import QEventLoop, QTimer

    from toxoscope.gui.app import create_application
    from toxoscope.gui.window import Window
    from toxoscope.storage.repository import SlideRepository

    def wait_until_idle():
        loop = QEventLoop()
        QTimer(loop, interval=20, timeout=lambda: window.is_busy or loop.quit()).start()
        loop.exec()

    create_application()
    (window := Window(SlideRepository(Path(tempfile.mkdtemp(dir=directory), "benchmark.sqlite")))).show()
    wait_until_idle()
    start_time = time.perf_counter()
    window.importer.import_paths([slide_directory])
    wait_until_idle()
    seconds = time.perf_counter() - start_time
    assert window.state.summary.assessable_count >= 0.95 * FIELD_COUNT
    window.close()
    return seconds


def benchmark_blood_slide(slide_directory, directory, setting):
    command_seconds, cellpose_seconds, window_seconds = measure_in_rounds(
        lambda: measure_screen_command(slide_directory, directory, FIELD_COUNT)[0] / FIELD_COUNT,
        lambda: measure_cellpose(BLOOD[0], RED_CELL_DIAMETER_PX, setting)[1],
        lambda: measure_window(slide_directory, directory) / FIELD_COUNT,
    )
    print_row("Cellpose's network pass, one blood field", "", f"{median(cellpose_seconds):.2f} s", setting)
    for title, seconds in (("Command line", command_seconds), ("Window", window_seconds)):
        values = f"{1 / median(seconds):.1f} fields a second", f"Cellpose {format_ratios(cellpose_seconds, seconds)}"
        print_row(f"{title}, 100 blood fields", "≥ 35×", *values)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--quick", action="store_true", help="omit the tenfold inputs and adapting")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        directory, os.environ["TOXOSCOPE_HOME"] = Path(name), name
        slide_directory = create_blood_slide(directory / "slide")
        print("| What | Measured | Target |\n|---|---|---|")
        benchmark_start(directory)
        if not args.quick:  # before the window, whose peak memory a child process would inherit
            benchmark_large_inputs(slide_directory, directory)
        setting, _ = measure_cellpose(BLOOD[0], RED_CELL_DIAMETER_PX)
        benchmark_blood_slide(slide_directory, directory, setting)
        benchmark_dense_field(directory, setting)


if __name__ == "__main__":
    main()
