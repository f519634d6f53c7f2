"""The main window, which creates the controllers and the pages and connects them."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.review import Field
from toxoscope.core.translation import tr
from toxoscope.gui.controllers.actions import Actions
from toxoscope.gui.controllers.adaptation import AdaptationController
from toxoscope.gui.controllers.assay_commands import AssayCommands
from toxoscope.gui.controllers.background import BackgroundRunner
from toxoscope.gui.controllers.field_commands import FieldCommands
from toxoscope.gui.controllers.file_commands import FileCommands
from toxoscope.gui.controllers.help_commands import HelpCommands
from toxoscope.gui.controllers.importing import ImportController
from toxoscope.gui.controllers.model_commands import ModelCommands
from toxoscope.gui.controllers.pixel_size import PixelSizeController
from toxoscope.gui.controllers.screening import ScreeningController
from toxoscope.gui.controllers.slide_commands import SlideCommands
from toxoscope.gui.controllers.watching import WatchController
from toxoscope.gui.dialogs.common import ask_confirmation, show_warning
from toxoscope.gui.localization import install_language
from toxoscope.gui.state.app_state import AppState
from toxoscope.gui.state.worklist_model import WorklistModel
from toxoscope.gui.theme import SYSTEM_THEME, apply_theme
from toxoscope.gui.widgets.common import Banner, create_button, create_column
from toxoscope.gui.widgets.menus import MainToolBar, MenuBar
from toxoscope.gui.widgets.status_bar import StatusBar
from toxoscope.gui.widgets.welcome import Welcome
from toxoscope.gui.widgets.worklist import WorklistPage
from toxoscope.gui.widgets.workspace import Workspace
from toxoscope.gui.worker import Worker
from toxoscope.storage.repository import SlideRepository
from toxoscope.storage.snapshots import create_snapshot_if_due

_POSITION_SAVE_INTERVAL_MS = 2000
_SNAPSHOT_INTERVAL_MS = 10 * 60 * 1000


def get_dropped_paths(event: QDropEvent) -> list[Path]:
    """Return the local files of `event`. A file URL with a host, as from a network share, becomes a UNC path."""
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class Window(QMainWindow):
    def __init__(self, casebook: SlideRepository) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.language = casebook.settings.get("language", "")
        install_language(self.language)
        apply_theme(casebook.settings.get("theme", SYSTEM_THEME))
        self.state = state = AppState(casebook, self)
        self.worklist_model, self.commands = WorklistModel(state), Actions(state)
        self.screening, self.background = ScreeningController(state), BackgroundRunner(self)
        self.importer, self.watching = ImportController(state, self.screening), WatchController(state, self.screening)
        self.adaptation = AdaptationController(state, self.screening)
        self._snapshot_worker, self._position_worker = Worker(self), Worker(self)
        self._create_widgets()
        self.file_commands, self.slide_commands = FileCommands(self), SlideCommands(self)
        self.model_commands, self.help_commands = ModelCommands(self), HelpCommands(self)
        self.pixel_size = PixelSizeController(self)
        self.assay_commands, self.field_commands = AssayCommands(self), FieldCommands(self)
        self._connect_signals()

        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 1000)) * 0.96)
        self._saved_position = casebook.settings.get("place", {})
        self._alert_position: tuple[int, int] = (0, 0)
        state.open_slide(self._saved_position.get("slide"), self._saved_position.get("field", 0))
        self.workspace.tabs.setCurrentIndex(self._saved_position.get("tab", 0))
        for interval_ms, slot in (
            (_POSITION_SAVE_INTERVAL_MS, self._save_position_in_background),
            (_SNAPSHOT_INTERVAL_MS, self._create_snapshot),
        ):
            timer = QTimer(self)
            timer.timeout.connect(slot)
            timer.start(interval_ms)
        self._create_snapshot()
        self.screening.start_if_needed()

    @property
    def is_busy(self) -> bool:
        """Whether files are being imported, screened, exported or summarized."""
        jobs = (self.importer, self.screening, self.background, self.worklist_model)
        return self.state.is_loading or any(job.is_busy for job in jobs)

    def _create_widgets(self) -> None:
        state, actions = self.state, self.commands
        self.welcome = Welcome(
            [actions.open_files, actions.open_directory, actions.watch_directory, actions.open_sample]
        )
        self.worklist = WorklistPage(state, actions, self.worklist_model)
        self.workspace = Workspace(state, actions, self.screening)
        self._pages = QStackedWidget()
        for page in (self.worklist, self.welcome, self.workspace):
            self._pages.addWidget(page)
        self.alert = Banner(
            create_button(tr("Show"), self._show_alert_field, "primary"),
            create_button(tr("Dismiss"), lambda: self.alert.set_text("")),
        )
        self.alert.setObjectName("alert")
        self.menus, self.toolbar = MenuBar(actions), MainToolBar(actions)
        self.status_bar = StatusBar(state, self.screening, self.watching, self.adaptation)
        self.setCentralWidget(create_column(self.alert, self._pages))
        self.setMenuBar(self.menus)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status_bar)

    def _connect_signals(self) -> None:
        state = self.state
        self.commands.undo.triggered.connect(state.undo)
        self.commands.redo.triggered.connect(state.redo)
        self.commands.quit.triggered.connect(self.close)
        jobs = (self.screening, self.background, self.importer, self.watching, self.adaptation, self.worklist_model)
        for job in (*jobs, self._snapshot_worker):
            job.failed.connect(self._show_failure, Qt.ConnectionType.QueuedConnection)
        for signal in (state.message_posted, self.background.message_posted):
            signal.connect(self.status_bar.showMessage)
        for signal in (state.slide_changed, self.worklist_model.refreshed):
            signal.connect(self._show_page)
        state.history_changed.connect(self.screening.start_if_needed)  # an edit or its undoing may queue fields
        self.watching.field_screened.connect(self.workspace.follow_field)
        self.watching.positive_field_screened.connect(self._raise_alert)

    def _show_failure(self, message: str) -> None:
        show_warning(self, message)

    def _show_page(self) -> None:
        slide, is_empty = self.state.slide, self.worklist_model.is_casebook_empty
        page = self.workspace if slide else self.welcome if is_empty else self.worklist
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            (self.workspace.tabs.currentWidget() if slide else page).setFocus()
        self.toolbar.setVisible(page is not self.welcome)
        self.setWindowTitle(f"{slide.sample_id} – Toxoscope" if slide else "Toxoscope")

    def _raise_alert(self, slide_id: int, field: Field) -> None:
        self._alert_position = slide_id, field.id
        self.alert.set_text(tr("Toxoplasma tachyzoites found in {name}").format(name=field.result.name))
        QApplication.alert(self)
        QApplication.beep()

    def _show_alert_field(self) -> None:
        self.alert.set_text("")
        self.state.open_slide(*self._alert_position)
        self.workspace.show_field_page()

    def _create_snapshot(self) -> None:
        self._snapshot_worker.call(create_snapshot_if_due, self.state.casebook)

    def _get_position(self) -> dict[str, int | None]:
        slide, tab_index = self.state.slide, self.workspace.tabs.currentIndex()
        return {"slide": slide.id if slide else None, "field": self.state.current_field_id, "tab": tab_index}

    def _save_position_in_background(self) -> None:
        if (position := self._get_position()) != self._saved_position:
            self._position_worker.call(self._save_position, position)

    def _save_position(self, position: dict[str, int | None]) -> None:
        """Store what is shown, so that the next start resumes there even after a crash."""
        if position != self._saved_position:
            self._saved_position = position
            with suppress(ToxoscopeError):  # a full disk is reported by the next edit
                self.state.casebook.settings.save(place=position)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if get_dropped_paths(event):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager would delete the files
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.importer.import_paths(get_dropped_paths(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        question = ""
        if self.adaptation.is_running or self.adaptation.result:
            question = tr("Learning is not finished, and its model will be lost. Quit anyway?")
        elif self.background.is_busy:
            question = tr("An export or backup is not finished. Quit anyway?")
        if question and not ask_confirmation(self, question, tr("Quit")):
            event.ignore()
            return
        self._position_worker.shut_down()
        self._save_position(self._get_position())
        for timer in self.findChildren(QTimer):
            timer.blockSignals(True)
        self.hide()
        for worker in self.findChildren(Worker):
            worker.shut_down()
