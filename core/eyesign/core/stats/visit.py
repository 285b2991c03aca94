"""Gathers what a doctor is shown of one person: history, a comparison and a few pictures."""

import time
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise

from eyesign.core.errors import EyesignError
from eyesign.core.journal import face_clips, notes
from eyesign.core.journal.database import Journal
from eyesign.core.records import Change, Episode, Verdict, Who
from eyesign.core.requests import Selection
from eyesign.core.stats.comparison import Comparison, Question, compare
from eyesign.core.stats.counting import Count, PersonLog
from eyesign.core.stats.history import History, history_of
from eyesign.core.system import dates
from eyesign.core.system.intervals import DAY, Hours, Shift

MOST_PICTURES = 6


@dataclass(frozen=True)
class EpisodeEyes:
    episode: Episode
    before: bytes
    during: bytes


@dataclass(frozen=True)
class Visit:
    history: History
    nights: list[tuple[Shift, Count]]
    """Without the signs that the comparison leaves out."""
    comparison: Comparison
    changes: list[Change]
    """Those dated within those nights."""
    pictures: list[EpisodeEyes] | None
    """None unless they were asked for."""


def prepare(
    journal: Journal,
    selection: Selection,
    who: Who,
    hours: Hours,
    compared: Question | date | None,
    with_pictures: bool,
) -> Visit:
    """Gather the report of one person.

    The days are split on `compared` if that is a day, with or without its time. Otherwise they are
    split at the latest change that was noted, or else midway.
    """
    history = history_of(journal, selection, who)
    first, last = _nights(history, hours)
    noted = [c for c in notes.changes_of(journal, who.person) if first <= c.day <= last]
    if not isinstance(compared, Question):
        at = compared.time() if isinstance(compared, datetime) else None
        compared = compared.date() if isinstance(compared, datetime) else compared
        day = compared or max((c.day for c in noted if c.day > first), default=midway(first, last))
        if compared and not min(first, history.days[0]) < day <= history.days[-1]:
            raise EyesignError(
                f"The change on {day} needs days on both sides, "
                f"but the report runs from {history.days[0]} to {history.days[-1]}."
            )
        compared = Question.split(who, first, day, last, at)
    comparison = compare(journal, compared, hours)
    shifts = comparison.hours.between(first, last)
    days = dates.start_of(history.days[0]), dates.end_of(history.days[-1])
    log = PersonLog.read(journal, who, [days, (shifts[0].start, shifts[-1].end)])
    nights = log.without(comparison.left_out).per_shift(shifts)
    pictures = _pictures(journal, log.listed(*days)) if with_pictures else None
    return Visit(history, nights, comparison, noted, pictures)


def midway(first: date, last: date) -> date:
    """Return the first day of the second half."""
    return first + ((last - first).days + 1) // 2 * DAY


def _nights(history: History, hours: Hours) -> tuple[date, date]:
    """Return the days on which the first and last nights begin. An open end takes all."""
    first, last, now = history.days[0], history.days[-1], time.time()
    selection = history.selection
    if filmed := history.recordings:
        first = selection.first_day or hours.latest(min(r.started for r in filmed)).day
        last = selection.last_day or hours.latest(max(r.ended for r in filmed)).day
        last = min(last, hours.latest(max(now, *(r.ended for r in filmed))).day)
    return min(first, last), last


def _pictures(journal: Journal, episodes: list[Episode]) -> list[EpisodeEyes]:
    """Pick eyes from all over the days, of confirmed episodes if any has a picture."""
    for verdict in (Verdict.REAL, None):
        wanted = [episode for episode in episodes if episode.verdict is verdict]
        edges = [len(wanted) * n // MOST_PICTURES for n in range(MOST_PICTURES + 1)]
        found = [_first_picture(journal, wanted[a:b]) for a, b in pairwise(edges)]
        if any(found):
            return [picture for picture in found if picture]
    return []


def _first_picture(journal: Journal, episodes: list[Episode]) -> EpisodeEyes | None:
    for episode in episodes:
        for _, event in episode.rows:
            before, during = face_clips.eyes_of(journal, event)
            if before and during and event.verdict is episode.verdict:
                return EpisodeEyes(episode, before, during)
    return None
