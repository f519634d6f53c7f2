"""A grid of crops over a whole slide. Only the visible tiles are rendered, so its length has no cost."""

import math
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from toxoscope.core.errors import ToxoscopeError
from toxoscope.core.geometry import RAY_DIRECTIONS
from toxoscope.core.objects import ObjectClass
from toxoscope.core.planes import FieldSource
from toxoscope.core.review import Field
from toxoscope.core.translation import tr
from toxoscope.gui.state.app_state import AppState
from toxoscope.gui.state.gallery_model import GalleryModel
from toxoscope.gui.state.picture_cache import PictureCache
from toxoscope.gui.state.wording import describe_object
from toxoscope.gui.widgets.common import set_properties
from toxoscope.gui.widgets.gallery_tiles import TileContent, get_cell_size, render_tile
from toxoscope.gui.widgets.images import convert_to_qimage
from toxoscope.gui.worker import Worker

TILE_SIDES = (80, 120, 180)  # logical pixels
_RENDER_TIME_S = 0.008
_MAX_CACHED_CROP_COUNT = 600
_MIN_CROP_WIDTH_UM = 14


class _CropKey(NamedTuple):
    field_id: int
    fingerprint: str
    source: FieldSource | None
    x: float  # the center and the width are in the field's pixels
    y: float
    width: float
    side: int  # of the rendered crop, in device pixels


class Gallery(QAbstractScrollArea):
    tile_activated = Signal()  # by a double click or Enter

    def __init__(self, state: AppState, pictures: PictureCache) -> None:
        super().__init__()
        set_properties(self, frameShape=self.Shape.NoFrame, accessibleName=tr("Gallery"))
        self._state, self._pictures = state, pictures
        self.model = GalleryModel(state, self)
        self.shows_outlines, self._tile_side = True, TILE_SIDES[1]
        self._crops: OrderedDict[_CropKey, QImage] = OrderedDict()
        self._requested_keys: set[_CropKey] = set()
        self._tiles: dict[_CropKey, tuple[TileContent, QPixmap]] = {}  # those of the last paint event
        self._repaint_timer = QTimer(self, singleShot=True, interval=5)
        self._repaint_timer.timeout.connect(self.viewport().update)
        self._loader = Worker(self)
        self._loader.yielded.connect(self._store_crops)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # the column count must not depend on it
        self.model.reset.connect(self._reset_view)
        self.model.objects_changed.connect(self._update_scroll_range)
        state.counts_changed.connect(self._synchronize)
        state.field_list_changed.connect(self._synchronize)

    def set_tile_side(self, side: int) -> None:
        self._tile_side = side
        self._update_scroll_range()
        self._scroll_to_cursor()

    def clear_crop_cache(self) -> None:
        self._crops.clear()
        self._tiles.clear()
        self._requested_keys.clear()
        self.viewport().update()

    def _synchronize(self) -> None:
        if self.isVisible():
            self.model.synchronize(may_reorder=self.model.current_index < 0 and not self.verticalScrollBar().value())
            self.viewport().update()

    def _reset_view(self) -> None:
        self._update_scroll_range()
        self.verticalScrollBar().setValue(0)

    def showEvent(self, _: QShowEvent) -> None:
        self._requested_keys.clear()
        self._synchronize()
        self.move_cursor(self.model.current_index)

    # Selecting and classifying

    def move_cursor(self, index: int, *, extend: bool = False, toggle: bool = False) -> None:
        self.model.move_cursor(index, extend=extend, toggle=toggle)
        self._scroll_to_cursor()
        self.viewport().update()

    def classify_selection(self, object_class: ObjectClass | None) -> None:
        """Classify the selected tiles and advance. With no selection, only select the first tile."""
        indices = np.flatnonzero(self.model.is_selected)
        self._state.classify_objects(self.model.objects[indices], object_class)
        self.move_cursor(min(int(indices[-1]) + 1, len(self.model.objects) - 1) if len(indices) else 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        column_count, tile_count, index = self._column_count, len(self.model.objects), self.model.current_index
        page_size = column_count * max(self.viewport().height() // self._cell_size.height(), 1)
        steps = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -column_count,
            Qt.Key.Key_Down: column_count,
            Qt.Key.Key_PageUp: -page_size,
            Qt.Key.Key_PageDown: page_size,
            Qt.Key.Key_Home: -tile_count,
            Qt.Key.Key_End: tile_count,
        }
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.model.is_selected[:] = True
            self.viewport().update()
        elif step := steps.get(Qt.Key(event.key())):
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.move_cursor(min(max(index + step, 0), tile_count - 1) if index >= 0 else 0, extend=extend)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.tile_activated.emit()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, modifiers = event.position().toPoint(), event.modifiers()
        self.move_cursor(
            next((index for index in self._get_visible_indices() if self.get_cell_rect(index).contains(point)), -1),
            extend=bool(modifiers & Qt.KeyboardModifier.ShiftModifier),
            toggle=bool(modifiers & Qt.KeyboardModifier.ControlModifier),
        )

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.tile_activated.emit()

    # Layout

    @property
    def _cell_size(self) -> QSize:
        return get_cell_size(self, self._tile_side)

    @property
    def _column_count(self) -> int:
        return max(self.viewport().width() // self._cell_size.width(), 1)

    def get_cell_rect(self, index: int) -> QRect:
        """Return where the tile at `index` lies in the viewport."""
        return self._list_cell_rects([index])[0]

    def _list_cell_rects(self, indices: Iterable[int]) -> list[QRect]:
        width, height, column_count = self._cell_size.width(), self._cell_size.height(), self._column_count
        left, top = (self.viewport().width() - column_count * width) // 2, -self.verticalScrollBar().value()
        return [
            QRect(left + index % column_count * width, top + index // column_count * height, width, height)
            for index in indices
        ]

    def _get_visible_indices(self) -> range:
        top, height = self.verticalScrollBar().value(), self._cell_size.height()
        first_row, end_row = top // height, (top + self.viewport().height()) // height + 1
        return range(first_row * self._column_count, min(end_row * self._column_count, len(self.model.objects)))

    def _update_scroll_range(self) -> None:
        bar, view_height, cell_height = self.verticalScrollBar(), self.viewport().height(), self._cell_size.height()
        row_count = -(-len(self.model.objects) // self._column_count)
        bar.setRange(0, max(row_count * cell_height - view_height, 0))
        bar.setPageStep(view_height)
        bar.setSingleStep(cell_height // 3)
        self.viewport().update()

    def _scroll_to_cursor(self) -> None:
        if self.model.current_index >= 0:
            bar, height = self.verticalScrollBar(), self._cell_size.height()
            top = self.model.current_index // self._column_count * height
            bar.setValue(min(max(bar.value(), top + height - self.viewport().height()), top))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._update_scroll_range()
        self._scroll_to_cursor()

    # Painting

    def changeEvent(self, event: QEvent) -> None:
        self._tiles = {}  # The palette, the font or the language may have changed.
        super().changeEvent(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        """Tiles that are still out of date after _RENDER_TIME_S are left to the next paint event."""
        previous_tiles, self._tiles, missing_keys = self._tiles, {}, list[_CropKey]()
        deadline = math.inf
        with QPainter(self.viewport()) as painter:
            if not len(self.model.objects):
                painter.setPen(self.palette().placeholderText().color())
                text = tr("This slide has nothing under “{tab}”.").format(tab=self.model.filter.title)
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().highlight(), 3))
            indices = self._get_visible_indices()
            for index, cell in zip(indices, self._list_cell_rects(indices), strict=True):
                key, content = self._describe_tile(index)
                tile = previous_tiles.get(key)
                if not (tile and tile[0] == content):
                    if time.perf_counter() < deadline:
                        deadline = min(deadline, time.perf_counter() + _RENDER_TIME_S)
                        tile = content, render_tile(self, content, self._crops.get(key))
                    else:
                        self._repaint_timer.start()
                if tile:
                    self._tiles[key] = tile
                    painter.drawPixmap(cell.topLeft(), tile[1])
                if self.model.is_selected[index]:
                    painter.drawRoundedRect(cell.adjusted(2, 2, -2, -2), 5, 5)
                if not content.is_crop_loaded:
                    missing_keys.append(key)
        if not self._requested_keys.issuperset(missing_keys):
            self._requested_keys, requests = set(missing_keys), dict[Field, list[_CropKey]]()
            for key in missing_keys:
                requests.setdefault(self._state.fields[key.field_id], []).append(key)
            self._loader.start(partial(self._render_crops, requests))

    def _describe_tile(self, index: int) -> tuple[_CropKey, TileContent]:
        field_id, row = self.model.objects[index].tolist()
        field, side = self._state.fields[field_id], self._tile_side
        rays, (x, y) = field.objects.rays[row], field.objects.centers[row].tolist()
        width = max(_MIN_CROP_WIDTH_UM / field.result.um_per_px, 2.6 * float(rays.max()))
        key = _CropKey(
            field_id, field.fingerprint, field.result.source, x, y, width, round(side * self.devicePixelRatioF())
        )
        outline = rays[:, None] * RAY_DIRECTIONS * (side / width)
        box = (*outline.min(0).tolist(), *outline.max(0).tolist()) if self.shows_outlines else ()
        return key, TileContent(side, describe_object(field, row, self._state.user_threshold), box, key in self._crops)

    def _render_crops(self, requests: dict[Field, list[_CropKey]]) -> Iterator[dict[_CropKey, QImage]]:
        for field, keys in requests.items():
            try:
                picture = self._pictures.load(field)
                yield {
                    key: convert_to_qimage(picture.render_crop(np.array([key.x, key.y]), key.width, key.side))
                    for key in keys
                }
            except ToxoscopeError:  # the viewer shows the reason
                yield dict.fromkeys(keys, QImage())

    def _store_crops(self, crops: dict[_CropKey, QImage]) -> None:
        self._crops.update(crops)
        while len(self._crops) > _MAX_CACHED_CROP_COUNT:
            self._requested_keys.discard(self._crops.popitem(last=False)[0])
        self.viewport().update()
