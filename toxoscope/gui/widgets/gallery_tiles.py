"""The picture of one gallery tile: a crop with corner marks, a colored bar and two lines of caption."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from toxoscope.core.translation import tr
from toxoscope.gui.state.wording import ObjectCaption

_PADDING = 5


class TileContent(NamedTuple):
    """Everything that a tile's picture depends on, besides its crop and the widget's style."""

    side: int
    caption: ObjectCaption
    box: tuple[float, ...]  # of the object, relative to the crop's center; empty without corner marks
    is_crop_loaded: bool


def get_cell_size(widget: QWidget, side: int) -> QSize:
    """Return the size of a tile whose crop is `side` logical pixels across, with its padding and caption."""
    width = side + 2 * _PADDING
    return QSize(width, width + 2 * widget.fontMetrics().height() + 2)


def render_tile(widget: QWidget, content: TileContent, crop: QImage | None) -> QPixmap:
    """Return a tile in the style of `widget`. `crop` is None until it is loaded, and null if it cannot be."""
    side, caption, box, _ = content
    size, palette, metrics = get_cell_size(widget, side), widget.palette(), widget.fontMetrics()
    pixmap = QPixmap(size * widget.devicePixelRatioF())
    pixmap.setDevicePixelRatio(widget.devicePixelRatioF())
    pixmap.fill(Qt.GlobalColor.transparent)
    square, color = QRect(_PADDING, _PADDING, side, side), QColor(*caption.color)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setFont(widget.font())
        if crop is None or crop.isNull():
            painter.fillRect(square, palette.mid())
            painter.setPen(palette.text().color())
            painter.drawText(square, Qt.AlignmentFlag.AlignCenter, "" if crop is None else tr("no image"))
        else:
            painter.drawImage(square, crop)
        painter.fillRect(QRect(square.left(), square.bottom() - 3, side, 4), color)
        line = QRect(3, square.bottom() + 2, size.width() - 6, metrics.height())
        for text, brush in ((caption.title, palette.text()), (caption.detail, palette.placeholderText())):
            painter.setPen(brush.color())
            elided_text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, elided_text)
            line.translate(0, line.height())
        if box:
            marked = QRectF(QPointF(*box[:2]), QPointF(*box[2:])).translated(QRectF(square).center())
            _paint_corners(painter, marked.adjusted(-6, -6, 6, 6) & QRectF(square), color)
    return pixmap


def _paint_corners(painter: QPainter, box: QRectF, color: QColor) -> None:
    """Corner marks identify the object in a cluster without covering its edge."""
    painter.setPen(QPen(color, 2))
    corners = ((box.topLeft(), 1, 1), (box.topRight(), -1, 1), (box.bottomLeft(), 1, -1), (box.bottomRight(), -1, -1))
    for corner, x_sign, y_sign in corners:
        painter.drawPolyline([corner + QPointF(7 * x_sign, 0), corner, corner + QPointF(0, 7 * y_sign)])
