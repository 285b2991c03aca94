"""Counts episodes and observed time, for every screen and report alike."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from operator import attrgetter, itemgetter
from typing import Self

import numpy as np

from eyesign.core.journal import events, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import (
    Episode,
    Fired,
    Gap,
    Recording,
    ReviewedEvent,
    Untaught,
    Verdict,
    Who,
)
from eyesign.core.stats.rates import SHORTEST_S
from eyesign.core.system import dates
from eyesign.core.system.intervals import Cover, Interval, Shift, overlap_s
from eyesign.core.types import GapReason, TaughtSign

Recorded = list[tuple[Recording, list[ReviewedEvent]]]

# Another camera may have seen a squeeze begin this long before the time that is read.
_LEAD_S = 5 * 60
# A shorter glimpse does not end a fault's alarm.
_GLIMPSE_S = 2.0


@dataclass(frozen=True)
class Count:
    """Episodes marked false are in neither number. Unsure ones are among the unreviewed."""

    confirmed: int
    unreviewed: int
    observed_s: float

    @property
    def episodes(self) -> int:
        return self.confirmed + self.unreviewed

    @property
    def is_observed(self) -> bool:
        return self.observed_s >= 1

    @property
    def rate(self) -> float | None:
        return self.per_hour(self.episodes)

    def per_hour(self, episodes: int) -> float | None:
        """Return their rate, or None if too little was observed to give one."""
        return episodes / self.observed_s * 3600 if self.observed_s >= SHORTEST_S else None


@dataclass(frozen=True)
class PersonLog:
    """One person's recordings on one clock. An episode belongs to the time at which it starts."""

    recordings: Recorded
    episodes: list[Episode]
    """In order, with those marked false."""
    observed: Cover
    """Two cameras on one person do not observe twice the time."""
    recorded: Cover
    """Time within recordings, observed or not."""

    @classmethod
    def of(cls, recorded: Recorded) -> Self:
        observed = Cover(span for each in recorded for span in _observed(*each))
        whole = Cover(recording.interval for recording, _ in recorded)
        return cls(recorded, episodes_in(recorded), observed, whole)

    @classmethod
    def read(cls, journal: Journal, who: Who, spans: list[Interval]) -> Self:
        """Read enough of their recordings to count within these spans."""
        wanted = Cover((start - _LEAD_S, end) for start, end in spans)
        edges = [edge for span in wanted.spans for edge in span] or [0]
        theirs = [r for r in recordings.between(journal, edges[0], edges[-1]) if r.who == who]
        starts, ends = np.array([each.interval for each in theirs]).reshape(-1, 2).T
        near = compress(theirs, wanted.between(starts, ends) > 0)
        return cls.of([(recording, events.reviewed(journal, recording)) for recording in near])

    def without(self, signs: Container[Fired]) -> Self:
        return replace(self, episodes=[e for e in self.episodes if e.fired not in signs])

    def listed(self, start: float, end: float) -> list[Episode]:
        """Return the episodes that start in this time, with those marked false."""
        a, b = (bisect_left(self.episodes, edge, key=attrgetter("start")) for edge in (start, end))
        return self.episodes[a:b]

    def verdicts(self, *spans: Interval) -> Counter[Verdict | None]:
        """Count the verdicts within these spans. Where they overlap, nothing is counted twice."""
        return Counter(each.verdict for span in Cover(spans).spans for each in self.listed(*span))

    def count(self, *spans: Interval) -> Count:
        said, edges = self.verdicts(*spans), np.reshape(Cover(spans).spans, (-1, 2))
        observed_s = float(self.observed.between(*edges.T).sum())
        return Count(said[Verdict.REAL], said[Verdict.UNSURE] + said[None], observed_s)

    def per_shift(self, shifts: list[Shift]) -> list[tuple[Shift, Count]]:
        return [(shift, self.count(shift.interval)) for shift in shifts]

    def filmed(self, *spans: Interval) -> list[Recording]:
        """Return the recordings that hold any of this time."""
        cover = Cover(spans)
        return [each for each, _ in self.recordings if cover.seconds(*each.interval)]

    def quietened(self, journal: Journal, start: float, end: float) -> list[Episode]:
        """Read what a lesson held back in this time."""
        held = episodes_in([(r, events.quietened(journal, r)) for r in self.filmed((start, end))])
        return [each for each in held if start <= each.start < end]

    def faults(self, start: float, end: float) -> list[Gap]:
        """Return the faults that sounded in this time, each with all its camera's blind spell."""
        found = []
        for r, rows in self.recordings:
            if sounded := [row for row in rows if row.reason and row.sounded_s is not None]:
                seen = Cover(s for s in _observed(r, rows) if s[1] - s[0] >= _GLIMPSE_S)
                holes = seen.holes(*r.interval)
                for gap in sounded:
                    within = (r.started + gap.start_s, r.started + gap.end_s)
                    if start <= r.started + (gap.sounded_s or 0) < end:
                        spell = max(holes, key=partial(overlap_s, within), default=within)
                        found.append(Gap(*spell, gap.reason, r.who, gap))
        return sorted(found, key=lambda fault: fault.start)

    def gaps(self, start: float, end: float) -> list[Gap]:
        """Return all the time that no camera observed, once."""
        blind: list[tuple[float, float, GapReason | None]] = []
        for r, found in self.recordings:
            started, ended = r.interval
            blind += [
                (started + event.start_s, min(started + event.end_s, ended), event.reason)
                for event in found
                if event.reason
            ]
        blind += [(*hole, None) for hole in self.recorded.holes(start, end)]
        # Where two cameras are blind at once, the one that went blind first gives the reason.
        blind.sort(key=itemgetter(0))
        ends = np.minimum([each[1] for each in blind], end)
        reached = np.maximum.accumulate(np.r_[start, ends])[:-1]
        starts = np.maximum([each[0] for each in blind], reached)
        seen = (self.observed.between(starts, ends) > 0).tolist()
        gaps: list[Gap] = []
        for a, b, partly, each in zip(starts.tolist(), ends.tolist(), seen, blind, strict=True):
            if partly:
                gaps += [Gap(*hole, each[2]) for hole in self.observed.holes(a, b)]
            elif a < b:
                gaps.append(Gap(a, b, each[2]))
        return gaps


def episodes_in(recorded: Recorded) -> list[Episode]:
    """Join the rows that are one squeeze, and return the episodes in order."""
    found = [
        Episode(r.started + event.start_s, r.started + event.end_s, [(r, event)])
        for r, rows in recorded
        for event in rows
        if not event.reason
    ]
    episodes: list[Episode] = []
    latest: dict[Who, Episode] = {}
    for episode in sorted(found, key=lambda each: (each.start, each.end)):
        [(recording, _)] = episode.rows
        if not _is_placed(recording):
            episodes.append(episode)
            continue
        earlier = latest.get(recording.who)
        if earlier and episode.start < earlier.end and earlier.rows[0][0].id != recording.id:
            earlier.rows += episode.rows
            earlier.end = max(earlier.end, episode.end)
        else:
            episodes.append(episode)
            latest[recording.who] = episode
    return episodes


def signs_among(fired: Iterable[Fired]) -> list[Fired]:
    """Return each of these once, squeezes first, or nothing if none of them was taught."""
    found = dict.fromkeys(fired)
    taught: list[Fired] = [each for each in found if isinstance(each, TaughtSign)]
    return [Untaught.SQUEEZE, *taught, *{Untaught.MARKED} & found.keys()] if taught else []


def unsteady_signs(filmed: list[Recording], episodes: list[Episode]) -> list[TaughtSign]:
    """Return the taught signs, unless eyesign looked for the same ones in all these recordings.

    Comparisons leave them out. One that was taught meanwhile would pass for a rise, and one that
    was forgotten or replaced for a fall.
    """
    lessons = {recording.setting("lesson") or None for recording in filmed}
    signs = list(dict.fromkeys(episode.sign for episode in episodes if episode.sign))
    if len(lessons) < 2:
        return []
    first = dates.local(min(recording.started for recording in filmed)).date()
    return signs if None in lessons or any((s.taught or first) > first for s in signs) else []


def _is_placed(recording: Recording) -> bool:
    """Return whether its time and its child are sure, so that what overlaps it is the same."""
    sure = recording.time_source is not None and recording.time_doubt is None
    return recording.live or (sure and recording.person is not None)


def _observed(recording: Recording, rows: list[ReviewedEvent]) -> Iterable[Interval]:
    """Yield what lies between a recording's gaps."""
    reached = started = recording.started
    for gap in rows:
        if gap.reason:
            yield reached, started + gap.start_s
            reached = max(reached, started + gap.end_s)
    yield reached, recording.ended
