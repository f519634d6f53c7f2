import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from storage_helpers import get_counts, read_tree

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.slides import Slide
from toxoscope.storage.migrations import FORMAT_VERSION
from toxoscope.storage.repository import SlideRepository


def test_foreign_and_future_files_are_refused_unchanged(casebook, tmp_path):
    casebook.database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    (tmp_path / "text").write_text("not a database " * 20)
    with closing(sqlite3.connect(tmp_path / "foreign")) as foreign:
        foreign.execute("CREATE TABLE theirs (x)")
    messages = {
        casebook.database.path: "newer",
        tmp_path / "text": "not a casebook",
        tmp_path / "foreign": "not a Toxo",
    }
    for path, message in messages.items():
        original = path.read_bytes()
        with pytest.raises(ToxoscopeError, match=message):
            SlideRepository(path)
        assert path.read_bytes() == original


@pytest.mark.parametrize("suffixes", [[""], ["", "-wal"], ["", "-wal", "-shm"]], ids=["closed", "log", "log and index"])
def test_read_only_sees_every_commit_and_changes_nothing(casebook, slide_id, tmp_path, suffixes):
    if suffixes == [""]:
        casebook.close()
    (archive := tmp_path / "archive #1 100%?").mkdir()
    for suffix in suffixes:
        shutil.copyfile(f"{casebook.database.path}{suffix}", archive / f"copy.sqlite{suffix}")
    original = read_tree(archive)
    archive.chmod(0o555)
    with closing(SlideRepository(archive / "copy.sqlite", read_only=True)) as reader:
        assert get_counts(reader, slide_id) == [1, 2]
        with pytest.raises(ToxoscopeError, match="read-only"):
            reader.update_slide(slide_id, notes="lost")
    archive.chmod(0o755)
    assert read_tree(archive) == original


def test_read_only_opens_casebook_that_is_in_use(casebook, slide_id):
    with closing(SlideRepository(casebook.database.path, read_only=True)) as reader:
        casebook.update_slide(slide_id, notes="written later")
        assert (get_counts(reader, slide_id), reader.get_slide(slide_id).notes) == ([1, 2], "")


def test_read_only_does_not_migrate_or_create(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "formats" / "casebook-1.sqlite", tmp_path))
    original = read_tree(tmp_path)
    with closing(SlideRepository(path, read_only=True)) as reader:
        assert reader.list_slides()[0].sample_id == "Müller 7"
    with pytest.raises(FileNotFoundError):
        SlideRepository(tmp_path / "missing.sqlite", read_only=True)
    assert read_tree(tmp_path) == original


def test_a_query_neither_waits_for_nor_sees_the_transaction_of_another_thread(casebook):
    def count_slides():
        return casebook.database.fetch_values("SELECT count(*) FROM slides")[0]

    with ThreadPoolExecutor(1) as pool:
        with casebook.database.transaction():
            casebook.add_slide(Slide("new"))
            assert count_slides() == 1
            assert pool.submit(count_slides).result(timeout=10) == 0
        assert pool.submit(count_slides).result() == 1
