"""The strip of one night, drawn the same way on screen and on paper.

Shapes and hatching carry the meaning, so it survives a black-and-white printer.
"""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from eyesign.app.present import night_words, strings
from eyesign.app.present.charts import CENTRE, LEFT, LINE, Key, legend
from eyesign.app.present.colours import Colours
from eyesign.app.qt import tr
from eyesign.core.records import Episode, Gap, Note, Verdict
from eyesign.core.stats.night import Night
from eyesign.core.system import dates
from eyesign.core.system.intervals import Shift

HEIGHT = 120
"""In the painter's units, for a font about 12 high. Any width from 500 will do."""
Item = Episode | Note | Gap

_MARGIN, _REACH = 20, 8
_HEADS, _BAND, _BAND_HEIGHT, _NOTES = 28, 42, 34, 80


def hour_marks(shift: Shift) -> list[float]:
    """Return each whole hour on the wall clock. In some zones that is not one of Unix time."""
    quarters = range(math.ceil(shift.start / 900) * 900, math.floor(shift.end) + 1, 900)
    return [moment for moment in quarters if dates.local(moment).minute == 0]


def x_of(box: QRectF, shift: Shift, moment: float) -> float:
    share = (moment - shift.start) / max(shift.end - shift.start, 1)
    return box.x() + _MARGIN + share * (box.width() - 2 * _MARGIN)


def item_at(box: QRectF, night: Night, point: QPointF) -> Item | None:
    """Return what is under a point. Episodes are on and above the band, notes below it."""

    def away(moment: float) -> float:
        return abs(x_of(box, night.shift, moment) - point.x())

    if point.y() - box.y() > _BAND + _BAND_HEIGHT:
        note = min(night.notes_within, key=lambda each: away(each.moment), default=None)
        return note if note and away(note.moment) <= 2 * _REACH else None
    episode = min(night.episodes, key=lambda each: away(each.start), default=None)
    if episode and away(episode.start) <= _REACH:
        return episode
    under = [
        gap
        for gap in night.gaps
        if x_of(box, night.shift, gap.start) - 2 <= point.x() <= x_of(box, night.shift, gap.end) + 2
    ]
    return max(under, key=lambda gap: gap.end - gap.start, default=None)


def draw(
    painter: QPainter, box: QRectF, night: Night, colours: Colours, selected: Item | None = None
) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _band(painter, box, night, colours)
    _hours(painter, box, night.shift, colours)
    # The selected one goes last, so that a cluster does not hide it.
    for episode in sorted(night.episodes, key=lambda each: each is selected):
        head = QPointF(x_of(box, night.shift, episode.start), box.y() + _HEADS)
        if episode.verdict is not Verdict.FALSE:
            painter.setPen(QPen(QColor(colours.text), 1.2))
            painter.drawLine(head, QPointF(head.x(), box.y() + _BAND + _BAND_HEIGHT))
        _head(painter, head, episode.verdict, colours, bool(episode.sign))
    _notes(painter, box, night, colours)
    if selected and (not isinstance(selected, Note) or selected in night.notes_within):
        _outline(painter, box, night.shift, selected, colours)
    _legend(painter, box, night, colours)
    painter.restore()


def _band(painter: QPainter, box: QRectF, night: Night, colours: Colours) -> None:
    shift = night.shift
    left, now, right = (x_of(box, shift, each) for each in (shift.start, night.until, shift.end))
    band = QRectF(left, box.y() + _BAND, now - left, _BAND_HEIGHT)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if night.is_running:
        painter.setPen(QPen(QColor(colours.faint), 1, Qt.PenStyle.DotLine))
        painter.drawRect(QRectF(now, band.y(), right - now, _BAND_HEIGHT))
    if night.so_far_s <= 0:
        return
    # Most gaps are narrower than a pixel. Each column is hatched as high as its share of them.
    columns = math.ceil(band.width() / 2)
    moments, xs = np.linspace((shift.start, left), (night.until, now), columns + 1).T
    seen = night.observed.between(moments[:-1], moments[1:]) / np.diff(moments)
    tops = np.repeat(band.y() + seen * _BAND_HEIGHT, 2)
    skyline = map(QPointF, np.repeat(xs, 2)[1:-1].tolist(), tops.tolist())
    _observed(painter, band, QPolygonF([band.bottomLeft(), *skyline, band.bottomRight()]), colours)


def _observed(painter: QPainter, box: QRectF, unobserved: QPolygonF, colours: Colours) -> None:
    hatched = QPainterPath()
    hatched.addPolygon(unobserved)
    painter.fillRect(box, QColor(colours.accent_wash))
    painter.save()
    painter.setClipPath(hatched, Qt.ClipOperation.IntersectClip)
    painter.fillRect(box, QColor(colours.blind_wash))
    painter.setPen(QPen(QColor(colours.blind), 1.2))
    # Qt's own hatching is in the device's pixels, which a printer would turn to grey.
    for x in np.arange(box.x() - box.height(), box.right(), 5).tolist():
        painter.drawLine(QLineF(x, box.bottom(), x + box.height(), box.y()))
    painter.restore()
    painter.setPen(QPen(QColor(colours.faint), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def _hours(painter: QPainter, box: QRectF, shift: Shift, colours: Colours) -> None:
    marks = hour_marks(shift)
    room = painter.fontMetrics().horizontalAdvance("00:00") + 10
    painter.setPen(QColor(colours.faint))
    for moment in marks[:: math.ceil(room * len(marks) / box.width()) or 1]:
        x = x_of(box, shift, moment)
        place = QRectF(x - room / 2, box.y(), room, LINE)
        painter.drawText(place, CENTRE, night_words.minute(moment))
        painter.drawLine(QLineF(x, box.y() + _BAND - 4, x, box.y() + _BAND))


def _head(
    painter: QPainter, at: QPointF, verdict: Verdict | None, colours: Colours, taught: bool = False
) -> None:
    painter.setPen(QPen(QColor(colours.faint if verdict is Verdict.FALSE else colours.text), 1.2))
    if verdict is Verdict.FALSE:
        for corner in (QPointF(3, 3), QPointF(3, -3)):
            painter.drawLine(at - corner, at + corner)
    else:
        painter.setBrush(QColor(colours.text if verdict is Verdict.REAL else colours.amber))
        corner = QPointF(4.5, 4.5)
        (painter.drawRect if taught else painter.drawEllipse)(QRectF(at - corner, at + corner))


def _triangle(painter: QPainter, tip: QPointF, colours: Colours) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.accent))
    painter.drawPolygon(QPolygonF([tip, tip + QPointF(5, 9), tip + QPointF(-5, 9)]))


def _notes(painter: QPainter, box: QRectF, night: Night, colours: Colours) -> None:
    xs = [x_of(box, night.shift, note.moment) for note in night.notes_within]
    for note, x, next_x in zip(night.notes_within, xs, [*xs[1:], box.right() + 8], strict=False):
        _triangle(painter, QPointF(x, box.y() + _NOTES), colours)
        place = QRectF(x + 7, box.y() + _NOTES - 3, next_x - x - 15, LINE)
        if place.width() > LINE:
            painter.setPen(QColor(colours.text))
            right = Qt.TextElideMode.ElideRight
            text = painter.fontMetrics().elidedText(
                strings.care(note.care), right, int(place.width())
            )
            painter.drawText(place, LEFT, text)


def _outline(painter: QPainter, box: QRectF, shift: Shift, item: Item, colours: Colours) -> None:
    if isinstance(item, Note):
        start, end, top, bottom = item.moment, item.moment, _NOTES - 2, _NOTES + 13
    else:
        top = _HEADS - 9 if isinstance(item, Episode) else _BAND - 3
        start, end, bottom = item.start, item.end, _BAND + _BAND_HEIGHT + 3
    reach = 1 if isinstance(item, Gap) else _REACH
    left, right = x_of(box, shift, start) - reach, x_of(box, shift, end) + reach
    painter.setPen(QPen(QColor(colours.accent), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(left, box.y() + top, right - left, bottom - top), 4, 4)


def _legend(painter: QPainter, box: QRectF, night: Night, colours: Colours) -> None:
    def head(verdict: Verdict | None, taught: bool = False) -> Key:
        return lambda place: _head(painter, place.center(), verdict, colours, taught)

    keys: dict[str, Key] = {
        tr("Observed"): lambda place: _observed(painter, place, QPolygonF(), colours),
        tr("Not observed"): lambda place: _observed(painter, place, QPolygonF(place), colours),
        tr("Confirmed"): head(Verdict.REAL),
        tr("Unreviewed or unsure"): head(None),
    }
    if any(episode.verdict is Verdict.FALSE for episode in night.episodes):
        keys[tr("False")] = head(Verdict.FALSE)
    if any(episode.sign for episode in night.episodes):
        keys[tr("Taught sign")] = head(None, taught=True)
    keys[tr("Care")] = lambda place: _triangle(painter, place.center() - QPointF(0, 5), colours)
    legend(painter, box.x() + _MARGIN, box.y() + HEIGHT - LINE, keys, colours)
