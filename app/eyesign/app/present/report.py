"""The printable handover report."""

import html
import time
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import QFont, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from eyesign.app.present import charts, strings, summary
from eyesign.app.present.colours import DAY
from eyesign.app.qt import tr
from eyesign.core.exports.rows import xml_safe
from eyesign.core.journal.events import COMPUTER
from eyesign.core.journal.query import Extract, of_person
from eyesign.core.review.history import History, history_of
from eyesign.core.system import dates

_DPI, _FOOTER = 96, 30
_CHART_WIDTH, _SHARPNESS = 670, 3
_MOST_ROWS = 1000
_LISTED_GAP_S = 10
_STYLE = f"""
    h1 {{ color: {DAY.accent}; font-weight: 500; }}
    h3 {{ margin-top: 16px; margin-bottom: 4px; }}
    th {{ text-align: left; background: {DAY.page}; }}
    td {{ border-bottom: 1px solid {DAY.line}; }}
    .faint {{ color: {DAY.faint}; }}
"""


def write_report(extract: Extract, path: Path) -> None:
    document = QTextDocument()
    font = QFont()
    font.setPixelSize(12)
    document.setDefaultFont(font)
    document.setDefaultStyleSheet(_STYLE)
    names = {r.person for r, _ in extract.recordings} | {note.person for note in extract.notes}
    people = sorted(names or {extract.selection.person}, key=strings.person)
    parts = [_section(document, of_person(extract, name), name, n) for n, name in enumerate(people)]
    document.setHtml("".join(parts))
    path.write_bytes(_printed(document))


def _section(document: QTextDocument, extract: Extract, name: str | None, index: int) -> str:
    history = history_of(extract)
    period = f"{history.days[0]} – {history.days[-1]} · {dates.zone_at(time.time())}"
    title = tr("Strong eye closures: {name}").format(name=strings.person(name))
    figures = "".join(
        f"<td width='25%'>{_text(caption)}<br><span style='font-size:22px'>{_text(figure)}</span>"
        f"<br><span class='faint'>{_text(basis)}</span></td>"
        for caption, figure, basis in summary.headlines(history)
    )
    heat_height = min(50 + 22 * len(history.days), 420)
    parts = [
        f"<h1 style='page-break-before:{'always' if index else 'auto'}'>{_text(title)}</h1>",
        f"<p>{_text(period)}</p><p class='faint'>{_text(strings.limits())}</p>",
        f"<table width='100%' cellpadding='4'><tr>{figures}</tr></table>",
        _chart(document, tr("By day and hour"), charts.heat_map, history, heat_height, index),
        _chart(document, tr("Episodes per observed hour"), charts.daily_rates, history, 130, index),
        _chart(document, tr("Length in seconds"), charts.durations, history, 100, index),
        _table(tr("Episodes per observed hour around care"), summary.care_table(history)),
    ]
    return "".join(parts + [_table(caption, rows) for caption, rows in _listings(extract).items()])


def _listings(extract: Extract) -> dict[str, list[list[str]]]:

    episodes = [
        [tr("Time"), tr("Length"), tr("Verdict"), tr("Acknowledged"), tr("Recording"), tr("Note")]
    ]
    gaps = [[tr("Time"), tr("Length"), tr("Reason")]]
    blind_s: Counter[str] = Counter()
    for moment, recording, event in extract.in_order():
        length_s = event.end_s - event.start_s
        when = [_when(moment), strings.duration(length_s)]
        if event.reason:
            blind_s[strings.reason(event.reason)] += round(length_s * 1000)
            gaps += [[*when, strings.reason(event.reason)]] if length_s >= _LISTED_GAP_S else []
        else:
            seen = strings.time_of_day(event.acknowledged) if event.acknowledged else "–"
            if event.acknowledged_by not in (None, COMPUTER):
                seen += f" · {event.acknowledged_by}"
            episodes.append(
                [*when, strings.verdict(event.verdict), seen, recording.name, event.note]
            )
    methods = Counter((recording.model, recording.settings) for recording, _ in extract.recordings)
    return {
        tr("Episodes"): episodes,
        tr("Unobserved time"): [[tr("Reason"), tr("Length")]]
        + [[reason, strings.duration(ms / 1000)] for reason, ms in blind_s.most_common()],
        tr("Unobserved stretches of 10 s or more"): gaps,
        tr("Care notes"): [[tr("Time"), tr("Care"), tr("Note")]]
        + [[_when(note.moment), strings.care(note.care), note.text] for note in extract.notes],
        tr("Sound pauses"): [[tr("Time"), tr("Length")]]
        + [[_when(start), strings.duration(end - start)] for start, end in extract.sound_pauses],
        tr("How this was produced"): [[tr("Recordings"), tr("Model"), tr("Settings")]]
        + [[str(count), *config] for config, count in methods.items()],
    }


def _when(moment: float) -> str:
    return f"{dates.local(moment):%Y-%m-%d\N{NO-BREAK SPACE}%H:%M:%S}"


def _text(text: str) -> str:
    return html.escape(xml_safe(text)).replace("\n", "<br>")


def _table(caption: str, rows: list[list[str]]) -> str:
    if len(rows) == 1:
        return f"<h3>{_text(caption)}</h3><p class='faint'>{_text(tr('None.'))}</p>"
    header = "".join(f"<th align='left'>{_text(cell)}</th>" for cell in rows[0])
    body = "".join(
        "<tr>" + "".join(f"<td>{_text(cell)}</td>" for cell in row) + "</tr>"
        for row in rows[1 : _MOST_ROWS + 1]
    )
    more = tr("{count} more rows are in the CSV and XLSX exports.").format(
        count=len(rows) - 1 - _MOST_ROWS
    )
    return (
        f"<h3>{_text(caption)}</h3>"
        "<table width='100%' cellpadding='3' style='border-collapse:collapse'>"
        f"<thead><tr>{header}</tr></thead>{body}</table>"
    ) + (f"<p>{_text(more)}</p>" if len(rows) - 1 > _MOST_ROWS else "")


def _chart(
    document: QTextDocument, title: str, draw: charts.Chart, history: History, height: int, n: int
) -> str:
    image = QImage(_CHART_WIDTH * _SHARPNESS, height * _SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        painter.setFont(document.defaultFont())
        draw(painter, QRectF(0, 0, _CHART_WIDTH, height), history, DAY)
    name = f"chart:{draw.__name__}{n}"
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
    return f"<h3>{_text(title)}</h3><img src='{name}' width='{_CHART_WIDTH}' height='{height}'>"


def _printed(document: QTextDocument) -> bytes:
    """In memory, because Qt would not say if writing to a full disk failed."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(tr("eyesign handover report"))
    writer.setResolution(_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(15, 15, 15, 10), QPageLayout.Unit.Millimeter)
    width, height = writer.width(), writer.height() - _FOOTER
    document.documentLayout().setPaintDevice(writer)
    printed = strings.date_and_time(time.time())
    document.setPageSize(QSizeF(width, height))
    with QPainter(writer) as painter:
        painter.setFont(document.defaultFont())
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * height)
            document.drawContents(painter, QRectF(0, page * height, width, height))
            painter.restore()
            footer = f"eyesign · {printed} · {page + 1} / {document.pageCount()}"
            painter.drawText(
                QRectF(0, height, width, _FOOTER), Qt.AlignmentFlag.AlignCenter, footer
            )
    return bytes(buffer.data().data())
