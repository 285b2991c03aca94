"""The routes of the Tonight and Last night screens."""

from dataclasses import asdict, replace
from datetime import date

import numpy as np

from eyesign.app.phone.calls import Table, route
from eyesign.app.phone.feed import Json
from eyesign.app.present import night_strip, night_words, strings
from eyesign.app.qt import tr
from eyesign.app.services import episodes, nights, notes, tonight
from eyesign.core.errors import EyesignError
from eyesign.core.monitor.service import MonitorService
from eyesign.core.records import Episode, Happening, Note, Verdict, Who, moment_of
from eyesign.core.stats.night import Night
from eyesign.core.system.intervals import DAY, Hours

TABLE: Table = []
NIGHTS_BACK = 7
_COLUMNS, _MOST_HOURS = 144, 7


@route(TABLE, "GET /api/tonight")
def _tonight(monitor: MonitorService) -> Json:
    """Describe tonight's list, under Last night's numbers for each person."""
    read = tonight.read(monitor)
    return {
        "title": night_words.title(read.shift),
        "totals": [night_words.total(who, n, read.outside[who]) for who, n in read.counts.items()],
        "on_duty": notes.on_duty(monitor) or "",
        "staff": notes.staff(monitor),
        "entries": [_entry(each) for each in read.entries],
    }


@route(TABLE, "GET /api/night")
def _night(monitor: MonitorService, day: date | None = None) -> Json:
    hours, now = monitor.settings.hours, monitor.clock.wall()
    days = _days(hours, now)
    day = day or nights.to_open(hours, now, hours.on(days[-1]).start).day
    read = [nights.summarise(who, hours, day, now) for who in _watched(hours, day, now)]
    before, after = day - DAY, day + DAY
    return {
        "day": day.isoformat(),
        "title": night_words.title(hours.on(day)),
        "previous": before.isoformat() if before in days else None,
        "next": after.isoformat() if after in days else None,
        "on_duty": night_words.on_duty(read),
        "overview": night_words.overview(read) if len(read) > 1 else [],
        "people": [_described(night) for night in read],
    }


@route(TABLE, "POST /api/night/handover", name="handover")
def _hand_over(
    monitor: MonitorService, day: date, person: str, bed: str, was: str, text: str
) -> Json:
    """Save what was typed over `was`, and return the note as it now reads."""
    hours, who = monitor.settings.hours, Who(person or None, bed or None)
    if who not in _watched(hours, day, monitor.clock.wall()):
        raise EyesignError(tr("Nobody was watched in this night."))
    note = notes.handover_of(who, hours, hours.on(day))
    return {"text": notes.save_handover(replace(note, text=was), text).text}


def _days(hours: Hours, now: float) -> list[date]:
    latest = hours.latest(now).day
    return [latest - back * DAY for back in range(NIGHTS_BACK + 1)]


def _watched(hours: Hours, day: date, now: float) -> list[Who]:
    """Return whose night a phone may see: none that is old, or only in analysed videos."""
    if day not in _days(hours, now):
        raise EyesignError(tr("Older nights are on the computer."))
    return nights.watched(hours.on(day))


def _entry(what: Happening) -> Json:
    entry: Json = {
        "key": tonight.key_of(what),
        "time": strings.time_of_day(moment_of(what)),
        "name": night_words.name(what.who),
        "heading": night_words.when_and_who(what),
        "text": night_words.entry(what),
        "judged": night_words.verdict_or_question(what),
    }
    if isinstance(what, Episode):
        entry |= {"id": entry["key"], "verdict": what.verdict}
    elif isinstance(what, Note):
        entry["note"] = asdict(what)
    return entry


def _described(night: Night) -> Json:
    waiting = [each for each in night.to_review if each.verdict is None and each.watched]
    return {
        "person": night.who.person,
        "bed": night.who.bed,
        "name": night_words.name(night.who),
        "title": night_words.placed(night),
        "sentences": night_words.sentences(night),
        "strip": _strip(night),
        "unreviewed": len(waiting),
        "next_episode": _episode(waiting[0]) if waiting else None,
        "cares": [night_words.care(note) for note in night.notes],
        "handover": night.handover.text,
        "other_handovers": [note.text for note in night.other_handovers],
    }


def _strip(night: Night) -> str:
    """Draw the night's strip as SVG, in the window's shapes. The page has its colours and key."""
    shift, marks = night.shift, night_strip.hour_marks(night.shift)

    def x(moment: float) -> str:
        return f"{16 + 288 * (moment - shift.start) / max(shift.end - shift.start, 1):.1f}"

    edges = np.linspace(shift.start, max(night.until, shift.start + 1), _COLUMNS + 1)
    seen = night.observed.between(edges[:-1], edges[1:]) / np.diff(edges)
    skyline = (
        f"V{34 + 30 * share:.0f}H{x(end)}" for share, end in zip(seen, edges[1:], strict=True)
    )
    shapes = [
        ("observed", f"M16 34H{x(night.until)}V64H16z"),
        ("unobserved", f"M16 64{''.join(skyline)}V64z"),
        ("outline", "M16 34H304V64H16z"),
        *(("care", f"M{x(note.moment)} 67l5 9h-10z") for note in night.notes_within),
    ]
    for each in night.counted:
        head = "real" if each.verdict is Verdict.REAL else "unreviewed"
        shapes += [
            ("stem", f"M{x(each.start)} 27V64"),
            (head, f"M{x(each.start)} 27a4 4 0 1 1 .1 0z"),
        ]
    hours = marks[:: len(marks) // _MOST_HOURS + 1]
    drawn = "".join(f'<path class="{kind}" d="{path}"/>' for kind, path in shapes)
    return drawn + "".join(f'<text x="{x(h)}" y="11">{night_words.minute(h)}</text>' for h in hours)


def _episode(episode: Episode) -> Json:
    return {
        "id": episodes.id_of(*episode.watched[0]),
        "text": night_words.episode(episode),
        "alarm": night_words.alarm(episode),
    }
