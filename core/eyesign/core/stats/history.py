"""Counts one person's episodes and observed time by day and hour, and around care."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime

import numpy as np

from eyesign.core.errors import EyesignError
from eyesign.core.journal import events, query
from eyesign.core.journal.database import Journal
from eyesign.core.journal.query import AROUND_S
from eyesign.core.records import Fired, Note, Recording, Verdict, Who
from eyesign.core.requests import Selection
from eyesign.core.stats.counting import Count, PersonLog, signs_among
from eyesign.core.system import dates
from eyesign.core.system.intervals import DAY, Cover, Interval, Times, within
from eyesign.core.types import TaughtSign

_MAX_DAYS = 3660
# Some zones move their clocks by half an hour.
_SLOT_S = 1800
_SLOTS_READ = 28 * 48


@dataclass(frozen=True)
class AroundCare:
    care: str
    notes: int
    before: Count
    after: Count


@dataclass(frozen=True)
class History:
    """One person's or bed's part of a selection, with its events counted and not held."""

    selection: Selection
    who: Who
    recordings: list[Recording]
    notes: list[Note]
    days: list[date]
    confirmed: Times
    """Days x 24 local hours, as are the next two. An hour that comes twice holds both."""
    unreviewed: Times
    observed_s: Times
    false: int
    recorded_s: float
    """Time within recordings, observed or not."""
    period_s: float
    durations_s: Times
    around_care: list[AroundCare]
    apart: dict[Fired, "History"] = field(default_factory=dict)
    """The same of each sign alone, if any taught one fired."""

    @property
    def total(self) -> Count:
        return self.count(slice(None))

    def count(self, where: int | slice | tuple[int, int]) -> Count:
        """Count a day, given its index, or an hour, given a day's index and the hour."""
        confirmed, unreviewed = self.confirmed[where].sum(), self.unreviewed[where].sum()
        return Count(int(confirmed), int(unreviewed), float(self.observed_s[where].sum()))


def history_of(
    journal: Journal,
    selection: Selection,
    who: Who,
    each_part: Callable[[PersonLog, Interval], object] = lambda *_: None,
) -> History:
    """Count their events, reading four weeks at a time. `each_part` is shown them too."""
    filmed = [each for each in query.each_recording(journal, selection) if each.who == who]
    notes = [note for note in query.each_note(journal, selection) if note.is_about(who, filmed)]
    days = _days(selection, filmed)
    edges = np.arange(dates.start_of(days[0]), dates.end_of(days[-1]) + 1, _SLOT_S)
    clocks = (datetime.fromtimestamp(edge) for edge in edges[:-1])
    cells = np.array([(c.toordinal() - days[0].toordinal()) * 24 + c.hour for c in clocks])
    edges = np.clip(edges, selection.start, selection.end)
    kinds = sorted({note.care for note in notes})
    cared = [[note.moment for note in notes if note.care == care] for care in kinds]
    # The half hours before, and then after, each kind of care.
    windows = [
        np.reshape(Cover((at + by_s, at + by_s + AROUND_S) for at in moments).spans, (-1, 2))
        for moments in cared
        for by_s in (-AROUND_S, 0)
    ]
    observed_s, recorded_s = np.zeros((2, len(cells)))
    around_s = [np.zeros(len(spans)) for spans in windows]
    # Each episode's start, length, verdict and sign. Years of whole episodes would be too large.
    found: list[tuple[float, float, Verdict | None, Fired]] = []
    for first in range(0, len(cells), _SLOTS_READ):
        part = edges[first : first + _SLOTS_READ + 1]
        start, end = float(part[0]), float(part[-1])
        # Care near the first and last midnights is set against episodes beyond them too.
        reach = (start - AROUND_S * (not first), end + AROUND_S * (first + len(part) > len(cells)))
        near = query.recordings_in(journal, selection, start - AROUND_S, end + AROUND_S)
        log = PersonLog.of([(r, events.reviewed(journal, r)) for r in near if r.who == who])
        observed_s[first : first + _SLOTS_READ] = log.observed.between(part[:-1], part[1:])
        recorded_s[first : first + _SLOTS_READ] = log.recorded.between(part[:-1], part[1:])
        for spans, seen_s in zip(windows, around_s, strict=True):
            seen_s += log.observed.between(*np.clip(spans, *reach).T)
        found += [(e.start, e.end - e.start, e.verdict, e.fired) for e in log.listed(*reach)]
        each_part(log, (start, end))

    def by_hour(per_slot: Times) -> Times:
        return np.bincount(cells, per_slot, len(days) * 24).astype(float).reshape(-1, 24)

    def of(sign: Fired | None) -> History:
        theirs = [each for each in found if sign in (None, each[3])]
        # Before a sign was taught, nothing looked for it. Older videos may have been since.
        since = -np.inf
        if isinstance(sign, TaughtSign) and sign.taught:
            since = dates.start_of(min(sign.taught, dates.local(theirs[0][0]).date()))
        known = edges[:-1] >= since
        real, unreviewed, false = (
            np.array([start for start, _, verdict, _ in theirs if verdict in wanted], float)
            for wanted in ((Verdict.REAL,), (Verdict.UNSURE, None), (Verdict.FALSE,))
        )
        around = [
            Count(
                confirmed=int(within(real, spans).sum()),
                unreviewed=int(within(unreviewed, spans).sum()),
                observed_s=float(seen_s @ (spans[:, 1] > since)),
            )
            for spans, seen_s in zip(windows, around_s, strict=True)
        ]
        counted = (each for each in theirs if each[2] is not Verdict.FALSE)
        return History(
            selection=selection,
            who=who,
            recordings=filmed,
            notes=notes,
            days=days,
            confirmed=by_hour(np.diff(np.searchsorted(real, edges)).astype(float)),
            unreviewed=by_hour(np.diff(np.searchsorted(unreviewed, edges)).astype(float)),
            observed_s=by_hour(observed_s * known),
            false=int(np.ptp(np.searchsorted(false, edges))),
            recorded_s=float(recorded_s @ known),
            period_s=float(np.diff(edges) @ known),
            durations_s=np.array([s for at, s, *_ in counted if edges[0] <= at < edges[-1]]),
            around_care=list(map(AroundCare, kinds, map(len, cared), around[::2], around[1::2])),
        )

    signs = signs_among(fired for at, *_, fired in found if edges[0] <= at < edges[-1])
    return replace(of(None), apart={sign: of(sign) for sign in signs})


def check_days(first: date, last: date) -> None:
    if (last - first).days >= _MAX_DAYS:
        raise EyesignError(f"From {first} to {last} is more than ten years. Choose fewer days.")


def _days(selection: Selection, filmed: list[Recording]) -> list[date]:
    known = [moment for recording in filmed for moment in recording.interval]
    seen = [dates.local(moment).date() for moment in known] or [date.today()]
    last = selection.last_day or max(*seen, selection.first_day or date.min)
    first = min(selection.first_day or min(seen), last)
    check_days(first, last)
    return [first + n * DAY for n in range((last - first).days + 1)]
