"""The list of the open slide's fields."""

from html import escape
from typing import Any

from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QPixmapCache
from PySide6.QtWidgets import QListView

from toxoscope.core.review import Field
from toxoscope.core.translation import tr
from toxoscope.gui.state.app_state import AppState
from toxoscope.gui.state.wording import format_field_result, get_field_badge
from toxoscope.gui.state.worklist_model import ModelIndex
from toxoscope.gui.widgets.common import load_icon, set_properties

_ICON_SIZE = QSize(56, 42)
_BADGE_RECT = QRect(62, 34, 48, 48)  # in an icon of twice that size


class FieldListModel(QAbstractListModel):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._state, self.field_ids = state, list[int]()

    def synchronize(self) -> None:
        field_ids, previous_count = list(self._state.fields), len(self.field_ids)
        if len(field_ids) > previous_count and field_ids[:previous_count] == self.field_ids:
            self.beginInsertRows(QModelIndex(), previous_count, len(field_ids) - 1)
            self.field_ids = field_ids
            self.endInsertRows()
        else:
            self.beginResetModel()
            self.field_ids = field_ids
            self.endResetModel()

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.field_ids)

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not (field := self._state.fields.get(self.field_ids[index.row()])):
            return None
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            text = f"{field.result.name}\n{format_field_result(field, self._state.user_threshold)}"
            return text if role == Qt.ItemDataRole.DisplayRole else f"<pre>{escape(text)}</pre>"
        return self._get_icon(field) if role == Qt.ItemDataRole.DecorationRole else None

    def _get_icon(self, field: Field) -> QIcon:
        """Return the thumbnail, with a badge if the field needs attention."""
        badge = get_field_badge(field, self._state.user_threshold)
        pixmap, key = QPixmap(), f"{field.id} {field.fingerprint} {badge}"
        if not QPixmapCache.find(key, pixmap):
            pixmap, thumbnail = QPixmap(_ICON_SIZE * 2), QPixmap()
            pixmap.fill("#30808080")
            with QPainter(pixmap) as painter:
                painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
                if thumbnail.loadFromData(self._state.casebook.get_thumbnail(field.id)):
                    size = thumbnail.size().scaled(pixmap.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding)
                    painter.drawPixmap(0, 0, size.width(), size.height(), thumbnail)
                if badge:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(badge.color))
                    painter.drawEllipse(_BADGE_RECT)
                    load_icon(badge.icon, "white").paint(painter, _BADGE_RECT.adjusted(6, 6, -6, -6))
            QPixmapCache.insert(key, pixmap)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # Qt would tint it
        return icon


class FieldList(QListView):
    def __init__(self, state: AppState) -> None:
        super().__init__(uniformItemSizes=True)
        set_properties(self, iconSize=_ICON_SIZE, accessibleName=tr("Fields"))
        self._state, self._model = state, FieldListModel(state)
        self._threshold = state.user_threshold
        self.setModel(self._model)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.selectionModel().currentChanged.connect(self._show_field)
        state.field_list_changed.connect(self._model.synchronize)
        state.field_list_changed.connect(self._select_current_field)
        state.current_field_changed.connect(self._select_current_field)
        state.field_changed.connect(self._update_row)
        state.counts_changed.connect(self._update_if_threshold_changed)

    def _update_row(self, field_id: int) -> None:
        if field_id in self._model.field_ids:
            self.update(self._model.index(self._model.field_ids.index(field_id)))

    def _update_if_threshold_changed(self) -> None:
        if self._threshold != self._state.user_threshold:
            self._threshold = self._state.user_threshold
            self.viewport().update()

    def get_selected_ids(self) -> list[int]:
        return [self._model.field_ids[index.row()] for index in self.selectedIndexes()]

    def move_by(self, row_offset: int) -> None:
        self._show_field(self._model.index(self.currentIndex().row() + row_offset))

    def _show_field(self, index: QModelIndex) -> None:
        if index.isValid():
            self._state.show_field(self._model.field_ids[index.row()])

    def _select_current_field(self) -> None:
        if self._state.current_field_id in self._model.field_ids:
            index = self._model.index(self._model.field_ids.index(self._state.current_field_id))
            if index != self.currentIndex():
                # setCurrentIndex would extend the selection while Ctrl is held, as it is during Ctrl+Z.
                self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
