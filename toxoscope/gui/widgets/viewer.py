"""The field's image with its outlines and a scale bar."""

from collections.abc import Callable

import cv2
import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPainterPath, QTransform

from toxoscope.core.results import Status
from toxoscope.core.review import Field
from toxoscope.core.translation import tr
from toxoscope.gui.state.app_state import AppState
from toxoscope.gui.state.picture_cache import PictureCache
from toxoscope.gui.widgets.images import convert_to_qimage
from toxoscope.gui.widgets.viewer_tools import SelectTool, ViewerTool, draw_badge, draw_contrasting_path
from toxoscope.gui.worker import Worker
from toxoscope.imaging.display import Pyramid
from toxoscope.visualization.overlay import DEFAULT_LAYERS, HOST_LAYERS, choose_scale_bar_um, draw_outlines

_CLOSE_UP_WIDTH_UM = 60
_MAX_SCALE_BAR_PX = 150
_PAN_FRACTION, _FINE_PAN_FRACTION = 0.1, 0.005  # of the view's height, for an arrow key without and with Shift
_PAN_DIRECTIONS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class Viewer(pg.GraphicsView):
    """pyqtgraph pans and zooms. Each frame is rendered at the screen's resolution, whatever the size of the field.

    Attributes:
        overlay_painters: Called after the outlines, with the field and the transform from its pixels to the screen.
    """

    load_error_changed = Signal(str)  # why the image cannot be shown; empty once it can
    picture_changed = Signal()

    def __init__(self, state: AppState, pictures: PictureCache) -> None:
        super().__init__(background=None)
        self._state, self._pictures = state, pictures
        self.picture: Pyramid | None = None
        self.tool: ViewerTool = SelectTool(state)
        self.overlay_painters: list[Callable[[QPainter, Field, QTransform], None]] = []
        self.shows_outlines, self.shows_hosts = True, False
        self._levels: np.ndarray | None = None  # a lookup table for brightness and contrast
        self._picture_key: tuple | None = None
        self._shown: tuple[Field | None, float | None] = None, None  # with the user's threshold
        self._is_close_up_pending = self._shows_crosshair = False
        self.view_box = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False, defaultPadding=0.01)
        self.setCentralItem(self.view_box)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self.setAccessibleName(tr("Field"))
        self._loader = Worker(self)
        self._loader.yielded.connect(self._show_picture)
        self._loader.failed.connect(self.load_error_changed)
        self.scene().sigMouseClicked.connect(self._handle_click)
        self.scene().sigMouseMoved.connect(self._handle_move)
        self.view_box.sigRangeChanged.connect(self.redraw)
        state.current_field_changed.connect(self._load_picture)
        state.counts_changed.connect(self._update_if_changed)
        for signal in (state.slide_changed, state.selection_changed):
            signal.connect(self.redraw)

    def redraw(self) -> None:
        self.viewport().update()

    def set_tool(self, tool: ViewerTool) -> None:
        self.tool = tool
        tool.reset()
        self.setCursor(tool.cursor)
        self.redraw()

    def set_levels(self, brightness: float, contrast: float) -> None:
        """Add `brightness` to the 8-bit values, after multiplying their distance from 192 by `contrast`.

        The pivot is near a micrograph's background, so more contrast darkens the cells. Screening is not affected.
        """
        table = ((np.arange(256) - 192) * contrast + 192 + brightness).clip(0, 255).astype(np.uint8)
        self._levels = table if (brightness, contrast) != (0, 1) else None
        self.redraw()

    # Loading and navigation

    def _update_if_changed(self) -> None:
        """Results for other fields arrive several times a second while screening, and need no repaint."""
        if self._shown != (self._state.current_field, self._state.user_threshold):
            self._load_picture()

    def _load_picture(self) -> None:
        field = self._state.current_field
        self._shown = field, self._state.user_threshold
        is_readable = field and field.result.status not in (Status.WAITING, Status.ERROR)
        key = (field.id, field.result.path, field.fingerprint, field.result.source) if field and is_readable else None
        if key != self._picture_key:
            self._picture_key, self.picture, self._is_close_up_pending = key, None, False
            self._loader.cancel()
            self.tool.reset()
            self.load_error_changed.emit("")
            self.picture_changed.emit()
            if key:
                self._loader.call(self._pictures.load, field)
        self.redraw()

    def _show_picture(self, picture: Pyramid) -> None:
        self.picture, max_range = picture, 4 * max(picture.size)
        self.view_box.setLimits(minXRange=20, minYRange=20, maxXRange=max_range, maxYRange=max_range)
        self.fit_field()
        self.picture_changed.emit()
        if self._is_close_up_pending:
            self.zoom_to_selection()

    def fit_field(self) -> None:
        if self.picture:
            self.view_box.setRange(QRectF(0, 0, *self.picture.size))
        self.redraw()

    def zoom_by(self, factor: float) -> None:
        self.view_box.scaleBy((1 / factor, 1 / factor))

    def zoom_to_selection(self) -> None:
        """Center the selected object, now or as soon as its image is loaded."""
        field, selection = self._state.current_field, self._state.selection
        self._is_close_up_pending = self.picture is None
        if self.picture and field and selection and selection.field_id == field.id:
            side = _CLOSE_UP_WIDTH_UM / field.result.um_per_px
            left, top = (field.objects.centers[selection.row] - side / 2).tolist()
            self.view_box.setRange(QRectF(left, top, side, side))

    # Input

    def _apply_tool(self, point: QPointF) -> None:
        if self.picture and (field := self._state.current_field):
            self.tool.handle_click(field, point)
            self.redraw()

    def _handle_click(self, event: MouseClickEvent) -> None:
        self._shows_crosshair, point = False, self.view_box.mapSceneToView(event.scenePos())
        if event.button() == Qt.MouseButton.LeftButton and not event.double():
            self._apply_tool(point)
        elif event.button() == Qt.MouseButton.RightButton and (field := self._state.current_field):
            SelectTool(self._state).handle_click(field, point)

    def _handle_move(self, position: QPointF) -> None:
        if self.tool.handle_move(self.view_box.mapSceneToView(position)):
            self.redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys pan and show a crosshair, at which Enter clicks."""
        if direction := _PAN_DIRECTIONS.get(Qt.Key(event.key())):
            is_fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            step = self.view_box.viewRect().height() * (_FINE_PAN_FRACTION if is_fine else _PAN_FRACTION)
            self._shows_crosshair = True
            self.view_box.translateBy((direction[0] * step, direction[1] * step))
            self.tool.handle_move(self.view_box.viewRect().center())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._shows_crosshair:
            self._apply_tool(self.view_box.viewRect().center())
        else:
            event.ignore()

    # Painting

    def drawBackground(self, painter: QPainter, _: QRectF) -> None:
        area, field = QRectF(self.viewport().rect()), self._state.current_field
        painter.save()
        painter.resetTransform()
        painter.fillRect(area, self.palette().mid())
        if self.picture and field and area.width() > 1:
            origin, other_point = (self.view_box.mapSceneToView(self.mapToScene(x, 0)) for x in (0, 100))
            zoom = 100 / (other_point.x() - origin.x())
            painter.drawImage(area, convert_to_qimage(self._render_frame(self.picture, field, origin, zoom)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            to_screen = QTransform.fromScale(zoom, zoom).translate(-origin.x(), -origin.y())
            for paint in (*self.overlay_painters, self._paint_markers, self.tool.paint):
                paint(painter, field, to_screen)
            if field.result.um_per_px:
                _paint_scale_bar(painter, area, zoom / field.result.um_per_px)
        painter.restore()

    def _render_frame(self, picture: Pyramid, field: Field, origin: QPointF, zoom: float) -> np.ndarray:
        """Return the view in device pixels. `origin` is the point of the field at its top left corner."""
        ratio, corner = self.devicePixelRatioF(), np.array([origin.x(), origin.y()])
        size, background = self.viewport().size() * ratio, self.palette().mid().color()
        fill_color = (background.red(), background.green(), background.blue())
        image = picture.render_view(corner, zoom * ratio, (size.width(), size.height()), fill_color)
        if self._levels is not None:
            left, top = (-corner * zoom * ratio).clip(0).astype(int)
            right, bottom = ((picture.size - corner) * zoom * ratio).clip(0).astype(int)
            if (region := image[top:bottom, left:right]).size:
                region[:] = cv2.LUT(region, self._levels)
        if self.shows_outlines:
            layers = (*DEFAULT_LAYERS, *HOST_LAYERS) if self.shows_hosts else DEFAULT_LAYERS
            draw_outlines(image, field, self._state.user_threshold, corner, zoom * ratio, layers)
        return image

    def _paint_markers(self, painter: QPainter, field: Field, to_screen: QTransform) -> None:
        path, selection = QPainterPath(), self._state.selection
        if self.shows_outlines and selection and selection.field_id == field.id:
            radius = max(float(field.objects.rays[selection.row].max()) * to_screen.m11() + 8, 14)
            center = to_screen.map(QPointF(*field.objects.centers[selection.row].tolist()))
            path.addRoundedRect(QRectF(center.x() - radius, center.y() - radius, 2 * radius, 2 * radius), 5, 5)
        if self._shows_crosshair:
            center = to_screen.map(self.view_box.viewRect().center())
            for offset in (QPointF(10, 0), QPointF(0, 10)):
                path.moveTo(center - offset)
                path.lineTo(center + offset)
        draw_contrasting_path(painter, path)


def _paint_scale_bar(painter: QPainter, area: QRectF, px_per_um: float) -> None:
    length_um = choose_scale_bar_um(_MAX_SCALE_BAR_PX / px_per_um)
    draw_badge(painter, rect := QRectF(12, area.bottom() - 48, length_um * px_per_um + 20, 36))
    painter.fillRect(QRectF(rect.left() + 10, rect.bottom() - 10, length_um * px_per_um, 3), QColor("white"))
    painter.drawText(rect.adjusted(0, 0, 0, -10), Qt.AlignmentFlag.AlignCenter, f"{length_um:g} µm")
