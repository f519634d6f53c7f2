import numpy as np
import pytest
from helpers import create_field_result, screen_with
from storage_helpers import DETECTIONS, get_counts, get_first_field, write_images

from toxoscope.core.quality import RefusalReason
from toxoscope.core.results import FieldResult, Status
from toxoscope.storage import sources


def fail_jobs(casebook):
    for job in casebook.queue.list_jobs():
        error = FieldResult(job.path, status=Status.ERROR, message="Out of memory.")
        casebook.queue.save_results(job, sources.compute_fingerprint(job.path), [(error, b"")])


def test_result_for_outdated_pixel_size_is_not_stored(casebook, slide_id):
    casebook.queue.enqueue_slide(slide_id)
    job = casebook.queue.list_jobs()[0]
    casebook.update_slide(slide_id, um_per_px=0.1)
    casebook.queue.save_results(
        job, sources.compute_fingerprint(job.path), [(create_field_result(DETECTIONS[:0], job.path), b"")]
    )
    assert (get_counts(casebook, slide_id), casebook.queue.count_pending()) == ([1, 2], 2)


def test_pages_become_fields_and_removed_page_stays_removed(casebook, directory):
    slide_id = sources.import_paths(casebook, write_images(directory, {"stack": 0}))
    fail_jobs(casebook)  # A transient error must not hide the later pages.
    for expected in ([1, 2, 3], [2, 3]):
        casebook.queue.enqueue_slide(slide_id)
        (job,) = casebook.queue.list_jobs()
        casebook.queue.save_results(
            job, "digest", [(create_field_result(DETECTIONS, job.path, page), b"") for page in (1, 2, 3)]
        )
        assert [field.result.page for field in casebook.iter_fields(slide_id)] == expected
        assert casebook.queue.count_pending() == 0
        casebook.remove_fields([get_first_field(casebook, slide_id).id])


@pytest.mark.parametrize("recovery", ["screen", "keep", "undo"])
def test_failed_second_screening_is_an_error_and_loses_nothing(casebook, history, slide_id, recovery):
    history.screen_again(slide_id)
    fail_jobs(casebook)
    field = get_first_field(casebook, slide_id)
    assert (field.result.status, "Out of memory" in field.result.message) == (Status.ERROR, True)
    assert (get_counts(casebook, slide_id), casebook.worklist.list_rows()[0].assessable_count) == ([0, 0], 0)
    if recovery == "screen":
        history.screen_again(slide_id)
        screen_with(casebook, DETECTIONS)
    else:
        history.keep_earlier_results(slide_id) if recovery == "keep" else history.undo()
    assert get_counts(casebook, slide_id) == [1, 2]


def test_second_screening_does_not_store_other_content(casebook, history, slide_id, directory):
    write_images(directory, {"0": 9})
    history.screen_again(slide_id)
    screen_with(casebook, DETECTIONS[:0])
    assert "changed" in get_first_field(casebook, slide_id).result.message
    history.keep_earlier_results(slide_id)
    assert get_counts(casebook, slide_id) == [1, 0]


def test_file_replaced_while_queued_is_not_counted(casebook, directory):
    write_images(directory, {"0": 0, "1": 1})
    slide_id = sources.import_paths(casebook, [directory])
    for path in write_images(directory, {"0": 8, "1": 9}):
        path.write_bytes(path.read_bytes() + b"\0")
    screen_with(casebook, DETECTIONS)
    assert {field.result.status for field in casebook.iter_fields(slide_id)} == {Status.ERROR}
    assert sources.import_paths(casebook, [directory]) != slide_id


def test_signed_off_slide_has_no_jobs_until_reopened(casebook, history, slide_id):
    history.screen_again(slide_id)
    job = casebook.queue.list_jobs()[0]
    history.sign_off(slide_id, "the tester")
    casebook.queue.save_results(
        job, sources.compute_fingerprint(job.path), [(create_field_result(DETECTIONS[:0], job.path), b"")]
    )
    assert (casebook.queue.list_jobs(), casebook.queue.count_pending()) == ([], 0)
    assert get_counts(casebook, slide_id) == [1, 2]
    history.reopen_slide(slide_id)
    assert casebook.queue.count_pending() == 2


def test_refusal_is_stored_and_its_camera_can_be_queued_again(casebook, directory):
    slide_id = sources.import_paths(casebook, write_images(directory, {"0": 0}))
    (job,) = casebook.queue.list_jobs()
    states = np.array([[0, 1, 2], [3, 0, 0]], np.uint8)
    reason = RefusalReason.UNKNOWN_PIXEL_SIZE
    refused = FieldResult(job.path, status=Status.NOT_ASSESSABLE, reason=reason, camera="A", region_states=states)
    casebook.queue.save_results(job, "digest", [(refused, b"")])
    stored = get_first_field(casebook, slide_id).result
    assert (stored.reason, stored.region_states.tolist()) == (reason, states.tolist())
    for camera, expected in (("B", 0), ("A", 1)):
        casebook.queue.enqueue_camera(camera)
        assert casebook.queue.count_pending() == expected
