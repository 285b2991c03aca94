"""Nights, or shifts: the same hours of each day, which midnight does not split."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self

from eyesign.core.journal import query
from eyesign.core.journal.database import Journal
from eyesign.core.review.counting import Count, Tally
from eyesign.core.settings import Settings
from eyesign.core.system import dates

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Shift:
    day: date
    """The day on which it starts."""
    start: float
    end: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True)
class Hours:
    """Times on the wall clock, so a shift is an hour longer or shorter when the clocks change."""

    start: time
    end: time
    """At or before `start`, it is on the next day."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(time.fromisoformat(settings.shift_start), time.fromisoformat(settings.shift_end))

    def on(self, day: date) -> Shift:
        last_day = day + DAY if self.end <= self.start else day
        start = datetime.combine(day, self.start).timestamp()
        # A start in the hour that the clocks skip is taken as an hour later, maybe past the end.
        return Shift(day, start, max(start, datetime.combine(last_day, self.end).timestamp()))

    def between(self, first_day: date, last_day: date) -> list[Shift]:
        return [self.on(first_day + n * DAY) for n in range((last_day - first_day).days + 1)]

    def latest(self, now: float) -> Shift:
        """The last one to have begun. It may still be running."""
        today = self.on(dates.local(now).date())
        return today if today.start <= now else self.on(today.day - DAY)

    def last_ended(self, now: float) -> Shift:
        latest = self.latest(now)
        return latest if latest.end <= now else self.on(latest.day - DAY)

    def last_night(self, now: float) -> Shift:
        """Towards morning that is the one still running. In the evening it is the one before."""
        latest = self.latest(now)
        return latest if latest.middle <= now else self.on(latest.day - DAY)


def per_shift(
    journal: Journal, person: str | None, hours: Hours, first_day: date, last_day: date
) -> list[tuple[Shift, Count]]:
    """Every shift that starts on these days, watched or not. None is what has no name."""
    extract = query.gather(journal, query.Selection(person, None, first_day, last_day + DAY))
    tally = Tally.of(extract.uncut if person else query.of_person(extract, None).uncut)
    return [(s, tally.count(s.start, s.end)) for s in hours.between(first_day, last_day)]
