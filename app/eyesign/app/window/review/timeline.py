"""A recording at a glance: score, loudness, episodes, labels, unobserved time and care notes."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common.widgets import while_shown
from eyesign.app.window.context import AppContext, Latest
from eyesign.core.analysis.playback import measure_loudness
from eyesign.core.labels.files import LabelledVideo
from eyesign.core.records import Note, Recording, ReviewedEvent, Verdict
from eyesign.core.system.dates import clock
from eyesign.core.system.intervals import Cover, Interval, Times
from eyesign.core.types import Floats, Trace
from eyesign.core.video.sound import LOUDNESS_HZ

_TICKS_S = (0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600)
_TOP, _AXIS, _STRIP, _SOUND = 16, 18, 12, 18
_GRIP, _NOTE_WIDTH = 6, 110
_SHORTEST_S = 2.0


class Timeline(QWidget):
    """Click to seek, scroll to zoom, drag to pan, and drag the selected episode's edges.

    A click on a care note's words opens it.
    """

    sought = Signal(float)
    edges_moved = Signal(float, float)
    note_opened = Signal(object)

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._measuring = app, Latest(app, self)
        self._recording: Recording | None = None
        self._times, self._scores = np.zeros(0), np.zeros(0, np.float32)
        self._threshold, self._length_s = 0.5, 1.0
        self._intervals: dict[Verdict | str | None, list[Interval]] = {}
        self._labels: LabelledVideo | None = None
        self.loudness = np.zeros(0, np.float32)
        """`LOUDNESS_HZ` levels to a second. They are NaN until measured, and are not stored."""
        self._notes: list[tuple[float, Note]] = []
        self.start_s, self.width_s = 0.0, 1.0
        self._playhead_s = 0.0
        self._selected: list[float] | None = None
        self._grip: int | None = None
        self._pressed: tuple[float, float] | None = None
        self.setAccessibleName(tr("Timeline"))
        self.setFixedHeight(112)
        self.setMouseTracking(True)
        while_shown(self, lambda: self._measuring.is_running and self.update(), every_ms=200)
        app.closing.connect(self._measuring.cancel)

    def load(self, recording: Recording | None, trace: Trace) -> None:
        """Show a recording's scores. If it is the same one, a zoomed view stays where it is."""
        fresh = not (recording and self._recording and recording.id == self._recording.id)
        self._recording = recording
        if fresh:
            length_s = recording.duration_s if recording and recording.path else 0
            self.loudness = np.full(int(length_s * LOUDNESS_HZ), np.nan, np.float32)
            self._measure()
        self._times = np.ascontiguousarray(trace["time_s"])
        self._scores = np.nan_to_num(trace["score"].astype(np.float32))
        whole = fresh or self.width_s >= self._length_s
        self._length_s = max(recording.duration_s if recording else 0, 0.1)
        self._threshold = recording.threshold if recording else 0
        self._view(*((0, self._length_s) if whole else (self.start_s, self.width_s)))

    def set_notes(self, notes: list[tuple[float, Note]]) -> None:
        """Show these care notes, which are in order, each with its time in the recording."""
        self._notes = notes
        self.update()

    def set_events(
        self,
        events: list[ReviewedEvent],
        selected: ReviewedEvent | None,
        labels: LabelledVideo | None,
    ) -> None:
        """Show episodes and gaps, and a coder's labels in a row under them."""
        self._intervals = {}
        for event in events:
            key = "gap" if event.reason else event.verdict
            self._intervals.setdefault(key, []).append(event.interval)
        self._selected = list(selected.interval) if selected else None
        self._labels = labels
        self.update()

    def set_playhead(self, time_s: float) -> None:
        was_s, self._playhead_s = self._playhead_s, time_s
        if not self.start_s <= time_s <= self.start_s + self.width_s:
            self._view(time_s - self.width_s / 3, self.width_s)
        elif round(self._x_at(was_s)) != round(self._x_at(time_s)):
            self.update()

    def zoom(self, factor: float, about_s: float | None = None) -> None:
        about_s = self._playhead_s if about_s is None else about_s
        width_s = min(max(self.width_s / factor, _SHORTEST_S), self._length_s)
        self._view(about_s - (about_s - self.start_s) * width_s / self.width_s, width_s)

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()

    def hideEvent(self, event: QHideEvent) -> None:
        self._measuring.cancel()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.4 ** (event.angleDelta().y() / 120), self._time_at(event.position().x()))
        self._view(self.start_s - event.angleDelta().x() / 1200 * self.width_s, self.width_s)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = self._grip_at(event.position().x())
        self._pressed = (event.position().x(), self.start_s)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if self._pressed and self._selected and self._grip is not None:
            self._selected[self._grip] = self._time_at(x)
            self.sought.emit(self._time_at(x))
        elif self._pressed:
            self._view(
                self._pressed[1] + (self._pressed[0] - x) * self.width_s / self.width(),
                self.width_s,
            )
        elif self._note_at(event.position()):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            on_edge = self._grip_at(x) is not None
            self.setCursor(Qt.CursorShape.SplitHCursor if on_edge else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed and abs(event.position().x() - pressed[0]) < 3:
            if note := self._note_at(event.position()):
                self.note_opened.emit(note)
            self.sought.emit(self._time_at(pressed[0]))
        elif self._selected and self._grip is not None:
            self.edges_moved.emit(*sorted(self._selected))

    def paintEvent(self, event: QPaintEvent) -> None:
        c, axis = self._app.colours, self.height() - _AXIS
        heard = not np.isnan(self.loudness[::LOUDNESS_HZ]).all()
        strip = axis - _SOUND * heard - _STRIP * bool(self._labels)
        floor = strip - _STRIP
        edges = np.linspace(self.start_s, self._time_at(self.width()), self.width() + 1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(c.card))
            self._paint_spans(painter, self._intervals.get("gap"), c.blind_wash, _TOP, strip, 1)
            self._paint_scores(painter, edges, floor)
            shades = {
                Verdict.FALSE: c.line,
                Verdict.UNSURE: c.faint,
                Verdict.REAL: c.accent,
                None: c.amber,
            }
            for verdict, colour in shades.items():
                self._paint_spans(painter, self._intervals.get(verdict), colour, floor + 2, strip)
            if labels := self._labels:
                for spans, colour in ((labels.unsure, c.line), (labels.closures, c.text)):
                    self._paint_spans(painter, spans, colour, strip + 3, strip + _STRIP)
            if heard:
                steps = (edges * LOUDNESS_HZ).astype(int).clip(0, len(self.loudness))
                _paint_bars(painter, self.loudness, steps, c.faint, axis - 1, _SOUND - 3)
            self._paint_words(painter, axis)
            if self._selected:
                left, right = (self._x_at(edge) for edge in self._selected)
                painter.setPen(QPen(QColor(c.amber), 2))
                painter.drawRect(QRectF(left, _TOP, right - left, strip - _TOP))
            x = self._x_at(self._playhead_s)
            painter.fillRect(QRectF(x - 1, 0, 2, axis + 3), QColor(c.text))

    def _measure(self) -> None:
        self._measuring.cancel()
        if self._recording and len(self.loudness) and self.isVisible():
            given = (self._recording, self.loudness, lambda: self._playhead_s)
            # It takes at most a third of one core from analysis and watching.
            self._measuring.run_long(
                partial(measure_loudness, *given), lambda _: self.update(), rest=lambda: 2
            )

    def _paint_scores(self, painter: QPainter, edges: Times, floor: int) -> None:
        c, height = self._app.colours, floor - _TOP
        steps = np.searchsorted(self._times, edges)
        _paint_bars(painter, self._scores, steps, c.accent, floor, height)
        painter.setPen(QPen(QColor(c.faint), 1, Qt.PenStyle.DashLine))
        y = round(floor - self._threshold * height)
        painter.drawLine(0, y, self.width(), y)
        painter.fillRect(QRectF(0, floor, self.width(), 1), QColor(c.line))

    def _paint_spans(
        self,
        painter: QPainter,
        spans: list[Interval] | None,
        colour: str,
        top: float,
        bottom: float,
        narrowest: int = 3,
    ) -> None:
        """Paint the spans in view, each at least so many pixels wide. Those that touch are one."""
        least_s, end_s = narrowest * self.width_s / self.width(), self.start_s + self.width_s
        widened = ((start, max(end, start + least_s)) for start, end in spans or [])
        for span in Cover((max(a, self.start_s), min(b, end_s)) for a, b in widened).spans:
            left, right = (round(self._x_at(edge)) for edge in span)
            painter.fillRect(QRectF(left, top, right - left, bottom - top), QColor(colour))

    def _paint_words(self, painter: QPainter, y: float) -> None:
        c = self._app.colours
        painter.setPen(QColor(c.faint))
        tick_s = next(
            (t for t in _TICKS_S if t / self.width_s * self.width() > 75), self.width_s / 5
        )
        first, last = (math.ceil(self._time_at(x) / tick_s) for x in (0, self.width()))
        for time_s in (n * tick_s for n in range(first, last)):
            x = self._x_at(time_s)
            painter.fillRect(QRectF(x, y, 1, 5), QColor(c.faint))
            words = clock(time_s).removesuffix(".0")
            if x + 3 + self.fontMetrics().horizontalAdvance(words) <= self.width():
                painter.drawText(QRectF(x + 3, y + 1, 75, _AXIS), words)
        painter.setPen(QColor(c.blind))
        for x, right, note in self._note_spans():
            painter.fillRect(QRectF(x, 2, 1.5, y - 2), QColor(c.blind))
            room = int(right - x - 4)
            words = self.fontMetrics().elidedText(
                strings.note(note), Qt.TextElideMode.ElideRight, room
            )
            painter.drawText(QRectF(x + 4, 0, room, _TOP), Qt.TextFlag.TextSingleLine, words)

    def _note_spans(self) -> list[tuple[float, float, Note]]:
        """Return from where to where each note's words may reach."""
        xs = [*(self._x_at(time_s) for time_s, _ in self._notes), math.inf]
        return [
            (xs[n], min(xs[n] + _NOTE_WIDTH, xs[n + 1]), note)
            for n, (_, note) in enumerate(self._notes)
            if -_NOTE_WIDTH < xs[n] <= self.width()
        ]

    def _note_at(self, point: QPointF) -> Note | None:
        spans = self._note_spans()[::-1] if point.y() < _TOP else []
        return next((note for x, right, note in spans if x - 3 <= point.x() <= right), None)

    def _view(self, start_s: float, width_s: float) -> None:
        self.width_s = min(width_s, self._length_s)
        self.start_s = min(max(start_s, 0), self._length_s - self.width_s)
        self.update()

    def _grip_at(self, x: float) -> int | None:
        distances = [abs(self._x_at(edge) - x) for edge in self._selected or []]
        return distances.index(min(distances)) if distances and min(distances) <= _GRIP else None

    def _x_at(self, time_s: float) -> float:
        return (time_s - self.start_s) / self.width_s * self.width()

    def _time_at(self, x: float) -> float:
        return min(max(self.start_s + x / self.width() * self.width_s, 0), self._length_s)


def _paint_bars(
    painter: QPainter, values: Floats, steps: NDArray[np.intp], colour: str, floor: int, height: int
) -> None:
    """Paint a bar for each pixel, as high as the highest of its `steps`, so no spike is lost."""
    if len(shown := values[: steps[-1]]):
        # Zoomed in, a pixel between two steps shows the earlier one.
        firsts = np.where(np.diff(steps) > 0, steps[:-1], np.maximum(steps[:-1] - 1, 0))
        peaks = np.fmax.reduceat(shown, firsts) * height
        painter.setPen(QColor(colour))
        columns = np.flatnonzero(peaks >= 0.5).tolist()
        painter.drawLines([QLineF(x, floor, x, floor - peaks[x]) for x in columns])
