import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import create_noise_image
from storage_helpers import get_counts, get_first_field, import_and_screen

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.slides import Lab
from toxoscope.storage.backup import RestoreResult, create_backup, restore_backup
from toxoscope.storage.pixels import open_field


@pytest.fixture
def backup_path(casebook, history, slide_id, directory, tmp_path):
    history.update_slide(slide_id, notes="a note")
    history.sign_off(slide_id, "the tester")
    casebook.settings.save_microscope("Bench", 0.1)
    casebook.settings.save_lab(Lab("Parasitology"))
    assert all(is_included for _, is_included in create_backup(casebook, tmp_path / "backup.zip"))
    shutil.rmtree(directory)
    return tmp_path / "backup.zip"


def corrupt_member(path, name):
    with zipfile.ZipFile(path) as archive:
        offset = archive.getinfo(name).header_offset + 200
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)


def has_first_image(casebook, slide_id):
    return np.array_equal(open_field(get_first_field(casebook, slide_id)), create_noise_image(0)[:40, :40])


def test_backup_restores_whole_and_only_once(casebook, slide_id, backup_path, other_casebook, tmp_path):
    own_id = import_and_screen(other_casebook, tmp_path / "own", {"0": 5})
    assert restore_backup(other_casebook, backup_path) == RestoreResult(added_count=1)
    assert restore_backup(other_casebook, backup_path) == RestoreResult(skipped_count=1)
    _, restored = other_casebook.list_slides()
    assert (restored.sample_id, restored.signed_by, restored.notes) == ("Müller 7", "the tester", "a note")
    assert (get_counts(other_casebook, restored.id), has_first_image(other_casebook, restored.id)) == ([1, 2], True)
    assert other_casebook.audit.list_entries(restored.id)[:-1] == casebook.audit.list_entries(slide_id)
    assert other_casebook.settings.get("profiles") == {"Bench": 0.1}
    assert other_casebook.settings.get_lab().name == "Parasitology"
    other_casebook.delete_slide(restored.id)
    assert (list(other_casebook.image_directory.iterdir()), get_counts(other_casebook, own_id)) == ([], [2])


def test_backup_returns_lost_images_to_existing_slide(casebook, slide_id, backup_path):
    assert restore_backup(casebook, backup_path) == RestoreResult(skipped_count=1)
    assert has_first_image(casebook, slide_id)


def test_damaged_image_does_not_block_other_content(backup_path, other_casebook):
    corrupt_member(backup_path, "images/2")
    assert restore_backup(other_casebook, backup_path) == RestoreResult(added_count=1, missing_images=["1.png"])
    assert (get_counts(other_casebook, 1), has_first_image(other_casebook, 1)) == ([1, 2], True)


def test_damaged_database_changes_nothing(backup_path, other_casebook):
    corrupt_member(backup_path, "casebook.sqlite")
    with pytest.raises(ToxoscopeError, match="damaged"):
        restore_backup(other_casebook, backup_path)
    assert (other_casebook.list_slides(), other_casebook.image_directory.exists()) == ([], False)


def test_removed_field_keeps_owned_image_until_close(backup_path, other_casebook):
    restore_backup(other_casebook, backup_path)
    other_casebook.update_slide(1, signed_by="")
    other_casebook.restore_rows(other_casebook.remove_fields([1]))
    other_casebook.remove_fields([2])
    other_casebook.close()
    assert [path.name for path in other_casebook.image_directory.glob("*/*")] == ["0.png"]


def test_backup_of_two_samples_at_one_path_includes_current_image(casebook, slide_id, directory, tmp_path):
    import_and_screen(casebook, directory, {"0": 9})
    assert sorted(is_included for _, is_included in create_backup(casebook, tmp_path / "b.zip")) == [False, True, True]


@pytest.mark.parametrize("version", [1, 2])
def test_old_backup_restores_only_once(casebook, tmp_path, version):
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        archive.write(Path(__file__).parents[1] / "formats" / f"casebook-{version}.sqlite", "casebook.sqlite")
        archive.writestr("images/1", b"pixels")
    assert [restore_backup(casebook, tmp_path / "old.zip").added_count for _ in range(2)] == [1, 0]
    assert get_first_field(casebook, 1).result.path.read_bytes() == b"pixels"
