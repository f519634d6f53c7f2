import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest
import roifile
import tifffile
from helpers import create_detections, create_field_result, read_csv_rows

from toxoscope.core.objects import ObjectClass
from toxoscope.core.review import Field
from toxoscope.core.slides import Slide
from toxoscope.export.exporter import ExportOptions, export_slides
from toxoscope.io.discovery import find_image_files

PARASITE, NUCLEUS = ObjectClass.PARASITE, ObjectClass.NUCLEATED_CELL
GROUP_NAME = r"$\PYR$ <1 µM>"


def create_field(vacuole_size):
    """Return two nuclei, a rejected object, a free parasite and a vacuole in the second cell."""
    fixed = (50, 50, NUCLEUS, 0), (300, 200, NUCLEUS, 0), (200, 350, ObjectClass.OTHER, 0.1), (450, 50, PARASITE, 1)
    return Field(
        create_field_result(
            create_detections(*fixed, *((260 + 20 * i, 260, PARASITE, 1, True) for i in range(vacuole_size)))
        )
    )


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    design = ("DMSO", "1", 4), ("DMSO", "2", 8), (GROUP_NAME, "1", 1), (GROUP_NAME, "2", 2)
    slides = [(Slide(f"S{size}", group=group, replicate=name), [create_field(size)]) for group, name, size in design]
    directory = tmp_path_factory.mktemp("export")
    list(export_slides(slides, directory, ExportOptions(rois=True, masks=True, plots=True)))
    return directory


def test_released_columns_keep_their_positions(directory):
    columns = {name: list(read_csv_rows(directory / f"{name}.csv")[0]) for name in ("slides", "objects")}
    assert columns["slides"][26:29] == ["notes", "group", "replicate"]
    assert columns["objects"][13:19] == ["category", "object_id", "vacuole_id", "host_id", "length_um", "width_um"]


def test_objects_vacuoles_and_hosts_refer_to_each_other(directory):
    table = [row for row in read_csv_rows(directory / "objects.csv") if row["slide"] == "S4"]
    assert [row["object_id"] for row in table] == list("12345678")
    assert [(row["vacuole_id"], row["host_id"]) for row in table] == [("", "")] * 4 + [("1", "2")] * 4
    assert (table[4]["length_um"], table[4]["width_um"]) == ("3.60", "3.60")
    vacuole = read_csv_rows(directory / "vacuoles.csv")[0]
    assert [vacuole[name] for name in ("group", "vacuole_id", "host_id", "parasites", "x")] == [
        "DMSO",
        "1",
        "2",
        "4",
        "290.0",
    ]


def test_groups_table_averages_replicates(directory):
    control, treated = read_csv_rows(directory / "groups.csv")
    assert (control["group"], control["replicates"], treated["group"]) == ("DMSO", "2", GROUP_NAME)
    assert (control["parasites_per_vacuole"], treated["parasites_per_infected_cell"]) == ("6", "1.5")
    assert (control["infection_rate"], control["fraction_vacuoles_of_8"], control["parasites_per_ml"]) == (
        "0.5",
        "0.5",
        "",
    )


def test_rois_and_masks_use_object_ids(directory):
    rois = roifile.roiread(directory / "S1" / "field.png.rois.zip")
    assert [roi.name for roi in rois] == ["host-1", "host-2", "parasite-4", "parasite-5"]
    assert rois[2].coordinates().mean(0) == pytest.approx((450, 50), abs=0.01)
    mask = tifffile.imread(directory / "S1" / "field.png.mask.tif")
    assert (mask.shape, np.unique(mask).tolist()) == ((400, 500), [0, 1, 2, 4, 5])
    assert np.argwhere(mask == 4).mean(0) + 0.5 == pytest.approx((50, 450), abs=0.3)


def test_plots_show_names_as_text_and_no_output_is_taken_for_a_field(directory):
    names = "infection_rate parasites_per_infected_cell parasites_per_vacuole parasites_per_field vacuole_sizes"
    expected = {f"{name}.plot.{suffix}" for name in names.split() for suffix in ("png", "svg")}
    assert {path.name for path in directory.glob("*.plot.*")} == expected
    assert ElementTree.parse(directory / "vacuole_sizes.plot.svg").getroot().tag.endswith("svg")
    assert find_image_files([Path(directory)]) == []
