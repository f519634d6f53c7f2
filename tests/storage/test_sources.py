import os

import numpy as np
import pytest
from helpers import create_noise_image, screen_with
from storage_helpers import DETECTIONS, get_counts, get_first_field, import_and_screen, write_images

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.results import FieldResult, Status
from toxoscope.storage import sources
from toxoscope.storage.pixels import open_field


def count_fields(casebook):
    return [len(get_counts(casebook, slide.id)) for slide in casebook.list_slides()]


def poll_twice(watcher, casebook):
    watcher.import_new_files(casebook)
    slide_ids = watcher.import_new_files(casebook)
    screen_with(casebook, DETECTIONS)
    return slide_ids


def test_directories_become_slides_and_file_counts_once(casebook, tmp_path):
    paths = write_images(tmp_path, dict.fromkeys(["day/a/1", "day/b/1", "x", "y"], 0))
    for _ in range(3):
        sources.import_paths(casebook, [tmp_path / "day", *paths[1:], paths[2]])
        assert [slide.sample_id[:6] for slide in casebook.list_slides()] == ["a", "b", "Fields"]
        assert count_fields(casebook) == [1, 1, 2]
        screen_with(casebook, DETECTIONS)


@pytest.mark.parametrize("is_signed_off", [True, False])
@pytest.mark.parametrize(
    ("names", "deletes_old_files"), [(("0", "1"), False), (("2", "3"), True), (("2", "3"), False), (("1", "2"), True)]
)
def test_other_sample_in_same_directory_becomes_new_slide(
    casebook, history, slide_id, directory, is_signed_off, names, deletes_old_files
):
    if is_signed_off:
        history.sign_off(slide_id, "the tester")
    original = casebook.get_slide(slide_id)
    for path in list(directory.iterdir()) if deletes_old_files else ():
        path.unlink()
    new_id = import_and_screen(casebook, directory, dict(zip(names, (8, 9), strict=True)), DETECTIONS[:0])
    assert (casebook.get_slide(slide_id), get_counts(casebook, slide_id)) == (original, [1, 2])
    assert (casebook.get_slide(new_id).sample_id != original.sample_id, get_counts(casebook, new_id)) == (True, [0, 0])


def test_content_decides_and_not_size_or_time(casebook, directory):
    directory.mkdir()
    slide_ids = []
    for content, time in ((b"first", 1), (b"other", 1), (b"first", 2)):
        (directory / "0.bmp").write_bytes(content)
        os.utime(directory / "0.bmp", (time, time))
        slide_ids.append(sources.import_paths(casebook, [directory]))
        screen_with(casebook, DETECTIONS)
    assert slide_ids == [1, 2, 1]


def test_repaired_file_returns_to_its_slide(casebook, directory):
    write_images(directory, {"0": 0})
    (directory / "1.png").write_bytes(b"truncated")
    slide_id = sources.import_paths(casebook, [directory])
    job = casebook.queue.list_jobs()[1]
    casebook.queue.save_results(job, "digest", [(FieldResult(job.path, status=Status.ERROR), b"")])
    screen_with(casebook, DETECTIONS)
    assert import_and_screen(casebook, directory, {"1": 1}) == slide_id
    assert get_counts(casebook, slide_id) == [2, 2]


def test_import_into_given_slide(casebook, slide_id, directory):
    write_images(directory, {"2": 2})
    assert (sources.import_paths(casebook, [directory], slide_id), count_fields(casebook)) == (slide_id, [3])
    write_images(directory, {"0": 9})
    with pytest.raises(ToxoscopeError, match="different field"):
        sources.import_paths(casebook, [directory], slide_id)


def test_moved_files_are_relinked_by_content_even_when_signed_off(casebook, history, slide_id, directory, tmp_path):
    history.sign_off(slide_id, "the tester")
    (directory.rename(tmp_path / "archive") / "0.png").rename(tmp_path / "archive" / "renamed.png")
    write_images(directory, {"1": 9})
    for field, message in zip(casebook.iter_fields(slide_id), ("moved", "changed"), strict=True):
        with pytest.raises(ToxoscopeError, match=message):
            open_field(field)
    assert sources.relink_files(casebook, casebook.iter_fields(slide_id), tmp_path) == (2, 2)
    assert np.array_equal(open_field(get_first_field(casebook, slide_id)), create_noise_image(0)[:40, :40])
    assert (get_counts(casebook, slide_id), casebook.get_slide(slide_id).is_signed_off) == ([1, 2], True)


def test_watcher_imports_file_once_it_stops_growing(casebook, tmp_path):
    watcher, slide_ids = sources.DirectoryWatcher(tmp_path), []
    for content in (b"", None, b"half", b"half and more", None, None, b"finished after a pause", None):
        if content is not None:
            (tmp_path / "new.png").write_bytes(content)
        slide_ids.append(watcher.import_new_files(casebook))
    assert (slide_ids, count_fields(casebook)) == ([[], [], [], [], [1], [], [], [1]], [1])


@pytest.mark.parametrize("boundary", ["sign off", "same names", "new names", "request", "restart"])
def test_watcher_starts_new_slide_for_next_sample(casebook, history, directory, boundary):
    watcher = sources.DirectoryWatcher(directory)
    for seed in (0, 1):
        write_images(directory, {str(seed): seed})
        assert poll_twice(watcher, casebook) == [1]
    if boundary == "sign off":
        history.sign_off(1, "the tester")
    elif boundary == "new names":
        for path in list(directory.iterdir()):
            path.unlink()
    elif boundary == "request":
        watcher.start_new_slide()
    elif boundary == "restart":
        watcher = sources.DirectoryWatcher(directory)
    for seed in (8, 9):
        write_images(directory, {str(seed - 8 * (boundary == "same names")): seed})
        assert poll_twice(watcher, casebook)[-1] == 2
    assert count_fields(casebook) == [2, 2]
