import json
import unicodedata

import pytest
from helpers import create_box_entry, create_noise_image, save_image, write_json

from toxoscope.core.errors import ToxoscopeError
from toxoscope.io.box_annotations import read_boxes

BOXES = [[10, 20, 40, 60], [450, 100, 480, 130]]


@pytest.fixture
def entries(tmp_path):
    save_image(tmp_path / "images" / "a.png", create_noise_image())
    save_image(tmp_path / "images" / "b.png", create_noise_image(1))
    return [create_box_entry(f"images/{name}.png", BOXES, ["ring", "Red blood cell"]) for name in "ab"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pathname", ["/images/b.png", "./images/b.png", r"D:\old disk\images\b.png"])
def test_read_boxes_accepts_encodings_moved_paths_and_spellings(entries, tmp_path, encoding, pathname):
    entries[1]["image"]["pathname"] = pathname
    entries[1]["objects"][1]["category"] = "red_blood\xa0cell \0"
    entries[1]["objects"][0]["bounding_box"]["minimum"]["r"] = "20"
    entries[1]["objects"].append(entries[1]["objects"][0])
    (tmp_path / "labels.json").write_text(json.dumps(entries), encoding=encoding)
    first, second = read_boxes(tmp_path / "labels.json")
    assert second.path.samefile(tmp_path / "images" / "b.png")
    assert (second.names, second.boxes.tolist()) == (first.names, BOXES)


def test_read_boxes_merges_nfc_and_nfd_spellings(entries, tmp_path):
    for item, form in zip(entries, ("NFD", "NFC"), strict=True):
        item["objects"][0]["category"] = unicodedata.normalize(form, "Tachyzoïte")
    fields = read_boxes(write_json(tmp_path / "labels.json", entries))
    assert [field.names[0] for field in fields] == ["Tachyzo\u00efte"] * 2


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda e: e.pop("objects"), "missing required field `objects`"),
        (lambda e: e["objects"][1].pop("category"), "object 2: .*missing required field `category`"),
        (lambda e: e["objects"][1].update(category=True), "object 2: .*got `bool`.*category"),
        (lambda e: e["objects"][1].update(category=" _"), "object 2: .*is blank"),
        (lambda e: e["objects"][1]["bounding_box"]["maximum"].update(r=5), "object 2: its minimum"),
        (lambda e: e["objects"][0]["bounding_box"]["maximum"].update(c="wide"), "object 1: .*`float`.*maximum.c"),
        (lambda e: e["objects"][0]["bounding_box"]["maximum"].update(c=float("nan")), "object 1: .*maximum.c"),
        (
            lambda e: e["objects"].extend(create_box_entry("", [[100, 450, 130, 480]], ["x"])["objects"]),
            "object 3 .*swapped",
        ),
        (lambda e: e["objects"].append(e["objects"][0] | {"category": "x"}), "object 3: .*also labelled"),
        (lambda e: e["image"].update(shape={"r": 800, "c": 1000}), "500 × 400 pixels"),
        (lambda e: e["image"].update(um_per_px=160), "um_per_px is 160"),
        (lambda e: e["image"].update(checksum="0" * 32), "checksum"),
        (lambda e: e["image"].update(pathname="missing.png"), "no file missing.png"),
        (lambda e: e["image"].update(pathname="images/a.png"), "also in labels.json, entry 1"),
    ],
)
def test_error_names_the_invalid_entry(entries, tmp_path, corrupt, message):
    corrupt(entries[1])
    with pytest.raises(ToxoscopeError, match=f"labels.json, entry 2.*{message}"):
        [field.read_image() for field in read_boxes(write_json(tmp_path / "labels.json", entries))]
