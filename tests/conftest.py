import os
import threading

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
import tifffile
from helpers import create_box_entry, save_image, write_json
from hypothesis import settings

from toxoscope.core.objects import HOST_CLASSES, ObjectClass
from toxoscope.io import app_paths
from toxoscope.storage.repository import SlideRepository
from toxoscope.synthesis.sample import render_sample

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's casebook, or leaves a thread running."""
    monkeypatch.setenv("TOXOSCOPE_HOME", str(tmp_path / "home"))
    yield app_paths.get_data_directory()
    assert [thread for thread in threading.enumerate() if not thread.daemon] == [threading.main_thread()]


@pytest.fixture(scope="session")
def pipeline():
    from toxoscope.inference.pipeline import InferencePipeline

    return InferencePipeline(device="cpu")


@pytest.fixture
def screen(pipeline, tmp_path):
    def run(pixels, um_per_px=None, **options):
        tifffile.imwrite(tmp_path / "field.tif", pixels, photometric="rgb", **options)
        return next(pipeline.screen_file(tmp_path / "field.tif", um_per_px))[0]

    return run


@pytest.fixture(scope="session")
def smear():
    """The pixels and the ground truth of a rendered field. No test may expect a model to be exact on it."""
    return render_sample(seed=17, side=640)


@pytest.fixture
def smear_file(smear, tmp_path):
    return save_image(tmp_path / "slide" / "smear.png", smear[0])


@pytest.fixture
def casebook():
    casebook = SlideRepository(app_paths.get_casebook_path())
    yield casebook
    casebook.close()


@pytest.fixture
def boxes_file(smear, smear_file):
    """The smear's truth, with its parasites in two classes."""
    truth = smear[1].filter_by_class(ObjectClass.PARASITE, *HOST_CLASSES)
    names = [
        "RBC" if kind in HOST_CLASSES else ("=ring", "tachyzoite")[row % 3 > 0]
        for row, kind in enumerate(truth.class_ids)
    ]
    return write_json(smear_file.with_name("boxes.json"), [create_box_entry("smear.png", truth.boxes.tolist(), names)])


@pytest.fixture
def crops_directory(smear, tmp_path):
    for name, kind in (("Toxoplasma_400X", ObjectClass.PARASITE), ("RBCs", ObjectClass.RED_CELL)):
        for index, (x, y) in enumerate(
            smear[1].filter_by_class(kind).filter_by_box(36, 36, 604, 604).centers[:8].astype(int)
        ):
            save_image(tmp_path / "crops" / name / f"{index}.png", smear[0][y - 36 : y + 36, x - 36 : x + 36])
    return tmp_path / "crops"
