"""Duplicates, plane selection, the map of a large field, and stepping through findings."""

from dataclasses import replace

import numpy as np
from image_files import create_result, draw_cells
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from window_driver import LEFT_BUTTON, NEGATIVE_OBJECTS, POSITIVE_OBJECTS, click, click_button, submit

from toxoscope.core.planes import FieldSource, PlaneSelection
from toxoscope.gui.widgets.slide_map import render_map
from toxoscope.visualization.overlay import COLORS


def test_duplicate_counts_once_until_the_user_overrules_it(driver):
    result = create_result(*draw_cells(width=500, height=400))
    driver.pipeline.adjust_result = lambda request, _: replace(result, path=request.path)
    driver.add_slide("S1", (), ())
    assert driver.displayed_count == len(result.objects)
    driver.press(".")
    page = driver.workspace.field_page
    assert "duplicate" in page.caption.text()
    click_button(page, "Count the whole field")
    assert driver.displayed_count == 2 * len(result.objects)
    click_button(page, "Count each view once")
    assert driver.displayed_count == len(result.objects)


def test_chosen_plane_and_channel_are_screened_and_shown(driver):
    source = FieldSource(z_stop=5, channel_names=("GFP", "DIC"), selection=PlaneSelection(channels=(1,)))

    def apply_selection(request, result):
        selection = dict(request.plane_selections).get(1)
        return replace(
            result, source=replace(source, selection=selection or source.selection, is_user_selection=bool(selection))
        )

    def choose_third_plane(dialog):
        dialog.plane.setCurrentText("3")
        dialog.channel.setCurrentText("GFP")
        submit()(dialog)

    driver.pipeline.adjust_result = apply_selection
    driver.drop(driver.write_slide("S1", POSITIVE_OBJECTS))
    caption = driver.workspace.field_page.caption
    driver.wait_until(lambda: caption.text().endswith("sharpest of 5 focal planes, channel DIC"))
    driver.trigger(driver.actions.select_planes, choose_third_plane)
    assert caption.text().endswith("focal plane 3 of 5, channel GFP")
    driver.trigger(driver.actions.select_planes, click("Choose automatically"))
    assert caption.text().endswith("sharpest of 5 focal planes, channel DIC")


def test_key_steps_through_the_findings_of_all_fields(driver):
    driver.add_slide("S1", POSITIVE_OBJECTS[:2], NEGATIVE_OBJECTS, POSITIVE_OBJECTS[3:])
    visited = []
    for key in ("T", "T", "T", "T", "Shift+T"):
        driver.press(key)
        visited.append(tuple(driver.state.selection))
    assert visited == [(1, 0), (1, 1), (3, 0), (1, 0), (3, 0)]
    assert driver.workspace.viewer.view_box.viewRect().center().toPoint() == QPoint(400, 100)


def test_large_field_has_a_map_of_its_findings_that_moves_the_view(positive):
    slide_map, viewer = positive.workspace.field_page.slide_map, positive.workspace.viewer
    assert not slide_map.isVisible()
    positive.add_slide("S2", POSITIVE_OBJECTS, um_per_px=4)
    positive.wait_until(slide_map.isVisible)
    image = render_map(viewer.picture, positive.state.current_field, None, 250)
    assert np.array_equal(image[50, [50, 100, 200]], [COLORS["parasite"], COLORS["parasite"], COLORS["uncertain"]])
    QTest.mouseClick(slide_map, LEFT_BUTTON, pos=QPoint(slide_map.width() // 5, slide_map.height() // 4))
    assert viewer.view_box.viewRect().center().toPoint() == QPoint(100, 100)


def test_viewer_repaints_only_for_a_change_to_its_own_field(positive, monkeypatch):
    state, viewer, redraws = positive.window.state, positive.window.workspace.viewer, []
    monkeypatch.setattr(viewer, "redraw", lambda: redraws.append(state.current_field))
    current_id, other_id = state.fields
    state.replace_fields([state.casebook.get_field(other_id)])
    assert redraws == []
    state.replace_fields([field := state.casebook.get_field(current_id)])
    state.preview_threshold(0.9)
    assert redraws == [field, field]
