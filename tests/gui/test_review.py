"""Reviewing a slide in the viewer and the gallery."""

import numpy as np
import pytest
from helpers import read_csv_rows
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from window_driver import LEFT_BUTTON, NEGATIVE_OBJECTS, POSITIVE_OBJECTS, click_button, submit

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.objects import ObjectClass
from toxoscope.gui.state.gallery_filters import GalleryFilter
from toxoscope.visualization.overlay import COLORS


def grab_viewer(driver):
    image = driver.workspace.viewer.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3].astype(int)


def find_parasite_outline_points(driver):
    """Return where the viewer shows the color of parasites, in the field's pixels."""
    viewer, is_outline = driver.workspace.viewer, np.abs(grab_viewer(driver) - COLORS["parasite"]).max(2) < 20
    points = (viewer.view_box.mapSceneToView(viewer.mapToScene(x, y)) for y, x in np.argwhere(is_outline).tolist())
    return np.array([point.toTuple() for point in points])


def list_gallery_scores(driver):
    fields, objects = driver.state.fields, driver.workspace.gallery.model.objects
    return [round(float(fields[field_id].objects.scores[row]), 2) for field_id, row in objects]


def test_dropped_field_is_outlined_and_exported(positive, tmp_path):
    distances = np.linalg.norm(find_parasite_outline_points(positive)[:, None] - [(100, 100), (200, 100)], axis=2)
    assert distances.min(0).max() < 16
    positive.press("V")
    assert not len(find_parasite_outline_points(positive))
    positive.press("Ctrl+E", submit(directory=str(tmp_path / "out")))
    assert [row["parasites"] for row in read_csv_rows(tmp_path / "out" / "counts.csv")] == ["3", "0"]
    assert positive.displayed_count == 3
    assert positive.workspace.summary.result.text() == "Toxoplasma tachyzoites found"


def test_click_only_selects(driver):
    driver.add_slide("clean", NEGATIVE_OBJECTS)
    driver.click_field(300, 200, double=True)
    assert driver.state.selection is None
    driver.click_field(200, 300, double=True)
    assert (driver.state.selection.row, driver.displayed_count, driver.actions.undo.isEnabled()) == (1, 0, False)
    click_button(driver.workspace, "Tachyzoite")
    assert driver.displayed_count == 1


def test_add_tool_adds_one_parasite_per_click_until_escape(positive):
    positive.press("A")
    positive.click_field(300, 220, double=True)
    assert positive.displayed_count == 4
    positive.press("Esc")
    positive.click_field(400, 220)
    assert positive.displayed_count == 4


def test_parasite_can_be_added_by_keyboard(positive):
    positive.press("A Shift+Right Return")
    assert positive.state.current_field.corrections.centers[0] == pytest.approx((252, 200), abs=3)


def test_gallery_keys_classify_advance_and_undo(positive):
    model = positive.workspace.gallery.model
    positive.press("G")
    assert list_gallery_scores(positive) == [0.99, 0.9, 0.6, 0.3]
    positive.press("Right Space O")
    assert (positive.displayed_count, model.current_index) == (2, 2)
    positive.press("Shift+Right P")
    assert (positive.displayed_count, list_gallery_scores(positive)) == (3, [1, 0, 1, 1])
    positive.press("Ctrl+Z Ctrl+Z Ctrl+Y")
    assert list_gallery_scores(positive) == [1, 0, 0.6, 0.3]
    assert positive.status_message == "Redone: Review 1 object (S1)"
    positive.press("G")
    assert positive.workspace.viewer.view_box.viewRect().center().toTuple() == pytest.approx((400, 100), abs=1)


def test_gallery_tabs_show_counts_and_tiles_have_sizes(positive):
    page, gallery = positive.workspace.gallery_page, positive.workspace.gallery
    positive.press("G")
    texts = [page.tabs.tabText(index) for index in range(page.tabs.count()) if page.tabs.isTabVisible(index)]
    assert texts == ["Findings 4", "To review 2", "Tachyzoites 3", "Host cells 2", "Other 3"]
    page.tabs.setCurrentIndex(GalleryFilter.TO_REVIEW)
    assert list_gallery_scores(positive) == [0.6, 0.3]
    medium_width = gallery.get_cell_rect(1).width()
    page.tile_size.setCurrentIndex(2)
    QTest.mouseClick(gallery.viewport(), LEFT_BUTTON, pos=gallery.get_cell_rect(1).center())
    assert gallery.get_cell_rect(1).width() > medium_width
    assert positive.workspace.inspector.title.text() == "To review · not counted · 0.30"


def test_slide_opens_on_its_strongest_finding(driver):
    driver.add_slide("rare", NEGATIVE_OBJECTS, POSITIVE_OBJECTS[3:], NEGATIVE_OBJECTS, POSITIVE_OBJECTS)
    driver.press("W Return")
    assert driver.workspace.is_in_gallery
    assert (driver.state.current_field.result.name, driver.state.selection.row) == ("3.png", 1)
    names = []
    for _ in range(3):
        driver.press("K")
        names.append(driver.state.current_field.result.name)
    assert names == ["1.png", "3.png", "1.png"]


def test_slider_leaves_decisions_alone_and_is_undoable(positive):
    positive.click_field(200, 100)
    positive.press("O")
    for value, expected_count in ((5, 0), (75, 3)):
        positive.workspace.sensitivity.slider.setValue(value)
        assert positive.displayed_count == expected_count
    positive.press("Ctrl+Z")
    assert (positive.displayed_count, positive.state.slide.threshold) == (0, 0.95)


def test_excluded_region_leaves_count_and_area(positive):
    area_mm2 = positive.state.summary.assessed_mm2
    positive.press("X")
    positive.click_field(1, 1)
    positive.click_field(250, 200)
    assert positive.displayed_count == 1
    assert positive.state.summary.assessed_mm2 == pytest.approx(area_mm2 * 7 / 8, rel=0.01)
    positive.click_field(50, 50)
    assert (positive.displayed_count, positive.state.summary.assessed_mm2) == (3, area_mm2)


def test_ruler_and_brightness_change_only_the_view(positive):
    positive.press("R")
    positive.click_field(100, 200)
    positive.click_field(400, 200)
    length = positive.workspace.viewer.tool.format_length(positive.state.current_field)
    assert float(length.removesuffix(" µm")) == pytest.approx(60, abs=0.4)
    positive.press("Esc B")
    positive.workspace.field_page.brightness.setValue(-50)
    assert np.median(grab_viewer(positive)) == 225 - 50
    assert not positive.actions.undo.isEnabled()


def test_random_sample_gives_a_corrected_count(driver):
    entries = [(20 + 24 * (index % 20), 20 + 24 * (index // 20), ObjectClass.PARASITE, 0.6) for index in range(200)]
    driver.add_slide("dense", entries)
    driver.press("G")
    click_button(driver.workspace.gallery_page, "Review a random sample")
    driver.press(" ".join(["Space"] * 40 + ["O"] * 9))
    assert "Reviewed 49 of 50" in driver.workspace.gallery_page.banner.label.text()
    driver.press("O")
    assert "Corrected count: 160 (95% interval" in driver.workspace.gallery_page.banner.label.text()
    assert "Corrected by sample" in driver.workspace.summary.table.text()


def test_edit_that_cannot_be_stored_is_not_shown(positive):
    positive.casebook.database.execute("PRAGMA query_only = ON")
    with pytest.raises(ToxoscopeError, match="read-only"):
        positive.state.add_parasite(5, 5)
    assert (positive.displayed_count, positive.actions.undo.isEnabled()) == (3, False)
