"""The reports of many days on paper: the full log, and the one for a doctor's visit."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from typing import TypeVar

from PySide6.QtGui import QImage

from eyesign.app.present import charts, history_words, night_words, paper, strings
from eyesign.app.present.paper import Paper
from eyesign.app.qt import tr
from eyesign.core.records import COMPUTER, Episode, Note, Recording
from eyesign.core.stats.full_log import FullLog
from eyesign.core.stats.history import History
from eyesign.core.stats.visit import EpisodeEyes, Visit
from eyesign.core.system import dates
from eyesign.core.system.intervals import Interval

T = TypeVar("T")
_PICTURE_SIZE = (104, 52)
_ACROSS = 3


def full_log(logs: Iterable[FullLog]) -> bytes:
    """Print each person's charts, then every episode, gap and care note."""
    sheet = Paper(tr("Full log"))
    return sheet.printed(_section(sheet, log) for log in logs)


def _opening(history: History, filmed: Iterable[Recording]) -> str:
    """Say whom and which days a report is about, with the History page's four figures."""
    title = tr("Episodes: {name}") if history.apart else tr("Strong eye closures: {name}")
    return (
        paper.title(title.format(name=night_words.name(history.who)))
        + paper.paragraph(f"{history.days[0]} – {history.days[-1]}")
        + paper.paragraph(strings.limits(), faint=True)
        + paper.figures(history_words.headlines(history))
        + (paper.table(history_words.sign_table(history)) if history.apart else "")
        + paper.paragraph(night_words.doubt(filmed))
    )


def _patterns(sheet: Paper, history: History, new_page: bool = False) -> str:
    """Chart when episodes came, how long they were, and each sign apart."""
    heat_height = min(50 + 22 * len(history.days), 330)
    signs = {
        f"{night_words.fired(sign, in_full=True)} · {tr('Episodes per observed hour')}": alone
        for sign, alone in history.apart.items()
    }
    return (
        sheet.chart(tr("By day and hour"), charts.heat_map, history, heat_height, new_page)
        + sheet.chart(tr("Length in seconds"), charts.durations, history, 90)
        + paper.heading(tr("Episodes per observed hour around care"))
        + paper.table(history_words.care_table(history))
        + "".join(sheet.chart(name, charts.daily_rates, each, 110) for name, each in signs.items())
    )


def _section(sheet: Paper, log: FullLog) -> str:
    history = log.history
    return (
        _opening(history, history.recordings)
        + paper.paragraph(night_words.quietened(log.quietened))
        + sheet.chart(tr("Episodes per observed hour"), charts.daily_rates, history, 130)
        + _patterns(sheet, history)
        + _listings(log)
    )


def _listings(log: FullLog) -> str:
    history = log.history
    methods = Counter((recording.model, recording.settings) for recording in history.recordings)
    when, length = tr("Time"), tr("Length")
    sign = [tr("Sign")] if history.apart else []
    return (
        _listing(
            tr("Episodes"),
            [*sign, when, length, tr("Verdict"), tr("Acknowledged"), tr("Recording"), tr("Note")],
            log.episodes,
            lambda each: [night_words.fired(each.fired) for _ in sign] + _episode(each),
            log.episode_count,
        )
        + _listing(
            tr("Unobserved time"),
            [tr("Reason"), length],
            log.unobserved_ms.most_common(),
            lambda each: [night_words.reason(each[0]), strings.duration(each[1] / 1000)],
        )
        + _listing(
            tr("Unobserved stretches of 10 s or more"),
            [when, length, tr("Reason")],
            log.gaps,
            lambda gap: [*_span((gap.start, gap.end)), night_words.reason(gap.reason)],
            log.gap_count,
        )
        + _listing(
            tr("Care notes"),
            [when, tr("Care"), tr("Note")],
            history.notes,
            lambda note: [_when(note.moment), strings.care(note.care), _said(note)],
        )
        + _listing(tr("Sound pauses"), [when, length], log.sound_pauses, _span)
        + _listing(
            tr("How this was produced"),
            [tr("Recordings"), tr("Model"), tr("Settings")],
            list(methods),
            lambda method: [str(methods[method]), *method],
        )
    )


def _listing(
    caption: str, header: list[str], items: list[T], cells: Callable[[T], list[str]], count: int = 0
) -> str:
    """Return a table under its caption. Only the items that are printed are put into words."""
    return paper.heading(caption) + paper.table(
        chain([header], map(cells, items)), count or len(items)
    )


def _span(span: Interval) -> list[str]:
    return [_when(span[0]), strings.duration(span[1] - span[0])]


def _episode(episode: Episode) -> list[str]:
    seen = "–"
    if first := episode.answered:
        by = "" if first.acknowledged_by in (None, COMPUTER) else f" · {first.acknowledged_by}"
        seen = strings.signed(strings.time_of_day(first.acknowledged or 0) + by, first.on_duty)
    return [
        *_span((episode.start, episode.end)),
        strings.verdict(episode.verdict),
        seen,
        ", ".join(dict.fromkeys(recording.name for recording, _ in episode.rows)),
        "\n".join(episode.remarks),
    ]


def _said(note: Note) -> str:
    return strings.signed(f"{note.text} {note.dose}", note.on_duty).strip()


def _when(moment: float) -> str:
    return dates.date_and_time(moment, seconds=True).replace(" ", "\N{NO-BREAK SPACE}")


def for_visit(visits: Iterable[Visit]) -> bytes:
    """Print the trend, the comparison, and when episodes came."""
    sheet = Paper(tr("Report for a doctor's visit"))
    return sheet.printed(_visit(sheet, visit) for visit in visits)


def _visit(sheet: Paper, visit: Visit) -> str:
    numbered = [f"({n}) {history_words.change(c)}" for n, c in enumerate(visit.changes, 1)]
    method = tr(
        "Ranges are 95% intervals that allow for bursts of episodes, and for runs of good and "
        "bad nights. Spells that last for weeks can still make them too narrow."
    )
    words, comparison = history_words, visit.comparison
    without = ", ".join(map(strings.fired, comparison.left_out))
    trend = tr("Episodes per observed hour, by night")
    trend += f" · {tr('without {signs}').format(signs=without)}" if without else ""
    parts = [
        _opening(visit.history, {*comparison.recordings, *visit.history.recordings}),
        paper.paragraph(_why_totals_differ(visit), faint=True),
        sheet.chart(trend, charts.nightly_rates, visit, 220),
        paper.paragraph(" | ".join(numbered), lead=tr("Changes:")),
        paper.heading(words.subject(comparison) or tr("Two periods compared")),
        paper.paragraph(words.explanation(comparison), lead=f"{words.headline(comparison)}:"),
        paper.paragraph(words.no_cause()),
        *(paper.paragraph(line, lead=tr("Caution:")) for line in words.cautions(comparison)),
        paper.table(words.table(comparison)),
        paper.paragraph(f"{words.basis(comparison)} {method}", faint=True),
        _patterns(sheet, visit.history, new_page=True),
        "" if visit.pictures is None else _pictures(sheet, visit.pictures),
    ]
    return "".join(parts)


def _why_totals_differ(visit: Visit) -> str:
    by_day, found = visit.history.total, visit.comparison
    counts = [found.before.total, found.after.total]
    apart_s = abs(by_day.observed_s - sum(each.observed_s for each in counts))
    counts += [each for sign in found.left_out for each in found.apart[sign]]
    if by_day.episodes == sum(each.episodes for each in counts) and apart_s < 1:
        return ""
    return tr(
        "These figures are of whole days, from midnight to midnight. "
        "The comparison below is of nights, so its totals are not the same."
    )


def _pictures(sheet: Paper, pictures: list[EpisodeEyes]) -> str:
    cells = []
    for picture in pictures:
        eyes = [QImage.fromData(jpeg) for jpeg in (picture.before, picture.during)]
        day = dates.local(picture.episode.start).date()
        facts = f"{day} {night_words.episode(picture.episode)}"
        shown = " ".join(sheet.picture(image, *_PICTURE_SIZE) for image in eyes)
        cells.append(f"<td width='33%'>{shown}<br>{paper.text(facts)}</td>")
    rows = "".join(
        f"<tr>{''.join(cells[n : n + _ACROSS])}</tr>" for n in range(0, len(cells), _ACROSS)
    )
    none = paper.paragraph(tr("No episode on these days has a picture."), faint=True)
    return paper.heading(tr("The eyes just before and during an episode")) + (
        f"<table cellpadding='3'>{rows}</table>" if cells else none
    )
