"""The views that run a real network: the map, the inspector, and learning. No assertion depends on its weights."""

import numpy as np
import pytest
from helpers import count_parasites, save_image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton
from window_driver import LEFT_BUTTON, click, click_button, submit

from toxoscope.gui.widgets.explore import ColorMode
from toxoscope.io import app_paths
from toxoscope.synthesis.sample import SAMPLE_UM_PER_PX, render_sample
from toxoscope.training.adaptation import fine_tuning
from toxoscope.training.adaptation.comparison import Check, Comparison


@pytest.fixture
def rendered(driver, pipeline):
    """The driver, showing six rendered fields whose results are their ground truth."""
    driver.pipeline.model = pipeline.model
    for seed in range(6):
        pixels, truth = render_sample(seed, side=640)
        path = save_image(driver.directory / "rendered" / f"{seed}.png", pixels)
        changes = {"width": 640, "height": 640, "um_per_px": SAMPLE_UM_PER_PX, "model": pipeline.model.label}
        driver.pipeline.register(path, objects=truth.to_detections(), **changes)
    driver.drop(driver.directory / "rendered")
    driver.wait_until(lambda: driver.workspace.viewer.picture)
    return driver


def test_points_enclosed_on_the_map_are_corrected_together(rendered):
    explore, initial_count = rendered.workspace.explore_page, rendered.displayed_count
    rendered.workspace.tabs.setCurrentWidget(explore)
    rendered.wait_until(lambda: explore.embedding)
    coordinates, view = explore.view_box.coordinates.tolist(), explore.plot.viewport()
    positions = np.array([explore.view_box.mapViewToScene(QPointF(x, y)).toTuple() for x, y in coordinates])
    QTest.mouseClick(view, LEFT_BUTTON, pos=QPointF(*positions[0]).toPoint())
    explore.color_mode.setCurrentIndex(ColorMode.PSEUDOTIME)
    rendered.wait_until(lambda: len({point.brush().color().name() for point in explore.points.points()}) > 20)

    low, high = positions.min(0) - 3, positions.max(0) + 3
    corners = [QPointF(x, y).toPoint() for x, y in (low, (high[0], low[1]), high, (low[0], high[1]))]
    QTest.mousePress(view, LEFT_BUTTON, pos=corners[0])
    for corner in corners[1:]:
        rendered.qtbot.wait(30)  # pyqtgraph drops moves that follow each other too quickly
        QTest.mouseMove(view, corner)
    QTest.mouseRelease(view, LEFT_BUTTON, pos=corners[-1])
    assert rendered.workspace.is_in_gallery
    assert rendered.workspace.gallery.model.is_selected.sum() == len(positions)
    rendered.press("O")
    assert (initial_count > 0, rendered.displayed_count) == (True, 0)
    rendered.press("Ctrl+Z")
    assert rendered.displayed_count == initial_count


def test_inspector_explains_the_score_and_hides_details_until_asked(rendered):
    inspector = rendered.workspace.inspector
    assert count_parasites(rendered.state.current_field.objects)
    rendered.press("G Right")
    rendered.wait_until(lambda: "Detector" in inspector.evidence.text())
    assert not inspector.memberships.isVisible()
    click_button(inspector, "Details")
    rendered.wait_until(lambda: inspector.memberships.text())
    assert all(image.isVisible() and not image.pixmap().isNull() for image in inspector.images)


def test_learning_runs_during_review_and_is_offered_only_if_better(rendered, monkeypatch):
    def check_worse_result(dialog):
        assert "<td>100</td><td>200</td><td>in 40 fields</td>" in dialog.table.text()
        assert [button.text() for button in dialog.findChildren(QPushButton)] == ["Keep the current model"]
        dialog.reject()  # decide later

    config = fine_tuning.AdaptationConfig(training_steps=2, rendered_scenes=4, check_scenes=1)
    monkeypatch.setattr(fine_tuning, "AdaptationConfig", lambda: config)
    worse, better = (Comparison((Check("Errors", "in 40 fields", 100, after, 100),)) for after in (200, 10))
    monkeypatch.setattr(fine_tuning, "compare_models", lambda *_: worse)
    controller, status_bar = rendered.window.adaptation, rendered.window.status_bar
    rendered.trigger(rendered.actions.adapt_model, submit(name="Ours"))
    assert status_bar.learning_progress.isVisible()
    rendered.state.add_parasite(5, 5)
    rendered.wait_until(lambda: controller.result, timeout_s=300)
    rendered.trigger(rendered.actions.adapt_model, check_worse_result)
    assert not app_paths.get_models_directory().exists()

    controller.result.adaptation.comparison = better
    rendered.expect(click("Use the new model"), click("Screen again", "with the new model"))
    click_button(status_bar, "Learning has finished")
    rendered.wait_until()
    assert rendered.window.screening.model_path.stem == "Ours"
    assert (controller.result, len(rendered.state.current_field.corrections)) == (None, 1)


def test_stopped_learning_leaves_nothing(rendered):
    controller = rendered.window.adaptation
    rendered.trigger(rendered.actions.adapt_model, submit())
    rendered.trigger(rendered.actions.adapt_model, click("Stop learning"))
    rendered.wait_until(lambda: not controller.worker.is_busy)
    assert (controller.result, app_paths.get_models_directory().exists()) == (None, False)
