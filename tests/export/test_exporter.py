import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import create_detections, create_field_result, read_csv_rows, save_image
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from toxoscope.core.errors import describe_error
from toxoscope.core.objects import ObjectClass
from toxoscope.core.results import FieldResult, Status
from toxoscope.core.review import Field
from toxoscope.core.slides import Slide
from toxoscope.export import tables
from toxoscope.export.csv_writer import Dialect
from toxoscope.export.exporter import ExportOptions, export_slides
from toxoscope.visualization.overlay import COLORS

DETECTIONS = create_detections(
    (50.5, 60, ObjectClass.PARASITE, 0.9), (150, 60, ObjectClass.PARASITE, 0.6), (250, 60, ObjectClass.RED_CELL, 0)
)


def export_fields(directory, fields, slide=None, **options):
    return [
        warning for _, warning in export_slides([(slide or Slide("S1"), fields)], directory, ExportOptions(**options))
    ]


def test_tables_hold_reviewed_and_model_counts(tmp_path):
    field = (
        Field(create_field_result(DETECTIONS))
        .toggle_parasite(300, 300, None)
        .toggle_parasite(400, 300, None)
        .toggle_parasite(150, 60, None)
    )
    dark = Field(FieldResult(Path("dark.png"), status=Status.NOT_ASSESSABLE, message="black"))
    export_fields(tmp_path, [field, dark], Slide("S1", depth_um=100, threshold=0.55))
    ok, refused = read_csv_rows(tmp_path / "counts.csv")
    assert (ok["parasites"], ok["model_parasites"], ok["host_cells"]) == ("3", "2", "1")
    assert (ok["model"], ok["threshold"], ok["model_threshold"], ok["um_per_px"]) == (
        "test model",
        "0.55",
        "0.5",
        "0.2",
    )
    assert (refused["status"], refused["parasites"], refused["host_cells"]) == ("not_assessable", "", "")
    assert [(row["class"], row["model_class"], row["reviewed"]) for row in read_csv_rows(tmp_path / "objects.csv")] == [
        ("parasite", "parasite", "0"),
        ("other", "parasite", "1"),
        ("host", "host", "0"),
        *[("parasite", "", "1")] * 2,
    ]
    (slide,) = read_csv_rows(tmp_path / "slides.csv")
    assert (slide["summary"], slide["assessable_fields"]) == ("parasites found", "1")
    assert slide["parasites_per_ml"] == "3750000"  # 3 in 100 × 80 × 100 µm


def test_semicolon_dialect_and_non_latin_names(tmp_path):
    export_fields(
        tmp_path,
        [Field(create_field_result(DETECTIONS, Path("мазок;1.5.png")))],
        Slide("血液"),
        dialect=Dialect(";", ","),
    )
    assert (tmp_path / "objects.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    first = read_csv_rows(tmp_path / "objects.csv", ";")[0]
    assert (first["file"], first["slide"], first["x"], first["score"]) == ("./мазок;1.5.png", "血液", "50,5", "0,9000")


@given(
    st.sampled_from("=+-@\t\r"), st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0/"), max_size=9)
)
def test_text_cells_are_never_formulas(tmp_path_factory, first, rest):
    text, directory = first + rest, tmp_path_factory.getbasetemp() / "formulas"
    field = Field(replace(create_field_result(DETECTIONS, Path(text + ".png")), message=text, model=text))
    export_fields(directory, [field], Slide(text, notes=text, signed_by=text))
    for table in directory.glob("*.csv"):
        assert not any(cell.startswith(tuple("=+-@\t\r")) for row in read_csv_rows(table) for cell in row.values())


@pytest.mark.parametrize(("number", "advice"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_failed_export_keeps_the_earlier_export(tmp_path, monkeypatch, number, advice):
    export_fields(tmp_path / "out", [Field(create_field_result(DETECTIONS))])
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    def raise_os_error(_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", raise_os_error)
    with pytest.raises(OSError, match=os.strerror(number)) as caught:
        export_fields(tmp_path / "out", [])
    assert advice in describe_error(caught.value)
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_locked_table_stops_the_whole_export(tmp_path, monkeypatch):
    export_fields(tmp_path / "out", [Field(create_field_result(DETECTIONS))])
    real_open = Path.open

    def open_locked(path, mode="r", *args, **kwargs):
        if path.name == "slides.csv" and mode != "r":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real_open(path, mode, *args, **kwargs)

    monkeypatch.setattr(Path, "open", open_locked)
    with pytest.raises(PermissionError) as caught:
        export_fields(tmp_path / "out", [])
    assert "slides.csv cannot be written. If it is open in Excel" in describe_error(caught.value)
    assert len(read_csv_rows(tmp_path / "out" / "objects.csv")) == 3


def test_fields_with_one_name_get_distinct_files(tmp_path):
    paths = [save_image(tmp_path / directory / "f.png", np.full((400, 500, 3), 255, np.uint8)) for directory in "ab"]
    fields = [Field(create_field_result(DETECTIONS, path)) for path in [*paths, tmp_path / "gone.png"]]
    warnings = export_fields(tmp_path / "out", fields, Slide("../CON"), overlays=True, geojson=True)
    assert [bool(warning) for warning in warnings] == [False, False, True]
    overlay_paths = sorted((tmp_path / "out").glob("*/*.overlay.jpg"))
    assert [path.name for path in overlay_paths] == ["f.png (2).overlay.jpg", "f.png.overlay.jpg"]
    y, x = np.nonzero(np.abs(np.asarray(Image.open(overlay_paths[0]), int) - COLORS["parasite"]).max(2) < 70)
    assert (x.mean(), y.mean()) == pytest.approx((101, 120), abs=5)  # the confident parasite, at twice the size
    feature = json.loads((overlay_paths[0].parent / "f.png.geojson").read_text())["features"][0]
    (ring,) = feature["geometry"]["coordinates"]
    assert ring[0] == ring[-1] == [59.5, 60]
    assert feature["properties"]["classification"]["name"] == "Parasite"


def test_omitting_objects_keeps_counts_and_removes_earlier_object_tables(tmp_path):
    fields = [Field(create_field_result(DETECTIONS))]
    export_fields(tmp_path, fields)
    expected = {name: (tmp_path / name).read_bytes() for name in ("counts.csv", "groups.csv", "slides.csv")}
    export_fields(tmp_path, fields, omits_objects=True)
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*.csv")} == expected


def test_object_rows_do_not_depend_on_batching(tmp_path, monkeypatch):
    cell = create_detections((100, 100, ObjectClass.NUCLEATED_CELL, 0), (130, 100, ObjectClass.PARASITE, 0.9, True))
    fields = [
        Field(create_field_result(found, Path(f"{index}.png")))
        for index, found in enumerate([DETECTIONS, create_detections(), cell])
    ]
    fields[0] = fields[0].add_parasite(400, 300, None)
    export_fields(tmp_path / "together", fields)
    monkeypatch.setattr(tables, "_OBJECT_BATCH_SIZE", 1)
    export_fields(tmp_path / "singly", fields)
    together = read_csv_rows(tmp_path / "together" / "objects.csv")
    assert together == read_csv_rows(tmp_path / "singly" / "objects.csv")
    assert [(row["file"], row["object_id"], row["score"], row["host_id"]) for row in together[3:]] == [
        ("./0.png", "4", "", ""),
        ("./2.png", "1", "0.0000", ""),
        ("./2.png", "2", "0.9000", "1"),
    ]
