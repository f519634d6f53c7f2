import json
import subprocess
import sys

import numpy as np
import pytest
from helpers import read_csv_rows, save_image

from toxoscope import api


def test_array_and_file_give_the_same_tables(smear, smear_file, tmp_path):
    from_file, from_array = (api.screen(source, um_per_px=0.14) for source in (str(smear_file), smear[0]))
    assert [row | {"file": "", "slide": ""} for row in from_array.objects] == [
        row | {"file": "", "slide": ""} for row in from_file.objects
    ]
    (field,) = from_array.counts
    assert (field["file"], field["status"], field["message"]) == ("./array", "ok", None)
    assert field["parasites"] == sum(row["class"] == "parasite" for row in from_array.objects) > 0
    assert from_file.save(tmp_path / "out") == []
    for name in ("slides", "counts", "objects"):
        table = json.loads(json.dumps(getattr(from_file, name)))  # Only built-in types.
        assert [list(row) for row in table] == [list(row) for row in read_csv_rows(tmp_path / "out" / f"{name}.csv")]


def test_directories_or_a_sheet_give_the_groups(tmp_path, caplog):
    for name in ("DMSO/rep1", "DMSO/rep2", "PYR/rep1"):
        save_image(tmp_path / "in" / name / "dark.png", np.zeros((64, 64, 3), np.uint8))
    results = api.screen(tmp_path / "in")
    assert [row["slide"] for row in results.slides] == ["DMSO/rep1", "rep2", "PYR/rep1"]
    assert [(row["group"], row["replicates"], row["parasites_per_field"]) for row in results.groups] == [
        ("DMSO", 2, None),
        ("PYR", 1, None),
    ]
    (sheet := tmp_path / "sheet.csv").write_text("slide,group\nDMSO/rep1,A\nDMSO/rep2,B\n")
    assert [row["group"] for row in api.screen(tmp_path / "in", sample_sheet=sheet).slides] == ["A", "B", None]
    assert "Not in the sheet: PYR/rep1" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.screen(np.zeros((3, 64, 64))), r"shape \(3, 64, 64\)"),
        (lambda: api.screen(np.zeros((64, 64)), um_per_px=140), "outside"),
        (lambda: api.Chamber("neubauer"), "not one of neubauer-improved"),
        (lambda: api.Chamber("custom"), "needs its depth"),
        (lambda: api.Chamber("custom", depth_um=0.1), "engraved in mm"),
        (lambda: api.Chamber("buerker", moi=3), "together"),
        (lambda: api.Chamber("buerker", dilution=0), "above 0"),
    ],
)
def test_invalid_argument_names_the_cause(call, message):
    with pytest.raises(api.ToxoscopeError, match=message):
        call()


def test_api_does_not_import_qt():
    subprocess.run([sys.executable, "-c", "import sys, toxoscope.api; sys.exit('PySide6' in sys.modules)"], check=True)
