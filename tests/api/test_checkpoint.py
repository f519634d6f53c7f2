from pathlib import Path

import numpy as np
from helpers import create_detections, create_field_result

from toxoscope.api.checkpoint import CHECKPOINT_NAME, Checkpoint
from toxoscope.core.objects import ObjectClass
from toxoscope.core.results import FieldResult, Status


def test_results_survive_a_truncated_line(tmp_path):
    stored = create_field_result(create_detections((10, 20, ObjectClass.PARASITE, 0.7)))
    Checkpoint(tmp_path).add_results("first", [stored])
    Checkpoint(tmp_path).add_results("truncated", [stored])
    journal = tmp_path / CHECKPOINT_NAME
    journal.write_bytes(journal.read_bytes()[:-30])
    Checkpoint(tmp_path).add_results("last", [stored])
    Checkpoint(tmp_path).add_results("failed", [FieldResult(Path("a.png"), status=Status.ERROR)])
    checkpoint = Checkpoint(tmp_path)
    counts = [len(checkpoint.get_results(key, stored.path)) for key in ("first", "truncated", "last", "failed")]
    assert counts == [1, 0, 1, 0]
    (restored,) = checkpoint.get_results("last", Path("renamed.png"))
    assert (restored.path, restored.status, restored.um_per_px) == (Path("renamed.png"), Status.OK, 0.2)
    np.testing.assert_array_equal(restored.objects.scores, stored.objects.scores, strict=True)


def test_key_depends_on_the_file_and_the_settings(tmp_path):
    (path := tmp_path / "a.png").write_bytes(b"1")
    keys = {Checkpoint.compute_key(path, 0.1), Checkpoint.compute_key(path, 0.1), Checkpoint.compute_key(path, 0.2)}
    path.write_bytes(b"22")
    assert len(keys | {Checkpoint.compute_key(path, 0.1)}) == 3
