"""Drives the real window and its real modal dialogs with Qt events."""

from collections import deque
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from helpers import create_detections, create_field_result, save_image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMessageBox
from shiboken6 import delete, isValid

from toxoscope.core.objects import ObjectClass
from toxoscope.core.results import FieldResult, Status
from toxoscope.gui.dialogs.common import FormDialog
from toxoscope.gui.window import Window
from toxoscope.io import app_paths
from toxoscope.storage.repository import SlideRepository

LEFT_BUTTON = Qt.MouseButton.LeftButton
# Two confident parasites, one counted and one uncounted object to review, a red cell and debris.
POSITIVE_OBJECTS = (
    (100, 100, ObjectClass.PARASITE, 0.9),
    (200, 100, ObjectClass.PARASITE, 0.99),
    (300, 100, ObjectClass.PARASITE, 0.6),
    (400, 100, ObjectClass.OTHER, 0.3),
    (100, 300, ObjectClass.RED_CELL, 0),
    (200, 300, ObjectClass.OTHER, 0.02),
)
NEGATIVE_OBJECTS = POSITIVE_OBJECTS[4:]


class FakePipeline:
    """Returns the result registered for a file's content, and an error for any other file."""

    note, device_name, model = "", "CPU", SimpleNamespace(label="fake")

    def __init__(self):
        self._results = {}
        self.requests = []
        self.adjust_result = lambda request, result: result

    def write_field(self, path, entries=NEGATIVE_OBJECTS, **changes):
        """Write a unique 500 × 400 image, whose result has the objects `entries` and the attributes `changes`."""
        pixels = np.full((400, 500, 3), 225, np.uint8)
        pixels[0, :4, 0] = list(len(self._results).to_bytes(4))
        return self.register(save_image(path, pixels), objects=create_detections(*entries), **changes)

    def register(self, path, **changes):
        self._results[path.read_bytes()] = replace(create_field_result(create_detections()), **changes)
        return path

    def screen_files(self, requests, progress, preview):
        for request in requests:
            self.requests.append(request)
            path, um_per_px = request.path, request.um_per_px
            progress(0)
            if registered := self._results.get(path.read_bytes()):
                registered = replace(registered, path=path, um_per_px=um_per_px or registered.um_per_px)
                yield [(self.adjust_result(request, registered), b"")]
            else:
                yield [(FieldResult(path, status=Status.ERROR, message=f"{path.name} is not an image."), b"")]


def find_button(parent, text):
    buttons = parent.findChildren(QAbstractButton)
    return next(button for button in buttons if button.text().replace("&", "").startswith(text) and button.isVisible())


def click_button(parent, text):
    button = find_button(parent, text)
    QTest.mouseClick(button, LEFT_BUTTON, pos=QPoint(8, button.height() // 2))


def type_text(widget, text):
    """Replace the text of `widget`, or of the line edit in it."""
    edit = widget if isinstance(widget, QLineEdit) else widget.findChild(QLineEdit)
    edit.clear()
    for character in text:
        QTest.sendKeyEvent(QTest.KeyAction.Click, edit, Qt.Key.Key_unknown, character, Qt.KeyboardModifier.NoModifier)


def submit(**texts):
    """Return a responder that types `texts` into a form's attributes of those names, and clicks its main button."""

    def respond(dialog):
        assert isinstance(dialog, FormDialog), getattr(dialog, "text", lambda: dialog)()
        for name, text in texts.items():
            type_text(getattr(dialog, name), text)
        QTest.mouseClick(dialog.accept_button, LEFT_BUTTON)

    return respond


def click(button_text, expected_text=""):
    """Return a responder that clicks a button, of a message box containing `expected_text` if that is given."""

    def respond(dialog):
        if expected_text:
            assert isinstance(dialog, QMessageBox)
            assert expected_text in dialog.text()
        click_button(dialog, button_text)

    return respond


def choose_path(path):
    """Return a responder that enters `path` in a file dialog."""

    def respond(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return respond


class DialogResponder:
    """Passes each modal dialog to the next of `responders`, which must close it. Anything else is an error."""

    def __init__(self):
        self.responders, self.errors, self.fallback = deque(), [], None
        self._timer = QTimer(interval=5, timeout=self._poll)
        self._timer.start()

    def _poll(self):
        if (dialog := QApplication.activeModalWidget()) and not dialog.property("is_answered"):
            dialog.setProperty("is_answered", True)
            QTimer.singleShot(0, lambda: self._respond(dialog))  # a timer does not fire inside its own slot

    def _respond(self, dialog):
        description = f"{type(dialog).__name__}: {dialog.text() if isinstance(dialog, QMessageBox) else ''}"
        try:
            assert self.responders or self.fallback, f"unexpected {description}"
            (self.responders.popleft() if self.responders else self.fallback)(dialog)
            if isValid(dialog) and dialog.isVisible():
                raise AssertionError(f"{description} stayed open")
        except BaseException as error:
            self.errors.append(error)
            dialog.reject()

    def raise_errors(self):
        if self.errors:
            errors, self.errors = self.errors, []
            raise errors[0]

    def stop(self):
        self._timer.stop()
        self.raise_errors()
        assert not self.responders, "an expected dialog did not appear"


class WindowDriver:
    def __init__(self, qtbot, dialogs, pipeline, directory):
        self.qtbot, self.dialogs, self.pipeline, self.directory = qtbot, dialogs, pipeline, directory
        self.start()

    def start(self):
        self.window = Window(SlideRepository(app_paths.get_casebook_path()))
        self.state, self.workspace, self.actions = self.window.state, self.window.workspace, self.window.commands
        self.casebook = self.state.casebook
        self.window.resize(1280, 700)
        self.window.show()
        self.wait_until()

    def quit(self):
        assert self.window.close()
        QApplication.processEvents()
        self.casebook.close()
        delete(self.window)

    def restart(self):
        self.quit()
        self.start()

    def expect(self, *responders):
        self.dialogs.responders.extend(responders)

    def wait_until(self, condition=lambda: True, timeout_s=60):
        """Wait until `condition` holds, the expected dialogs are answered and no background job runs."""

        def is_settled():
            return bool(self.dialogs.errors or (not (self.window.is_busy or self.dialogs.responders) and condition()))

        QApplication.processEvents()
        self.qtbot.waitUntil(is_settled, timeout=1000 * timeout_s)
        self.qtbot.wait(40)  # for throttled updates
        self.dialogs.raise_errors()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        offered_actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        args = offered_actions, data, LEFT_BUTTON, Qt.KeyboardModifier.ShiftModifier
        for event in (QDragEnterEvent(QPointF(400, 300), *args), QDropEvent(QPointF(400, 300), *args)):
            QApplication.sendEvent(self.window.windowHandle(), event)
        assert event.dropAction() == Qt.DropAction.CopyAction

    def write_slide(self, name, *fields, **changes):
        """Write a directory with one image for each of `fields`, a sequence of objects."""
        for index, entries in enumerate(fields):
            self.pipeline.write_field(self.directory / name / f"{index}.png", entries, **changes)
        return self.directory / name

    def add_slide(self, name, *fields, **changes):
        """Drop a new slide, and wait until it is screened and displayed."""
        self.drop(self.write_slide(name, *fields, **changes))
        self.wait_until(lambda: self.workspace.viewer.picture)
        return self.state.slide.id

    def press(self, keys, *responders):
        """Press each of the space-separated `keys`, such as "G Right Ctrl+Z", and answer dialogs with `responders`."""
        self.expect(*responders)
        for key in keys.split():
            self.window.activateWindow()
            self.qtbot.waitUntil(self.window.isActiveWindow)
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
        self.wait_until()

    def trigger(self, action, *responders):
        assert action.isEnabled()
        self.expect(*responders)
        action.trigger()
        self.wait_until()

    def click_field(self, x, y, double=False):
        """Click the viewer at a pixel of the field."""
        viewer = self.workspace.viewer
        position = viewer.mapFromScene(viewer.view_box.mapViewToScene(QPointF(x, y)))
        send_click = QTest.mouseDClick if double else QTest.mouseClick
        send_click(self.window.windowHandle(), LEFT_BUTTON, pos=viewer.viewport().mapTo(self.window, position))

    def sign_off(self, name="A. Tester"):
        def respond(dialog):
            dialog.acknowledgment.setChecked(True)
            dialog.report.setChecked(False)
            submit(name=name)(dialog)

        self.trigger(self.actions.sign_off, respond)

    @property
    def displayed_count(self):
        self.qtbot.wait(5)
        return int(self.workspace.summary.count.text().split()[0].replace(",", ""))

    @property
    def status_message(self):
        return self.window.status_bar.currentMessage()
