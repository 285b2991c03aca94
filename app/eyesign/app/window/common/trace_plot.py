"""Plots eye closure, gate, score and threshold, with episodes and unobserved time shaded."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from eyesign.app.present import charts
from eyesign.app.present.colours import Colours
from eyesign.app.qt import tr
from eyesign.core.system.intervals import Interval
from eyesign.core.types import Trace

_GATE_AT = -0.07


class Plotted(NamedTuple):
    trace: Trace
    episodes: list[Interval]
    threshold: float
    zero_s: float
    """The time that the axis calls 0."""
    shown_s: Interval
    """The range of the axis."""


def trace_plot(painter: QPainter, box: QRectF, plotted: Plotted, c: Colours) -> None:
    """Draw the steps, under as much of the legend as fits."""
    trace, episodes, threshold, zero_s, (from_s, to_s) = plotted
    area, shade = box.adjusted(0, charts.LINE + 4, 0, -charts.LINE - 4), QColor(c.amber)
    shade.setAlpha(110)
    scale = area.width() / (to_s - from_s)

    def x(time_s: float) -> float:
        return area.left() + (time_s - zero_s - from_s) * scale

    times = trace["time_s"]
    edges = np.flatnonzero(np.diff(np.isnan(trace["score"]), prepend=False, append=False))
    gaps = np.append(times, times[-1:])[edges].reshape(-1, 2).tolist()
    shaded = {tr("Episode"): (shade, episodes), tr("Not observed"): (QColor(c.blind_wash), gaps)}
    for colour, intervals in reversed(shaded.values()):
        for start, end in intervals:
            painter.fillRect(QRectF(x(start), area.top(), x(end) - x(start), area.height()), colour)
    steps, gate = x(0) + times.astype(float) * scale, np.where(trace["gate"], _GATE_AT, np.nan)
    dashed = QPen(QColor(c.faint), 1, Qt.PenStyle.DashLine)
    curves = {
        tr("Eyes shut"): (QPen(QColor(c.faint), 1), steps, trace["blink"]),
        tr("Like the sign"): (QPen(QColor(c.accent), 2), steps, trace["score"]),
        tr("Being checked"): (QPen(QColor(c.text), 4), steps, gate),
        tr("Alerts above this"): (
            dashed,
            np.array([area.left(), area.right()]),
            np.full(2, threshold),
        ),
    }
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for pen, xs, values in curves.values():
        painter.setPen(pen)
        painter.drawLines(_lines(xs, area.bottom() - values * area.height()))
    painter.setPen(QColor(c.faint))
    every_s = next((each for each in (1, 2, 5, 10, 30) if each * scale > 80), 120)
    for tick_s in range(every_s * math.floor(from_s / every_s + 1), math.ceil(to_s), every_s):
        place = QRectF(x(zero_s + tick_s) - 30, box.bottom() - charts.LINE, 60, charts.LINE)
        painter.drawText(place, charts.CENTRE, tr("{seconds} s").format(seconds=tick_s))
    keys = [(name, each[0]) for name, each in (curves | shaded).items()]
    charts.legend(painter, box.x(), box.y(), dict(keys[: int(box.width() // 125)]), c)


def _lines(xs: NDArray[np.float64], ys: NDArray[np.float64]) -> list[QLineF]:
    """Join the points, with one line for each level run. Qt draws a wide path far more slowly."""
    level = np.round(2 * ys)
    corners = np.ones(len(ys), bool)
    corners[1:-1] = (level[1:-1] != level[:-2]) | (level[1:-1] != level[2:])
    points = np.column_stack((xs, ys))[corners]
    ends = np.hstack((points[:-1], points[1:]))
    return [QLineF(*each) for each in ends[~np.isnan(ends).any(axis=1)].tolist()]
