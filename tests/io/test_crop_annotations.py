import pytest
from helpers import create_noise_image, save_image

from toxoscope.core.errors import ToxoscopeError
from toxoscope.io.crop_annotations import find_labeled_crops


def test_directories_with_equivalent_names_are_one_class(tmp_path):
    for index, name in enumerate(["Ho\u0302te", "h\u00f4te", "Difficult"]):
        save_image(tmp_path / str(index) / name / "crop.png", create_noise_image())
    assert list(find_labeled_crops(tmp_path).values()) == ["H\u00f4te"] * 2


def test_image_outside_a_class_directory_is_rejected(tmp_path):
    save_image(tmp_path / "crop.png", create_noise_image())
    with pytest.raises(ToxoscopeError, match=r"crop\.png is in no class folder"):
        find_labeled_crops(tmp_path)
