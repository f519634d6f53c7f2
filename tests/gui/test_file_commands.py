import shutil

import numpy as np
import pytest
from helpers import save_image
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QLineEdit
from window_driver import NEGATIVE_OBJECTS, POSITIVE_OBJECTS, choose_path, click, click_button, submit

from toxoscope.core.results import Status
from toxoscope.gui.controllers import watching


def count_fields(driver):
    return [row.field_count for row in driver.casebook.worklist.list_rows()[::-1]]


@pytest.fixture
def camera_directory(driver, monkeypatch):
    monkeypatch.setattr(watching, "POLL_INTERVAL_MS", 30)
    (directory := driver.directory / "camera").mkdir()
    driver.trigger(driver.actions.watch_directory, choose_path(directory))
    return directory


def capture(driver, path, entries):
    driver.pipeline.write_field(path, entries)

    def is_shown():
        field = driver.state.current_field
        return field and field.result.path == path and field.result.status is Status.OK

    driver.wait_until(is_shown)


def test_backup_restores_deleted_slide_once(positive):
    path = positive.directory / "backup.zip"
    positive.trigger(positive.actions.create_backup, choose_path(path))
    positive.trigger(positive.actions.delete_slides, click("Delete"))
    shutil.rmtree(positive.directory / "S1")
    for expected in ("backup: 1. Already in the casebook: 0", "backup: 0. Already in the casebook: 1"):
        positive.trigger(positive.actions.restore_backup, choose_path(path))
        assert expected in positive.status_message
    positive.press("J")
    positive.wait_until(lambda: positive.workspace.viewer.picture)
    assert (count_fields(positive), positive.displayed_count) == ([2], 3)


def test_file_that_is_no_backup_is_refused(positive):
    (path := positive.directory / "other.zip").write_bytes(b"text")
    positive.trigger(positive.actions.restore_backup, choose_path(path), click("OK", "not a Toxoscope backup"))


def test_report_takes_lab_details_and_is_saved(positive):
    logo_path = save_image(positive.directory / "logo.png", np.zeros((900, 3000, 3), np.uint8))
    pdf_path = positive.directory / "report.pdf"

    def enter_lab(dialog):
        click_button(dialog, "Choose")
        submit(name="寄生虫学 Lab")(dialog)

    def check_and_save(dialog):
        assert "寄生虫学 Lab" in dialog.html
        assert "image/png" in dialog.html
        assert dialog.preview.pageCount() == 1
        click_button(dialog, "Save as PDF")

    responders = click("Lab name"), enter_lab, choose_path(logo_path), check_and_save, choose_path(pdf_path)
    positive.press("Ctrl+P", *responders)
    assert pdf_path.read_bytes().startswith(b"%PDF")


def test_report_is_printed(positive):
    pdf_path = positive.directory / "printed.pdf"

    def print_to_file(dialog):
        assert isinstance(dialog, QPrintDialog)
        dialog.findChild(QLineEdit, "filename").setText(str(pdf_path))
        dialog.accept()

    positive.press("Ctrl+P", click("Print"), print_to_file)
    assert pdf_path.read_bytes().count(b"/Type /Page\n") == 1


def test_unreadable_file_does_not_block_other_fields(driver):
    directory = driver.write_slide("S1", POSITIVE_OBJECTS)
    (directory / "00.png").write_bytes(b"truncated")
    driver.drop(directory)
    driver.wait_until(lambda: driver.state.summary.assessable_count)
    assert (driver.displayed_count, "1 of 2 fields" in driver.workspace.summary.area.text()) == (3, True)


def test_queue_survives_restart_and_waits_for_resume(positive):
    positive.window.screening.pause()
    positive.casebook.queue.enqueue_slide(positive.state.slide.id)
    positive.restart()
    positive.wait_until(lambda: positive.window.status_bar.activity.text() == "2 to screen")
    click_button(positive.window.status_bar, "Resume")
    positive.wait_until(lambda: not positive.casebook.queue.count_pending())
    assert positive.displayed_count == 3


def test_watching_follows_newest_field_and_flags_positive_one(driver, camera_directory):
    capture(driver, camera_directory / "1.png", NEGATIVE_OBJECTS)
    assert not driver.window.alert.isVisible()
    capture(driver, camera_directory / "2.png", POSITIVE_OBJECTS)
    capture(driver, camera_directory / "3.png", NEGATIVE_OBJECTS)
    click_button(driver.window.alert, "Show")
    assert (driver.state.current_field.result.name, count_fields(driver)) == ("2.png", [3])


def test_half_written_file_is_screened_again_when_complete(driver, camera_directory):
    (camera_directory / "1.png").write_bytes(b"half")
    driver.wait_until(lambda: driver.state.current_field and driver.state.current_field.result.status is Status.ERROR)
    capture(driver, camera_directory / "1.png", POSITIVE_OBJECTS)
    driver.wait_until(lambda: driver.workspace.viewer.picture)
    assert (driver.displayed_count, count_fields(driver)) == (3, [1])


def test_next_sample_and_sign_off_start_new_watched_slides(driver, camera_directory):
    capture(driver, camera_directory / "1.png", POSITIVE_OBJECTS)
    driver.sign_off()
    capture(driver, camera_directory / "2.png", NEGATIVE_OBJECTS)
    capture(driver, camera_directory / "3.png", NEGATIVE_OBJECTS)
    driver.press("Ctrl+N")
    capture(driver, camera_directory / "4.png", NEGATIVE_OBJECTS)
    assert count_fields(driver) == [1, 2, 1]


def test_watching_stops_when_directory_disappears(driver, camera_directory):
    driver.expect(click("OK", "no longer watched"))
    camera_directory.rmdir()
    driver.wait_until(lambda: not driver.actions.watch_directory.isChecked())
