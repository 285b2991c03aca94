"""Compares one person's episodes per observed hour in two periods of nights."""

from dataclasses import dataclass, replace
from datetime import date, time
from enum import Enum, auto
from typing import Self

import numpy as np

from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes
from eyesign.core.journal.database import Journal
from eyesign.core.records import Change, Fired, Recording, Verdict, Who
from eyesign.core.stats import rates
from eyesign.core.stats.counting import Count, PersonLog, signs_among, unsteady_signs
from eyesign.core.stats.history import check_days
from eyesign.core.stats.rates import IntervalEstimate, Trend
from eyesign.core.system.intervals import DAY, Hours, Interval, Shift
from eyesign.core.types import TaughtSign

_ALIKE = 1.5
"""An interval for the ratio that stays within this factor of 1 shows that little has changed."""
_UNLIKE_SHARES = 0.2
_MUCH_BY_DAY = 0.25
_MORE_NIGHTS = (14, 28, 42, 56, 84, 112, 168, 252, 364)


class Caution(Enum):
    """What could make the periods differ though the person did not."""

    DETECTOR = auto()
    SENSITIVITY = auto()
    LESSON = auto()
    REVIEW = auto()
    HOURS = auto()


@dataclass(frozen=True)
class Period:
    """The nights that begin on these days and between them."""

    first: date
    last: date


@dataclass(frozen=True)
class Question:
    """Whose nights to compare, and which."""

    who: Who
    before: Period
    after: Period
    at: time | None = None
    """When something changed on the first day after, in place of any change that is noted."""

    @classmethod
    def split(cls, who: Who, first: date, day: date, last: date, at: time | None = None) -> Self:
        """Split the days in two. The night that begins on `day` is the first one after."""
        before = Period(min(first, day - DAY), day - DAY)
        return cls(who, before, Period(day, max(day, last)), at)

    @property
    def is_in_order(self) -> bool:
        return self.before.first <= self.before.last < self.after.first <= self.after.last


@dataclass(frozen=True)
class Side:
    """One of the two periods, counted."""

    period: Period
    nights: list[tuple[Shift, Count]]
    """Every night, observed or not."""
    total: Count
    reviewed: float | None
    """The share of its episodes that were marked real or false, if it has any."""
    rate: IntervalEstimate | None

    @property
    def observed_nights(self) -> int:
        return sum(count.is_observed for _, count in self.nights)


@dataclass(frozen=True)
class Comparison:
    before: Side
    after: Side
    ratio: IntervalEstimate | None
    hours: Hours
    """From a time to the same time, if much was observed by day."""
    left_out_s: float
    """Observed outside those hours."""
    changes: list[Change]
    """Those dated between the periods, or on the first day after."""
    other_changes: list[Change]
    cautions: list[Caution]
    recordings: list[Recording]
    needed: tuple[int, int] | None
    """As `nights_needed` gives it."""
    apart: dict[Fired, list[Count]]
    """Each sign before and after, if any taught one fired."""
    left_out: list[TaughtSign]
    """The `unsteady_signs`, which are in neither side."""

    @property
    def trend(self) -> Trend:
        return trend_of(self.ratio)


def trend_of(ratio: IntervalEstimate | None) -> Trend:
    if ratio is None:
        return Trend.TOO_LITTLE
    if ratio.high < 1:
        return Trend.FEWER
    if ratio.low > 1:
        return Trend.MORE
    narrow = ratio.low >= 1 / _ALIKE and ratio.high <= _ALIKE
    return Trend.ALIKE if narrow else Trend.TOO_LITTLE


def nights_needed(before: rates.Nights, after: rates.Nights) -> tuple[int, int] | None:
    """Return how many more nights before and after would settle it, if they were like these.

    Nights after are tried first, since they are yet to come. None if a year would not do, if
    it is settled already, or if there is too little to go by.
    """
    if not (ratio := rates.ratio(before, after)) or trend_of(ratio) is not Trend.TOO_LITTLE:
        return None
    for more in [(0, n) for n in _MORE_NIGHTS if n <= 84] + [(n, n) for n in _MORE_NIGHTS]:
        # Real nights vary more than copies do, so half as many copies must be enough.
        longer = rates.ratio(before.continued(more[0] // 2), after.continued(more[1] // 2))
        if trend_of(longer) is not Trend.TOO_LITTLE:
            return more
    return None


def compare(journal: Journal, question: Question, hours: Hours) -> Comparison:
    """Count both periods and estimate their ratio. Much daytime footage widens `hours`."""
    if not question.is_in_order:
        raise EyesignError("Each period must begin before it ends, and the first must end first.")
    who, before, after = question.who, question.before, question.after
    check_days(before.first, after.last)
    dated = [c for c in notes.changes_of(journal, who.person) if before.first < c.day <= after.last]
    changes = [change for change in dated if before.last < change.day <= after.first]
    asked = [Change(who.person, after.first, "", question.at)] if question.at else changes
    by_night, by_day = (_shifts(question, each, asked) for each in (hours, hours.whole_days))
    log = PersonLog.read(journal, who, _spans(*by_day))
    night_s, all_s = (
        [log.count(*_spans(side)).observed_s for side in sides] for sides in (by_night, by_day)
    )
    sides, left_out_s, cautions = by_night, sum(all_s) - sum(night_s), []
    if left_out_s > _MUCH_BY_DAY * sum(all_s):
        sides, hours, left_out_s = by_day, hours.whole_days, 0
        if _unlike(*(n / a if a else None for n, a in zip(night_s, all_s, strict=True))):
            cautions.append(Caution.HOURS)
    filmed = log.filmed(*_spans(*sides))
    if all(log.filmed(*_spans(side)) for side in sides):
        cautions += _differences(filmed)
    signs = signs_among(episode.fired for episode in log.episodes)
    left_out = unsteady_signs(filmed, log.episodes)
    steady = log.without(left_out)
    counted = [steady.per_shift(side) for side in sides]
    nights = [_observed_nights(each) for each in counted]
    earlier = _side(steady, before, counted[0], rates.rate(*nights))
    later = _side(steady, after, counted[1], rates.rate(*nights[::-1]))
    if _unlike(earlier.reviewed, later.reviewed):
        cautions.append(Caution.REVIEW)
    alone = {sign: log.without({*signs} - {sign}) for sign in signs}
    return Comparison(
        earlier,
        later,
        rates.ratio(*nights),
        hours,
        left_out_s,
        changes,
        other_changes=[change for change in dated if change not in changes],
        cautions=cautions,
        recordings=filmed,
        needed=nights_needed(*nights),
        apart={sign: [alone[sign].count(*_spans(side)) for side in sides] for sign in signs},
        left_out=left_out,
    )


def _shifts(question: Question, hours: Hours, changes: list[Change]) -> list[list[Shift]]:
    """Return each period's nights. One in which something changed is cut at that moment."""
    before, after = (hours.between(p.first, p.last) for p in (question.before, question.after))
    if not (changed := [change.moment for change in changes]):
        return [before, after]
    if question.before.last + DAY == question.after.first:
        before = after = before + after
    first, last = min(changed), max(changed)
    return [
        [replace(each, end=min(each.end, first)) for each in before if each.start < first],
        [replace(each, start=max(each.start, last)) for each in after if each.end > last],
    ]


def _spans(*sides: list[Shift]) -> list[Interval]:
    return [shift.interval for side in sides for shift in side]


def _side(
    log: PersonLog, period: Period, nights: list[tuple[Shift, Count]], rate: IntervalEstimate | None
) -> Side:
    spans = [shift.interval for shift, _ in nights]
    said = log.verdicts(*spans)
    reviewed = (said[Verdict.REAL] + said[Verdict.FALSE]) / said.total() if said else None
    return Side(period, nights, log.count(*spans), reviewed, rate)


def _observed_nights(nights: list[tuple[Shift, Count]]) -> rates.Nights:
    counts = [count for _, count in nights]
    seen = [index for index, count in enumerate(counts) if count.is_observed]
    if not seen:
        return rates.Nights(np.zeros(0), np.zeros(0))
    # A person may add an episode to a night that eyesign never saw. It is counted with a neighbour.
    episodes = np.add.reduceat([float(count.episodes) for count in counts], [0, *seen[1:]])
    return rates.Nights(episodes, np.array([counts[index].observed_s for index in seen]) / 3600)


def _unlike(one: float | None, other: float | None) -> bool:
    return one is not None and other is not None and abs(one - other) >= _UNLIKE_SHARES


def _differences(recordings: list[Recording]) -> list[Caution]:
    """Return how the method differs among recordings, even within one period."""
    kinds = {(each.model, each.settings): each for each in recordings}.values()
    setups = {(r.model, *map(r.setting, ("detector", "gate", "tracker", "eyes"))) for r in kinds}
    # Each model has a usual threshold of its own.
    thresholds = {(each.model, each.setting("threshold")) for each in kinds}
    differs = {
        Caution.DETECTOR: len(setups) > 1,
        Caution.SENSITIVITY: len(thresholds) > len({each.model for each in kinds}),
        Caution.LESSON: len({each.setting("lesson") or None for each in kinds}) > 1,
    }
    return [caution for caution, found in differs.items() if found]
