"""Starts the window: the single-instance lock, the log, the casebook and the handler of uncaught exceptions."""

import faulthandler
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from toxoscope.core.errors import ToxoscopeError
from toxoscope.gui.dialogs.common import show_warning
from toxoscope.gui.dialogs.recovery import open_casebook
from toxoscope.gui.localization import install_language
from toxoscope.gui.single_instance import InstanceGuard
from toxoscope.gui.theme import SYSTEM_THEME, apply_theme
from toxoscope.gui.window import Window
from toxoscope.gui.worker import format_error
from toxoscope.io import app_paths

# The GUI thread gives up the GIL at every call into Qt, and waits this long each time to get it back from a worker.
_GIL_SWITCH_INTERVAL_S = 0.0001


class ExceptionHook:
    """Shows an uncaught exception. One that recurs while its dialog is open, as in painting, is only logged."""

    _is_showing = False

    def __call__(self, _: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        message = format_error(error)
        if not self._is_showing:
            self._is_showing = True
            show_warning(QApplication.activeWindow(), message)
            self._is_showing = False


def _start_logging() -> None:
    log_path = app_paths.get_log_path()
    handler = RotatingFileHandler(log_path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", errors="replace")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    faulthandler.enable(os.open(log_path.with_name("crashes.log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND))


def _handle_launch(window: Window, paths: Sequence[Path]) -> None:
    if paths:
        window.importer.import_paths(paths)
    if window.isMinimized():
        window.showNormal()
    window.raise_()
    window.activateWindow()


def _run_window(paths: Sequence[Path]) -> int:
    with closing(InstanceGuard()) as guard:
        if not guard.acquire_or_forward(paths):
            return 0
        _start_logging()
        if not (casebook := open_casebook(app_paths.get_casebook_path())):
            return 1
        with closing(casebook):
            window = Window(casebook)
            window.show()
            _handle_launch(window, paths)
            guard.set_handler(partial(_handle_launch, window))
            return QApplication.exec()


def create_application() -> None:
    """Create and style the QApplication, in the system's language until a window applies the user's settings."""
    if not QApplication.instance():
        QApplication(["toxoscope"])
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(QIcon(str(app_paths.RESOURCES / "icon.svg")))
    install_language("")
    apply_theme(SYSTEM_THEME)
    sys.setswitchinterval(_GIL_SWITCH_INTERVAL_S)


def run(paths: Sequence[Path]) -> int:
    """Open the window with `paths`, or pass them to the one that is open. Returns the exit status."""
    create_application()
    sys.excepthook = ExceptionHook()
    try:
        return _run_window(paths)
    except (ToxoscopeError, OSError) as error:
        show_warning(None, format_error(error))
        return 1
