import dataclasses
import multiprocessing
import random
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
from helpers import screen_with
from storage_helpers import DETECTIONS, get_counts, get_first_field, import_and_screen, read_tree, write_until_killed

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.results import FieldResult
from toxoscope.core.slides import Lab, Slide
from toxoscope.storage import rows, snapshots
from toxoscope.storage.repository import SlideRepository


def test_every_attribute_has_a_column():
    assert {field.name for field in dataclasses.fields(Slide)} == {"id", *rows.SLIDE_COLUMNS}
    assert {field.name for field in dataclasses.fields(FieldResult)} == {
        "path",
        "page",
        "objects",
        *rows.RESULT_COLUMNS,
    }


def test_slide_details_and_lab_round_trip(casebook):
    slide = Slide("样本 7", directory=Path("/a/b"), specimen="CSF", collected_on="2027-01-02", is_referred=True)
    stored = casebook.get_slide(casebook.add_slide(slide))
    assert dataclasses.replace(stored, id=0, uid="", created_at="") == slide
    casebook.settings.save_lab(lab := Lab("Laboratorio", "Calle 1", b"\x89PNG"))
    assert casebook.settings.get_lab() == lab


def test_corrections_survive_second_screening_and_reopening(casebook, slide_id):
    second_field = list(casebook.iter_fields(slide_id))[1]
    casebook.save_corrections([second_field.exclude_region([(0, 0), (300, 0), (0, 300)])])
    casebook.queue.enqueue_slide(slide_id)
    screen_with(casebook, DETECTIONS[::-1].transform_coordinates((1, 1)))
    with closing(SlideRepository(casebook.database.path)) as reopened:
        assert get_counts(reopened, slide_id) == [1, 0]


def test_delete_slide_erases_it_everywhere_and_keeps_user_images(casebook, history, slide_id, home, directory):
    kept_id = import_and_screen(casebook, directory.with_name("kept"), {"a": 5, "secret-name": 6})
    history.update_slide(slide_id, notes="confidential")
    snapshot = snapshots.create_snapshot_if_due(casebook)
    history.move_fields([list(casebook.iter_fields(kept_id))[1].id], slide_id)
    history.delete_slide(slide_id)
    stored = b"".join(read_tree(home).values())
    assert not [text for text in ("confidential", "Müller", "kept/secret-name") if text.encode() in stored]
    assert (len(list(directory.iterdir())), history.undo()) == (2, None)
    with closing(SlideRepository(snapshot.path, read_only=True)) as copy:
        assert get_counts(copy, kept_id) == [2]


def test_move_refuses_second_file_with_same_path(casebook, slide_id, directory):
    new_id = import_and_screen(casebook, directory, {"0": 9})
    with pytest.raises(ToxoscopeError, match="different field"):
        casebook.move_fields([get_first_field(casebook, new_id).id], slide_id)


def test_full_disk_is_reported_and_loses_nothing(casebook, slide_id):
    casebook.database.execute("PRAGMA max_page_count = 1")  # SQLite raises the limit to the current size.
    with pytest.raises(ToxoscopeError, match="disk is full"):
        casebook.update_slide(slide_id, notes="x" * 1_000_000)
    assert (casebook.get_slide(slide_id).notes, get_counts(casebook, slide_id)) == ("", [1, 2])


def test_acknowledged_corrections_survive_100_kills(casebook, slide_id):
    path, rng, acknowledged = casebook.database.path, random.Random(0), set()
    casebook.close()
    context = multiprocessing.get_context()
    context.set_forkserver_preload(["storage_helpers", "toxoscope.storage.repository"])  # saves 100 imports of SciPy
    for _ in range(100):
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=write_until_killed, args=(path, sender))
        process.start()
        sender.close()
        acknowledged.add(receiver.recv())
        time.sleep(rng.uniform(0, 0.04))
        process.kill()
        process.join()
        with receiver, suppress(EOFError, OSError):
            while True:
                acknowledged.add(receiver.recv())
        with closing(SlideRepository(path)) as reopened:
            assert reopened.database.fetch_values("PRAGMA integrity_check") == ["ok"]
            assert acknowledged <= set(get_first_field(reopened, slide_id).corrections.centers[:, 0].tolist())
    assert len(acknowledged) >= 100
