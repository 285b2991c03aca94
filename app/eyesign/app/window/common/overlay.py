"""Fits the local-GP landmarks to a frame that is about to be shown, and draws them."""

import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from eyesign.app.qt import tr
from eyesign.app.window.context import AppContext, explain
from eyesign.core.monitor.snapshot import Health
from eyesign.core.types import Floats, Frame

if TYPE_CHECKING:
    from eyesign.models.landmarks.live import LiveFitter

# Runs of iBUG points: jaw, brows and nose are open lines; eyes and lips are closed.
_OPEN = ((0, 17), (17, 22), (22, 27), (27, 31), (31, 36))
_CLOSED = ((36, 42), (42, 48), (48, 60), (60, 68))
_SEGMENTS = [(n, n + 1) for start, end in _OPEN + _CLOSED for n in range(start, end - 1)] + [
    (end - 1, start) for start, end in _CLOSED
]
_SURE, _DOUBTFUL = (150, 255, 225), (190, 170, 255)
_SHADES = 6
OVERLOADED = 0.9
_REST_S, _IDLE_S = 20.0, 0.1
# If the latest fit is older than this, plain frames are shown, so that the picture stays live.
_FRESH_S = 0.2


def modes() -> dict[str, object]:
    return {
        tr("No overlay"): "off",
        tr("Points"): "points",
        tr("Contours"): "contours",
        tr("Response map"): "responses",
    }


@dataclass(frozen=True)
class Shown:
    """A frame with the fit of that very frame, so that the overlay can never lag behind it."""

    frame: Frame
    points: Floats | None = None
    doubt: Floats | None = None
    responses: tuple[Floats, Floats] | None = None


class OverlayFitter:
    """Fits the overlay for one thread, loading the bank when it is first needed."""

    def __init__(self) -> None:
        self._fitter: LiveFitter | None = None

    def reset(self) -> None:
        if self._fitter:
            self._fitter.reset()

    def show(self, frame: Frame, hint: Floats | None, mode: str) -> Shown:
        """Fit a frame. `hint` is where the tracker sees the face, and places the first shape."""
        if hint is None or mode == "off":
            self.reset()
            return Shown(frame)
        from eyesign.models.landmarks.live import LiveFitter

        self._fitter = self._fitter or LiveFitter(thrifty=True)
        if (fit := self._fitter.fit(frame.grey, hint)) is None:
            return Shown(frame)
        return Shown(
            frame, fit.points, fit.doubt, fit.response_map() if mode == "responses" else None
        )


def draw(painter: QPainter, shown: Shown, to_view: QTransform, mode: str) -> None:
    """Draw sure points as green dots, and doubtful ones as violet rings with faded lines."""
    if shown.points is None or shown.doubt is None or mode == "off":
        return
    if shown.responses and mode == "responses":
        _draw_responses(painter, *shown.responses, to_view)
        return
    points = [to_view.map(QPointF(x, y)) for x, y in shown.points.tolist()]
    doubts = shown.doubt.tolist()
    across = points[45] - points[36]
    size = min(2.6, max(1.0, (across.x() ** 2 + across.y() ** 2) ** 0.5 / 70))
    # Changing the pen takes longer than drawing, so lines of like doubt go together.
    lines = defaultdict[float, list[QLineF]](list)
    for a, b in _SEGMENTS if mode == "contours" else ():
        lines[round(max(doubts[a], doubts[b]) * _SHADES) / _SHADES].append(
            QLineF(points[a], points[b])
        )
    for doubt, alike in lines.items():
        painter.setPen(QPen(_colour(doubt, 0.85 - 0.7 * doubt), size * 0.7))
        painter.drawLines(alike)
    for point, doubt in zip(points, doubts, strict=True):
        if doubt >= 0.5:
            painter.setPen(QPen(_colour(doubt, 0.9), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(point, size * 3 * doubt, size * 3 * doubt)
        elif mode == "points":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_colour(doubt, 1))
            painter.drawEllipse(point, size * (1 + doubt), size * (1 + doubt))


def _colour(doubt: float, opacity: float) -> QColor:
    red, green, blue = (round(a + (b - a) * doubt) for a, b in zip(_SURE, _DOUBTFUL, strict=True))
    return QColor(red, green, blue, round(255 * opacity))


def _draw_responses(
    painter: QPainter, strength: Floats, matrix: Floats, to_view: QTransform
) -> None:
    pixels = np.empty((*strength.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = _SURE, strength * 255
    height, width = strength.shape
    painter.save()
    painter.setTransform(QTransform(*matrix.T.ravel().tolist()) * to_view, combine=True)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    painter.drawImage(QPointF(-0.5, -0.5), image)
    painter.restore()


class LiveOverlay(QObject):
    """Fits one camera's frames on a thread, unless that would slow detection."""

    fitted = Signal()
    """`shown_for` has a new frame."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._every_s = app, _IDLE_S
        self._camera: int | None = None
        self._latest: tuple[int, Shown] | None = None
        self._resting_until = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="overlay", daemon=True)
        self._thread.start()

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._resting_until

    def follow(self, health: Health, id: int | None, every_s: float) -> None:
        """Look for a new frame of this camera so often. With None, fit nothing."""
        self._camera, self._every_s = id, every_s if id else _IDLE_S
        if self._app.settings.overlay != "off" and any(c.load > OVERLOADED for c in health.cameras):
            self._resting_until = time.monotonic() + _REST_S

    def shown_for(self, id: int) -> Shown | None:
        """Return the newest fitted frame of this camera, if it is fresh."""
        latest, (frame, _) = self._latest, self._app.monitor.picture(id)
        if latest and frame and latest[0] == id:
            return latest[1] if frame.time_s - latest[1].frame.time_s < _FRESH_S else None
        return None

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(5)

    def _run(self) -> None:
        fitter, began = OverlayFitter(), 0.0
        try:
            while not self._stopping.wait(max(0, began + self._every_s - time.monotonic())):
                began = time.monotonic()
                self._fit_newest(fitter)
        except Exception as error:
            self._latest = None
            self._app.noticed.emit(explain(error))

    def _fit_newest(self, fitter: OverlayFitter) -> None:
        id, latest = self._camera, self._latest
        frame, tracked = self._app.monitor.picture(id) if id else (None, None)
        if not (id and frame):
            self._latest = None
        elif not latest or latest[1].frame is not frame:
            if not latest or latest[0] != id:
                fitter.reset()
            hint = tracked.face.points if tracked and not self.is_resting else None
            self._latest = (id, fitter.show(frame, hint, self._app.settings.overlay))
            self.fitted.emit()
