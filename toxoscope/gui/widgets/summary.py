"""The open slide's result and totals."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QVBoxLayout

from toxoscope.core.translation import tr
from toxoscope.export.wording import describe_area, describe_result, format_totals, get_scope_note
from toxoscope.gui.controllers.actions import Actions
from toxoscope.gui.controllers.screening import ScreeningController
from toxoscope.gui.state.app_state import AppState
from toxoscope.gui.state.wording import OUTCOME_BADGES, WAITING_BADGE, format_parasite_count
from toxoscope.gui.widgets.common import connect_throttled, create_label, create_row, load_icon, set_properties

_SCREENING_INTERVAL_MS = 500  # a layout after every field would take a twentieth of the time of screening


class SummaryCard(QFrame):
    def __init__(self, state: AppState, actions: Actions, screening: ScreeningController) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state, self._screening = state, screening
        self._icon, self.result = QLabel(), create_label(style="verdict", wrap=True)
        self.count, self.area = create_label(style="title"), create_label(style="muted", wrap=True)
        self._scope_note = create_label(style="small", wrap=True)
        self.table = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.refer = set_properties(QCheckBox(actions.refer.text()), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.refer.clicked.connect(lambda: actions.refer.trigger())
        layout = QVBoxLayout(self)
        layout.setSpacing(3)
        layout.addWidget(create_row(self._icon, (self.result, 1)))
        for widget in (
            self.count,
            self.area,
            self.table,
            self._scope_note,
            self.refer,
        ):
            layout.addWidget(widget)
        self._timer = connect_throttled(self, self._update, 0, state.counts_changed)
        connect_throttled(self, self._update, 0, state.slide_changed, state.slide_loaded)
        screening.changed.connect(self._set_interval)

    def _set_interval(self) -> None:
        if self._timer.interval() != (interval := _SCREENING_INTERVAL_MS * self._screening.is_busy):
            self._timer.setInterval(interval)  # restarts an active timer

    def _update(self) -> None:
        if not (slide := self._state.slide):
            return
        self.refer.setChecked(slide.is_referred)
        self.refer.setEnabled(self._state.is_editable)
        if self._state.is_loading:  # totals of part of a slide could read as a negative result
            self._icon.setPixmap(load_icon(*WAITING_BADGE).pixmap(26))
            self.result.setText(tr("Opening…"))
            for label in (self.count, self.area, self.table):
                label.clear()
            return
        summary = self._state.summary
        self._icon.setPixmap(load_icon(*OUTCOME_BADGES[summary.outcome]).pixmap(26))
        self.result.setText(describe_result(summary))
        self.count.setText(format_parasite_count(summary.counts) if summary.assessable_count else tr("No count"))
        self._scope_note.setText(get_scope_note(summary))
        self.area.setText(describe_area(summary))
        rows = (
            f'<table width="100%"><tr><td>{escape(name[:40])}</td><td align="right">{escape(value)}</td></tr></table>'
            for name, value in format_totals(slide, summary)
        )
        self.table.setText("".join(rows))  # one table each, so that a long value does not wrap the other rows
