"""The history's charts, drawn the same way on screen and in the PDF report."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from eyesign.app.present import strings
from eyesign.app.present.colours import Colours
from eyesign.app.qt import tr
from eyesign.core.review.history import History

Chart = Callable[[QPainter, QRectF, History, Colours], None]

_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_LINE = 18
_DURATION_EDGES_S = (0, 0.5, 1, 2, 5, 15, math.inf)


def heat_map(painter: QPainter, box: QRectF, history: History, colours: Colours) -> None:
    """Episodes per observed hour, by day and hour. An hour that nobody saw is left blank."""
    days = len(history.days)
    grid = box.adjusted(86, _LINE, 0, -_LINE - 8)
    width, height = grid.width() / 24, min(grid.height() / days, 30)
    episodes = history.confirmed + history.unreviewed
    # A minute with one episode in it should not read as sixty an hour.
    rates = episodes / np.maximum(history.observed_s / 3600, 0.25)
    top, gap = max(float(rates.max()), 1), min(1.5, height / 12)
    painter.setPen(QColor(colours.faint))
    for hour in range(0, 24, 3):
        painter.drawText(
            QRectF(grid.x() + hour * width, box.y(), 60, _LINE), _LEFT, f"{hour:02}:00"
        )
    for index, day in enumerate(history.days):
        y = grid.y() + index * height
        painter.setPen(QColor(colours.faint))
        if index % math.ceil(_LINE / height) == 0:
            painter.drawText(QRectF(box.x(), y, 80, max(height, _LINE)), _RIGHT, strings.day(day))
        painter.fillRect(QRectF(grid.x(), y, grid.width(), height - gap), QColor(colours.page))
        shown = (history.observed_s[index] >= 1) | (episodes[index] > 0)
        for hour in np.flatnonzero(shown).tolist():
            cell = QRectF(grid.x() + hour * width, y, width - gap, height - gap)
            painter.fillRect(cell, _heat(rates[index, hour] / top, colours))
            if episodes[index, hour] and height >= 15:
                painter.setPen(QColor(colours.on_amber))
                painter.drawText(cell, _CENTRE, f"{episodes[index, hour]:.0f}")
    keys = {
        tr("Not observed"): QColor(colours.page),
        tr("Observed, no episode"): _heat(0, colours),
        tr("Few"): _heat(0.1, colours),
        tr("{rate} an hour").format(rate=strings.rate(top)): _heat(1, colours),
    }
    _legend(painter, grid.x(), grid.y() + days * height + 8, keys, colours)


def daily_rates(painter: QPainter, box: QRectF, history: History, colours: Colours) -> None:
    counts = [history.count(index) for index in range(len(history.days))]
    stacks = [(each.per_hour(each.confirmed), each.per_hour(each.unreviewed)) for each in counts]
    labels = [f"{day.day}" if len(counts) <= 31 else strings.day(day) for day in history.days]
    _bars(painter, box.adjusted(0, 0, 0, -_LINE - 4), labels, stacks, colours)
    keys = {
        tr("Confirmed"): QColor(colours.accent),
        tr("Unreviewed or unsure"): QColor(colours.amber),
    }
    _legend(painter, box.x(), box.bottom() - _LINE, keys, colours)


def durations(painter: QPainter, box: QRectF, history: History, colours: Colours) -> None:
    counts = np.histogram(history.durations_s, _DURATION_EDGES_S)[0].tolist()
    labels = [f"{a:g}–{b:g}" if b < math.inf else f"{a:g}+" for a, b in pairwise(_DURATION_EDGES_S)]
    _bars(painter, box, labels, [(count, 0) for count in counts], colours)


def _bars(
    painter: QPainter,
    box: QRectF,
    labels: list[str],
    stacks: list[tuple[float | None, float | None]],
    colours: Colours,
) -> None:
    """A stack of None was not observed, and gets a dash where another would get a 0."""
    totals = [(low or 0) + (high or 0) for low, high in stacks]
    width, floor = box.width() / len(stacks), box.bottom() - _LINE
    scale = (box.height() - 2 * _LINE) / (max(totals) or 1)
    widest = max(painter.fontMetrics().horizontalAdvance(label) for label in labels) + 8
    painter.fillRect(QRectF(box.x(), floor, box.width(), 1), QColor(colours.line))
    painter.setPen(QColor(colours.faint))
    for index, ((low, _), total) in enumerate(zip(stacks, totals, strict=True)):
        x, thick = box.x() + (index + 0.5) * width, min(width * 0.7, 44)
        for height, colour in ((total, colours.amber), (low or 0, colours.accent)):
            bar = QRectF(x - thick / 2, floor - height * scale, thick, height * scale)
            painter.fillRect(bar, QColor(colour))
        if width >= 26 or index == totals.index(max(totals)):
            figure = "–" if low is None else f"{round(total, 1):g}"
            painter.drawText(
                QRectF(x - 30, floor - total * scale - _LINE, 60, _LINE), _CENTRE, figure
            )
        if index % math.ceil(widest / width) == 0:
            left = max(box.x(), x - widest / 2)
            painter.drawText(QRectF(left, floor, widest, _LINE), _CENTRE, labels[index])


def _heat(share: float, colours: Colours) -> QColor:
    if not share:
        calm = QColor(colours.accent)
        calm.setAlpha(80)
        return calm
    return QColor(colours.amber).lighter(round(135 - 55 * share))


def _legend(
    painter: QPainter, x: float, y: float, keys: dict[str, QColor], colours: Colours
) -> None:
    painter.setPen(QColor(colours.faint))
    for text, colour in keys.items():
        painter.fillRect(QRectF(x, y + 3, 12, 12), colour)
        width = painter.fontMetrics().horizontalAdvance(text) + 4
        painter.drawText(QRectF(x + 17, y, width, _LINE), _LEFT, text)
        x += width + 30
