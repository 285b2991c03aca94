"""Shows a frame with its overlay, and lets the user pick a face or draw the bed area on it."""

import math

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from eyesign.app.qt import tr
from eyesign.app.window.common import overlay
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.seen import ENTER, guard
from eyesign.app.window.context import AppContext
from eyesign.core.types import Area, Frame, Target

_SMALLEST_AREA = 0.05
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class VideoView(QWidget):
    targeted = Signal(Target)

    def __init__(self, app: AppContext, zooming: bool = False) -> None:
        """If `zooming`, the bed fills the view, except while it is being chosen."""
        super().__init__()
        self._app, self._zooming = app, zooming
        self.shown: Shown | None = None
        self.target = Target()
        self._stale, self.caption = False, ""
        self._choosing = False
        guard(self)
        self._cursor = QPointF(0.5, 0.5)
        self._anchor: QPointF | None = None
        self.setAccessibleName(tr("Video"))
        self.setMinimumSize(160, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def about(self) -> bool:
        """For the rule for taps: one means another thing while a face is being chosen."""
        return self._choosing

    def present(self, shown: Shown | None, stale: bool = False, caption: str = "") -> None:
        """Show a frame. A stale one is greyed out, so that it cannot pass for a live one."""
        if shown is not self.shown or (stale, caption) != (self._stale, self.caption):
            self.shown, self._stale, self.caption = shown, stale, caption
            self.update()

    def set_choosing(self, choosing: bool) -> None:
        """Let clicks choose a face, or not: a stray one must not change who is watched."""
        if choosing != self._choosing:
            self._choosing, self._anchor = choosing, None
            self.setCursor(Qt.CursorShape.CrossCursor if choosing else Qt.CursorShape.ArrowCursor)
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if choosing else Qt.FocusPolicy.NoFocus)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.shown:
                self._paint_frame(painter, self.shown)
            else:
                painter.fillRect(self.rect(), QColor(self._app.colours.screen))
            painter.setPen(QColor("#dde4e2"))
            if self._choosing:
                painter.drawText(
                    self.rect().adjusted(0, self._room.height(), 0, 0), _WRAPPED, _hint()
                )
            elif self.caption:
                box = painter.boundingRect(
                    self.rect().adjusted(24, 0, -24, 0), _WRAPPED, self.caption
                )
                painter.fillRect(box.adjusted(-12, -8, 12, 8), QColor(0, 0, 0, 170))
                painter.drawText(box, _WRAPPED, self.caption)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(self._choosing)
        if self._choosing and self.shown:
            self._anchor = self._cursor = self._fraction(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._anchor is not None:
            self._cursor = self._fraction(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._anchor is not None:
            self._cursor = self._fraction(event.position())
            self._choose(on_picture=self._picture_box().contains(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._choosing and (move := _ARROWS.get(Qt.Key(event.key()))):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self._anchor is None:
                self._anchor = self._cursor
            self._cursor = _clamped(self._cursor + QPointF(*move) * 0.025)
            self.update()
        elif self._choosing and event.key() in ENTER:
            self._choose()
        else:
            super().keyPressEvent(event)

    def _choose(self, on_picture: bool = True) -> None:
        """Emit the area that was dragged, or the spot that was clicked if it is on the picture."""
        start = self._cursor if self._anchor is None else self._anchor
        box = QRectF(start, self._cursor).normalized()
        self._anchor = None
        if min(box.width(), box.height()) >= _SMALLEST_AREA:
            self.targeted.emit(Target(Area(box.left(), box.top(), box.right(), box.bottom())))
        elif on_picture:
            self.targeted.emit(self.target.at(self._cursor.x(), self._cursor.y()))

    @property
    def _is_zoomed(self) -> bool:
        return self._zooming and not self._choosing and self.target != Target()

    @property
    def _room(self) -> QRect:
        """The part of the view that is for the picture. A hint goes under it, to hide nothing."""
        if not self._choosing:
            return self.rect()
        hint = self.fontMetrics().boundingRect(self.rect(), _WRAPPED, _hint())
        return self.rect().adjusted(0, 0, 0, -hint.height() - 6)

    def _picture_box(self) -> QRectF:
        """Return where the whole picture lies. Zoomed, it reaches beyond the view."""
        assert self.shown
        (height, width), room = self.shown.frame.grey.shape, self._room
        area = self.target.area if self._is_zoomed else Area()
        across, down = room.width() / width, max(1, room.height()) / height
        scale = min(across / (area.right - area.left), down / (area.bottom - area.top))
        middle = ((area.left + area.right) / 2, (area.top + area.bottom) / 2)
        if self._is_zoomed and area == Area() and self.target.spot:
            scale, middle = max(across, down), self.target.spot
        width, height = max(1, round(width * scale)), max(1, round(height * scale))
        left, top = _edge(room.width(), width, middle[0]), _edge(room.height(), height, middle[1])
        return QRectF(left, top, width, height)

    def _fraction(self, position: QPointF) -> QPointF:
        return _clamped(_unit_to(self._picture_box()).inverted()[0].map(position))

    def _paint_frame(self, painter: QPainter, shown: Shown) -> None:
        box = self._picture_box()
        scale = box.width() / shown.frame.grey.shape[1]
        covered = self._paint_picture(painter, shown.frame, box)
        painter.setClipRegion(QRegion(self.rect()) - covered)
        painter.fillRect(self.rect(), QColor(self._app.colours.screen))
        painter.setClipping(False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        to_view = QTransform(scale, 0, 0, scale, box.x() + scale / 2, box.y() + scale / 2)
        if not self._stale:
            overlay.draw(painter, shown, to_view, self._app.settings.overlay)
        self._paint_target(painter, _unit_to(box))
        if self._stale or self._app.settings.night:
            painter.fillRect(box, QColor(0, 0, 0, 140))

    def _paint_picture(self, painter: QPainter, frame: Frame, box: QRectF) -> QRect:
        """Draw the part of the picture that is in sight, and return what it covers."""
        ratio, (height, width) = self.devicePixelRatioF(), frame.grey.shape
        wanted = (box.size() * ratio).toSize()
        if wanted.width() < width:
            # FFmpeg is fastest at even sizes.
            even = (max(2, n - n % 2) for n in (wanted.width(), wanted.height()))
            pixels = frame.picture.reduced(*even)
            corner = box.topLeft()
        else:
            # Zoomed, the whole picture could be huge, so only the part in sight is enlarged.
            scale = box.width() / width
            seen = box.intersected(QRectF(self.rect())).translated(-box.topLeft())
            left, top = int(seen.left() / scale), int(seen.top() / scale)
            right, bottom = math.ceil(seen.right() / scale), math.ceil(seen.bottom() / scale)
            part = frame.picture.reduced(width, height)[top:bottom, left:right]
            pixels = np.asarray(cv2.resize(part, None, fx=scale * ratio, fy=scale * ratio))
            corner = box.topLeft() + QPointF(left, top) * scale
        if self._stale:
            grey = cv2.cvtColor(pixels, cv2.COLOR_BGRA2GRAY)
            pixels = np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGRA))
        pixels = np.ascontiguousarray(pixels)
        height, width, _ = pixels.shape
        image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        painter.drawImage(corner.toPoint(), image)
        return QRect(corner.toPoint(), QSize(int(width / ratio), int(height / ratio)))

    def _paint_target(self, painter: QPainter, to_view: QTransform) -> None:
        painter.setPen(QPen(QColor(255, 255, 255, 200), 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        area = self.target.area
        if self._anchor is not None:
            painter.drawRect(to_view.mapRect(QRectF(self._anchor, self._cursor).normalized()))
        elif area != Area() and not self._is_zoomed:
            corners = QPointF(area.left, area.top), QPointF(area.right, area.bottom)
            painter.drawRect(to_view.mapRect(QRectF(*corners)))
        if self._choosing and self.hasFocus():
            painter.drawEllipse(to_view.map(self._cursor), 12, 12)


def _hint() -> str:
    return tr(
        "Drag a box around the bed, or click the face to watch. Keys: arrows, Shift to drag, Enter."
    )


def _edge(room: int, length: int, middle: float) -> int:
    """Return where a picture starts, with `middle` of it central as far as its edges allow."""
    if length <= room:
        return (room - length) // 2
    return round(min(0, max(room - length, room / 2 - middle * length)))


def _unit_to(box: QRectF) -> QTransform:
    return QTransform(box.width(), 0, 0, box.height(), box.x(), box.y())


def _clamped(point: QPointF) -> QPointF:
    return QPointF(min(max(point.x(), 0), 1), min(max(point.y(), 0), 1))
