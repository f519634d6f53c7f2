import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from toxoscope.core.geometry import RAY_COUNT
from toxoscope.core.objects import Annotations, ObjectClass
from toxoscope.core.results import FieldResult, PixelSizeSource, Status
from toxoscope.storage import sources

DATA = Path(__file__).parents[2] / "shared" / "data"
needs_real_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real images are not part of the project")


def save_image(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return path


def read_csv_rows(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def count_parasites(objects):
    return len(objects.filter_by_class(ObjectClass.PARASITE))


def create_detections(*entries):
    """Round objects from (x, y, class ID, score) or (x, y, class ID, score, intracellular), at 0.2 µm a pixel."""
    table = np.array([(*entry, False)[:5] for entry in entries], float).reshape(-1, 5)
    class_ids = table[:, 2].astype(np.uint8)
    radii = np.where(np.isin(class_ids, (ObjectClass.RED_CELL, ObjectClass.NUCLEATED_CELL)), 20, 9)
    rays = np.repeat(radii[:, None], RAY_COUNT, 1).astype(np.float32)
    return replace(
        Annotations.from_arrays(table[:, :2], rays, class_ids, table[:, 4] > 0).to_detections(),
        scores=table[:, 3].astype(np.float32),
    )


def create_field_result(detections, path=Path("field.png"), page=1):
    return FieldResult(path, page, Status.OK, "", 500, 400, 0.2, PixelSizeSource.USER, "test model", 0.5, detections)


def screen_with(casebook, detections):
    """Run every queued job as if the model had returned `detections`."""
    for job in casebook.queue.list_jobs():
        casebook.queue.save_results(
            job, sources.compute_fingerprint(job.path), [(create_field_result(detections, job.path), b"")]
        )


def create_noise_image(seed=0):
    return np.random.default_rng(seed).integers(256, size=(400, 500, 3), dtype=np.uint8)


def create_box_entry(name, boxes, categories):
    """One image in the Keras R-CNN schema, from rows of left, top, right and bottom."""
    corners = ({"minimum": {"r": t, "c": left}, "maximum": {"r": b, "c": r}} for left, t, r, b in boxes)
    objects = [{"bounding_box": box, "category": category} for box, category in zip(corners, categories, strict=True)]
    return {"image": {"pathname": name}, "objects": objects}


def write_json(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")
    return path
