"""The sensitivity slider, below a histogram of the slide's parasite scores."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSlider, QToolButton, QVBoxLayout, QWidget

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.translation import tr
from toxoscope.gui.state.app_state import AppState
from toxoscope.gui.widgets.common import connect_throttled, create_label, create_row, set_properties
from toxoscope.visualization.overlay import COLORS

_BIN_COUNT = 50
_HANDLE_RADIUS = 7


class ScoreHistogram(QWidget):
    """Scores decrease to the right, as the slider's threshold does. Heights are logarithmic."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._heights = state, np.zeros(_BIN_COUNT)
        self.setFixedHeight(28)
        state.counts_changed.connect(self.update)
        connect_throttled(self, self._count_scores, 100, state.field_changed, state.field_list_changed)

    def _count_scores(self) -> None:
        bins = ((1 - self._state.totals.score_table.scores) * (_BIN_COUNT - 1e-3)).astype(int)
        heights = np.log1p(np.bincount(bins, minlength=_BIN_COUNT))
        self._heights = heights / max(heights.max(), 1)
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        bar_width = (self.width() - 2 * _HANDLE_RADIUS) / _BIN_COUNT
        counted_bin_count = math.ceil((1 - self._state.threshold) * _BIN_COUNT - 0.5)
        bottom, heights = self.height(), (self._heights * self.height()).tolist()
        bars = [
            QRectF(_HANDLE_RADIUS + index * bar_width, bottom - height, bar_width - 1, height)
            for index, height in enumerate(heights)
        ]
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().mid())
            painter.drawRects(bars)
            painter.setBrush(QColor(*COLORS["parasite"]))
            painter.drawRects(bars[:counted_bin_count])


class SensitivityCard(QFrame):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.setObjectName("card")
        self._state = state
        self.slider = set_properties(
            QSlider(Qt.Orientation.Horizontal), minimum=2, maximum=98, accessibleName=tr("Sensitivity")
        )
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._threshold_label = create_label(style="muted")
        self.reset_button = set_properties(QToolButton(), text=tr("Reset"), focusPolicy=Qt.FocusPolicy.TabFocus)
        layout = QVBoxLayout(self)
        layout.setSpacing(0)
        layout.setContentsMargins(9, 4, 9, 6)
        layout.addWidget(
            create_row(create_label(tr("Sensitivity"), "heading"), (self._threshold_label, 1), self.reset_button)
        )
        layout.addWidget(ScoreHistogram(state))
        layout.addWidget(self.slider)
        self.slider.valueChanged.connect(self._apply_slider)
        self.slider.sliderReleased.connect(self._apply_slider)
        self.reset_button.clicked.connect(lambda: self._save_threshold(None))
        state.counts_changed.connect(self._update)

    def _apply_slider(self) -> None:
        threshold = (100 - self.slider.value()) / 100
        if self.slider.isSliderDown():
            self._state.preview_threshold(threshold)
        else:
            self._save_threshold(threshold)

    def _save_threshold(self, threshold: float | None) -> None:
        try:
            self._state.update_slides(self._state.target_slide_ids, threshold=threshold)
        except ToxoscopeError:
            self._state.reload_slide()  # discard the preview
            raise

    def _update(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(100 - 100 * self._state.threshold))
        self._threshold_label.setText(tr("score ≥ {threshold:.2f}").format(threshold=self._state.threshold))
        self.slider.setEnabled(self._state.is_editable)
        self.reset_button.setEnabled(self._state.is_editable and self._state.user_threshold is not None)
