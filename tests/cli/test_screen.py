import shutil
import signal
import subprocess
import sys

import pytest
from helpers import read_csv_rows

from toxoscope.cli.main import main
from toxoscope.inference.pipeline import InferencePipeline


def run_screen(*arguments):
    return main(["screen", *map(str, arguments)])


def test_screen_writes_the_documented_tables_without_qt(smear_file, tmp_path):
    script = (
        "import sys; from toxoscope.cli.main import main; status = main(); sys.exit(status or 'PySide6' in sys.modules)"
    )
    smear_file.rename(tmp_path / "=a.png")
    command = [sys.executable, "-c", script, "screen", "=a.png", "./=a.png", "--out", "out", "--um-per-px", "0,14"]
    subprocess.run(command, cwd=tmp_path, check=True)
    (field,), objects = read_csv_rows(tmp_path / "out" / "counts.csv"), read_csv_rows(tmp_path / "out" / "objects.csv")
    assert (field["file"], field["page"], field["status"], field["um_per_px"]) == ("./=a.png", "1", "ok", "0.14")
    assert int(field["parasites"]) == sum(row["class"] == "parasite" for row in objects) > 0
    assert int(field["host_cells"]) == sum(row["class"] == "host" for row in objects)
    assert {"file", "page", "x", "y", "width", "height", "class", "score"} <= objects[0].keys()


def test_unreadable_files_do_not_stop_the_batch(smear_file, tmp_path, capsys):
    smear_file.with_name("empty.png").touch()
    smear_file.with_name("half.png").write_bytes(smear_file.read_bytes()[:9000])
    assert run_screen(smear_file.parent, "--out", tmp_path / "out") == 1
    table = read_csv_rows(tmp_path / "out" / "counts.csv")
    assert [(row["status"], bool(row["parasites"])) for row in table] == [("error", False)] * 2 + [("ok", True)]
    assert "half.png is truncated" in table[1]["message"]
    assert "empty.png is empty" in capsys.readouterr().err


def test_invalid_model_input_or_output_exits_with_2(smear_file, tmp_path, home, capsys):
    for arguments, message in (
        ([smear_file, "--out", tmp_path / "out", "--model", smear_file], "not a Toxoscope model"),
        ([home, "--out", tmp_path / "out"], "no images"),
        ([smear_file, "--out", smear_file], "smear.png"),
    ):
        assert run_screen(*arguments) == 2
        assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_screening_writes_finished_fields_and_resumes(smear_file, tmp_path, monkeypatch, signal_number):
    for name in "abcd":
        (tmp_path / "in" / name).mkdir(parents=True)
        shutil.copy(smear_file, tmp_path / "in" / name / "1.png")
    screen_files, yielded_paths = InferencePipeline.screen_files, []

    def screen_files_and_signal(self, requests, *args):
        for request in requests:
            (results,) = screen_files(self, [request], *args)
            yielded_paths.append(results[0][0].path.parent.name)
            if len(yielded_paths) == 2:
                signal.raise_signal(signal_number)
            yield results

    monkeypatch.setattr(InferencePipeline, "screen_files", screen_files_and_signal)
    output_directory = tmp_path / "out"
    arguments = [tmp_path / "in", "--out", output_directory, "--um-per-px", 0.14]
    assert run_screen(*arguments) == 130
    partial = read_csv_rows(output_directory / "counts.csv")
    assert [(row["status"], bool(row["parasites"])) for row in partial] == [("ok", True)] * 2 + [("waiting", False)] * 2
    assert not list(output_directory.rglob(".*"))

    assert run_screen(*arguments) == 0
    assert yielded_paths == list("abcd")
    assert read_csv_rows(output_directory / "counts.csv")[:2] == partial[:2]
    objects = [(row["slide"], row["x"], row["score"]) for row in read_csv_rows(output_directory / "objects.csv")]
    assert [row[1:] for row in objects if row[0] == "a"] == [row[1:] for row in objects if row[0] == "d"]
    assert not list(output_directory.glob("*progress*"))
