"""The worklist, and the way from it to a signed report."""

import pytest
from helpers import read_csv_rows
from PySide6.QtCore import QLocale, Qt
from window_driver import (
    NEGATIVE_OBJECTS,
    POSITIVE_OBJECTS,
    choose_path,
    click,
    click_button,
    submit,
    type_text,
)

from toxoscope.export.csv_writer import Dialect
from toxoscope.gui.dialogs.export import get_default_dialect
from toxoscope.gui.state.worklist_model import Column, WorklistFilter


@pytest.fixture
def worklist(driver):
    """The driver, showing the worklist of four slides that were dropped together."""
    contents = {"a": NEGATIVE_OBJECTS, "b": POSITIVE_OBJECTS[1:], "c": POSITIVE_OBJECTS[3:], "d": NEGATIVE_OBJECTS}
    for name, entries in contents.items():
        driver.write_slide(f"day/{name}", entries)
    driver.drop(driver.directory / "day")
    driver.wait_until()
    return driver


def read_column(driver, column=Column.SAMPLE_ID):
    model = driver.window.worklist_model
    return [model.index(row, column).data() for row in range(model.rowCount())]


def test_worklist_shows_results_and_sorts_filters_and_searches(worklist):
    page = worklist.window.worklist
    assert page.isVisible()
    assert read_column(worklist, Column.RESULT) == ["None found", "Needs review", "Found", "None found"]
    assert read_column(worklist, Column.TO_REVIEW) == ["0", "1", "2", "0"]
    page.table.sortByColumn(Column.RESULT, Qt.SortOrder.DescendingOrder)
    assert (read_column(worklist), worklist.state.list_target_slides()[0].sample_id) == (["b", "c", "d", "a"], "d")
    page.filter_tabs.setCurrentIndex(WorklistFilter.NEEDS_ATTENTION)
    assert (read_column(worklist), page.filter_tabs.tabText(1)) == (["b", "c"], "Needs attention 2")
    worklist.press("Ctrl+F")
    type_text(page.search, "nothing")
    assert (read_column(worklist), worklist.actions.delete_slides.isEnabled()) == ([], False)
    type_text(page.search, "C")
    worklist.press("Return")
    assert worklist.state.slide.sample_id == "c"


def test_next_slide_key_visits_those_that_need_attention(worklist):
    for expected in ("c", "b"):
        worklist.press("J")
        assert worklist.state.slide.sample_id == expected
        worklist.sign_off()
    worklist.press("J")
    assert (worklist.state.slide, worklist.status_message) == (None, "No other slide needs attention.")


def test_rare_positive_reaches_a_signed_report_in_seven_inputs(worklist, tmp_path):
    worklist.casebook.settings.save(reviewer="A. Tester")
    worklist.window.worklist.select_slides([2])
    worklist.press("Return Space P O")
    worklist.press("S", submit(), click("Save as PDF"), choose_path(tmp_path / "b.pdf"))
    assert (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")
    worklist.restart()
    assert (worklist.state.slide.signed_by, worklist.displayed_count) == ("A. Tester", 2)


def test_selected_slides_are_exported_and_choices_are_remembered(worklist, tmp_path):
    def choose_swiss_format(dialog):
        dialog.dialect.setCurrentIndex(2)
        click_button(dialog, "Outlines for QuPath")
        submit(directory=str(tmp_path / "out"))(dialog)

    worklist.press("Down Shift+Down Ctrl+E", choose_swiss_format)
    slides = read_csv_rows(tmp_path / "out" / "slides.csv", ";")
    assert [(row["slide"], row["um_per_px"]) for row in slides] == [("c", "0.2"), ("b", "0.2")]
    worklist.restart()
    worklist.press("Ctrl+E", submit(), click("Replace", "earlier export"))
    assert [row["slide"] for row in read_csv_rows(tmp_path / "out" / "slides.csv", ";")] == ["d"]
    assert len(list((tmp_path / "out").rglob("*.geojson"))) == 1


@pytest.mark.parametrize(("locale", "expected"), [("en_US", ",."), ("de_DE", ";,"), ("de_CH", ";.")])
def test_default_dialect_follows_the_locale(locale, expected):
    assert get_default_dialect(QLocale(locale)) == Dialect(*expected)


def test_referral_flag_shows_in_the_worklist(worklist):
    worklist.press("Return")
    click_button(worklist.workspace, "Other organism")
    worklist.press("W")
    assert read_column(worklist, Column.RESULT)[0] == "None found · other organism, refer"
    assert worklist.window.worklist_model.count_rows(WorklistFilter.NEEDS_ATTENTION) == 3
