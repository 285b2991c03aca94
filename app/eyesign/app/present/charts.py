"""The charts of the history and the comparison, drawn the same way on screen and in reports."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, qGray

from eyesign.app.present import strings
from eyesign.app.present.colours import Colours
from eyesign.app.qt import tr
from eyesign.core.journal.changes import Change
from eyesign.core.review.comparison import Comparison
from eyesign.core.review.counting import Count, Times
from eyesign.core.review.history import History

Shown = TypeVar("Shown")
Chart = Callable[[QPainter, QRectF, Shown, Colours], None]

_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_LINE = 18
_DURATION_EDGES_S = (0, 0.5, 1, 2, 5, 15, math.inf)
_STEADY_S = 15 * 60
_WEEK = 7


class _Bar(NamedTuple):
    label: str
    sure: float
    total: float
    figure: str


def heat_map(painter: QPainter, box: QRectF, history: History, colours: Colours) -> None:
    """Episodes per observed hour, by day and hour. An hour that nobody saw is left blank."""
    days = len(history.days)
    grid = box.adjusted(86, _LINE, 0, -_LINE - 8)
    width, height = grid.width() / 24, min(grid.height() / days, 30)
    episodes, observed_s = history.confirmed + history.unreviewed, history.observed_s
    rates = np.divide(episodes * 3600, observed_s, out=0 * episodes, where=observed_s >= 1)
    top, gap = _top(rates, observed_s), min(1.5, height / 12)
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
        shown = (observed_s[index] >= 1) | (episodes[index] > 0)
        for hour in np.flatnonzero(shown).tolist():
            cell = QRectF(grid.x() + hour * width, y, width - gap, height - gap)
            count = episodes[index, hour]
            shade = heat(min(rates[index, hour] / top or 1, 1) if count else 0, colours)
            painter.fillRect(cell, shade)
            if count and height >= 15:
                painter.setPen(QColor("black" if qGray(shade.rgb()) > 115 else "white"))
                painter.drawText(cell, _CENTRE, f"{count:.0f}")
    keys = {
        tr("Not observed"): QColor(colours.page),
        tr("Observed, no episode"): heat(0, colours),
    }
    if rates.any():
        most = tr("{rate} an hour or more") if rates.max() > top else tr("{rate} an hour")
        keys |= {
            tr("Few"): heat(0.05, colours),
            most.format(rate=strings.rate(top)): heat(1, colours),
        }
    _legend(painter, box.x(), grid.y() + days * height + 8, keys, colours)


def heat(share: float, colours: Colours) -> QColor:
    """The more there were, the more it stands out from the page: in the dark, and in grey too."""
    if not share:
        return _mix(colours.card, colours.accent, 0.24)
    if QColor(colours.card).lightness() < 128:
        return _mix(colours.card, colours.amber, 0.42 + 0.58 * share)
    return _mix(colours.amber, colours.on_amber, 0.08 + 0.72 * share)


def daily_rates(
    painter: QPainter,
    box: QRectF,
    history: History,
    colours: Colours,
    changes: Sequence[Change] = (),
) -> None:
    """`changes` are marked with their numbers, from 1."""
    counts = [history.count(index) for index in range(len(history.days))]
    plot = box.adjusted(0, _LINE if changes else 0, 0, -_LINE - 4)
    scale = _rate_bars(painter, plot, history.days, counts, colours)
    width, floor = plot.width() / len(counts), plot.bottom() - _LINE
    keys: dict[str, QColor | QPen] = {**_rate_keys(colours)}
    if len(counts) >= 2 * _WEEK:
        pen = keys[tr("Over 7 days")] = QPen(QColor(colours.text), 1.5)
        line, drawing = QPainterPath(), False
        for index in range(len(counts)):
            week = history.count(slice(max(0, index - _WEEK // 2), index + _WEEK // 2 + 1))
            rate = week.per_hour(week.episodes) if counts[index].observed_s >= 1 else None
            if rate is not None:
                y = max(floor - rate * scale, plot.y() + _LINE)
                (line.lineTo if drawing else line.moveTo)(plot.x() + (index + 0.5) * width, y)
            drawing = rate is not None
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(line, pen)
    numbers = defaultdict(list)
    for number, change in enumerate(changes, 1):
        numbers[(change.day - history.days[0]).days].append(str(number))
    for index, texts in numbers.items():
        x = plot.x() + index * width
        _divider(painter, x, box.y(), floor, colours)
        painter.drawText(QRectF(x + 3, box.y(), 80, _LINE), _LEFT, ", ".join(texts))
    _legend(painter, box.x(), box.bottom() - _LINE, keys, colours)


def two_periods(painter: QPainter, box: QRectF, comparison: Comparison, colours: Colours) -> None:
    """Each night's rate, over its period's rate and interval."""
    sides = (comparison.before, comparison.after)
    days = [shift.day for side in sides for shift, _ in side.nights]
    counts = [count for side in sides for _, count in side.nights]
    plot = box.adjusted(0, 0, 0, -_LINE - 4)
    floor, cut = plot.bottom() - _LINE, plot.width() * len(sides[0].nights) / len(counts)
    spans = ((plot.x(), cut), (plot.x() + cut, plot.width() - cut))
    known = [(side.rate, *span) for side, span in zip(sides, spans, strict=True) if side.rate]
    least = max((rate.high for rate, _, _ in known), default=0)
    scale, pen = _rate_scale(plot, counts, least), QPen(QColor(colours.text), 1.5)
    for rate, x, width in known:
        band = QRectF(x, floor - rate.high * scale, width, (rate.high - rate.low) * scale)
        painter.fillRect(band, QColor(colours.line))
        painter.setPen(pen)
        y = floor - rate.value * scale
        painter.drawLine(QLineF(x, y, x + width, y))
    _rate_bars(painter, plot, days, counts, colours, least)
    _divider(painter, plot.x() + cut, plot.y(), floor, colours)
    keys: dict[str, QColor | QPen] = {**_rate_keys(colours)}
    if known:
        keys |= {tr("Whole period"): pen, tr("Likely range"): QColor(colours.line)}
    _legend(painter, box.x(), box.bottom() - _LINE, keys, colours)


def durations(painter: QPainter, box: QRectF, history: History, colours: Colours) -> None:
    counts = np.histogram(history.durations_s, _DURATION_EDGES_S)[0].tolist()
    labels = [f"{a:g}–{b:g}" if b < math.inf else f"{a:g}+" for a, b in pairwise(_DURATION_EDGES_S)]
    bars = [_Bar(text, count, count, str(count)) for text, count in zip(labels, counts, strict=True)]
    _bars(painter, box, bars, (box.height() - 2 * _LINE) / (max(counts) or 1), colours)


def _top(rates: Times, observed_s: Times) -> float:
    """The rate that fills a chart. One squeeze in a short video must not flatten whole nights."""
    return float(rates[observed_s >= _STEADY_S].max(initial=0) or rates.max() or 1)


def _rate_scale(box: QRectF, counts: list[Count], least: float) -> float:
    rates = np.array([count.per_hour(count.episodes) or 0 for count in counts], float)
    top = _top(rates, np.array([count.observed_s for count in counts]))
    return (box.height() - 2 * _LINE) / max(top, least)


def _rate_keys(colours: Colours) -> dict[str, QColor]:
    return {
        tr("Confirmed"): QColor(colours.accent),
        tr("Unreviewed or unsure"): QColor(colours.amber),
    }


def _rate_bars(
    painter: QPainter,
    box: QRectF,
    days: list[date],
    counts: list[Count],
    colours: Colours,
    least: float = 0,
) -> float:
    """Returns the height of one episode an hour. A day that nobody saw gets a dash, not a 0."""
    one_month = len(days) <= 31 and (days[-1] - days[0]).days <= 31
    bars = [
        _Bar(
            f"{day.day}" if one_month else strings.day(day),
            count.per_hour(count.confirmed) or 0,
            count.per_hour(count.episodes) or 0,
            strings.rate(count.per_hour(count.episodes)),
        )
        for day, count in zip(days, counts, strict=True)
    ]
    scale = _rate_scale(box, counts, least)
    _bars(painter, box, bars, scale, colours)
    return scale


def _bars(painter: QPainter, box: QRectF, bars: list[_Bar], scale: float, colours: Colours) -> None:
    """A bar that is too tall is broken off, under its true figure."""
    width, floor, room = box.width() / len(bars), box.bottom() - _LINE, box.height() - 2 * _LINE
    measure = painter.fontMetrics().horizontalAdvance
    widest = max(measure(bar.label) for bar in bars) + 8
    roomy = all(measure(bar.figure) < width for bar in bars)
    whole = [bar for bar in bars if bar.total * scale <= room + 0.5]
    tallest = max(whole, key=lambda bar: bar.total, default=None)
    painter.fillRect(QRectF(box.x(), floor, box.width(), 1), QColor(colours.line))
    painter.setPen(QColor(colours.faint))
    for index, bar in enumerate(bars):
        x, thick = box.x() + (index + 0.5) * width, min(width * 0.7, 44)
        height, broken = min(bar.total * scale, room), bar.total * scale > room + 0.5
        sure = height * bar.sure / (bar.total or 1)
        for part, colour in ((height, colours.amber), (sure, colours.accent)):
            painter.fillRect(QRectF(x - thick / 2, floor - part, thick, part), QColor(colour))
        if broken:
            painter.fillRect(QRectF(x - thick / 2, floor - room + 6, thick, 3), QColor(colours.card))
        # Even a narrow chart must tell a calm day from one that nobody saw.
        if roomy or broken or bar is tallest or (not bar.total and width >= 8):
            figure = bar.figure if roomy or bar.total else bar.figure[0]
            half = measure(figure) / 2 + 1
            middle = min(max(x, box.x() + half), box.right() - half)
            place = QRectF(middle - half, floor - height - _LINE, 2 * half, _LINE)
            painter.drawText(place, _CENTRE, figure)
        left = max(box.x(), x - widest / 2)
        if index % math.ceil(widest / width) == 0 and left + widest <= box.right() + 4:
            painter.drawText(QRectF(left, floor, widest, _LINE), _CENTRE, bar.label)


def _divider(painter: QPainter, x: float, top: float, bottom: float, colours: Colours) -> None:
    painter.setPen(QPen(QColor(colours.text), 1, Qt.PenStyle.DashLine))
    painter.drawLine(QLineF(x, top, x, bottom))


def _mix(one: str, other: str, share: float) -> QColor:
    ends = np.array([[c.red(), c.green(), c.blue()] for c in map(QColor, (one, other))])
    return QColor(*np.rint([1 - share, share] @ ends).astype(int).tolist())


def _legend(
    painter: QPainter, x: float, y: float, keys: Mapping[str, QColor | QPen], colours: Colours
) -> None:
    for text, key in keys.items():
        if isinstance(key, QPen):
            painter.setPen(key)
            painter.drawLine(QLineF(x, y + 9, x + 12, y + 9))
        else:
            painter.fillRect(QRectF(x, y + 3, 12, 12), key)
        painter.setPen(QColor(colours.faint))
        width = painter.fontMetrics().horizontalAdvance(text) + 4
        painter.drawText(QRectF(x + 17, y, width, _LINE), _LEFT, text)
        x += width + 26
