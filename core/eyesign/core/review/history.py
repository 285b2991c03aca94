"""How often episodes came, set against the time that was really observed."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from eyesign.core.errors import EyesignError
from eyesign.core.journal.events import Verdict
from eyesign.core.journal.query import AROUND_S, Extract
from eyesign.core.system import dates

MAX_DAYS = 3660
# Some zones move their clocks by half an hour.
_SLOT_S = 1800

Times = NDArray[np.float64]


@dataclass(frozen=True)
class Count:
    """Episodes marked false are in neither number. Unsure ones are among the unreviewed."""

    confirmed: int
    unreviewed: int
    observed_s: float

    def per_hour(self, episodes: int) -> float | None:
        return episodes / self.observed_s * 3600 if self.observed_s >= 1 else None


@dataclass(frozen=True)
class AroundCare:
    care: str
    notes: int
    before: Count
    after: Count


@dataclass(frozen=True)
class History:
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

    @property
    def total(self) -> Count:
        return self.count(slice(None))

    def count(self, where: int | slice | tuple[int, int]) -> Count:
        """Of a day's index, or of a day's index and an hour."""
        confirmed, unreviewed = self.confirmed[where].sum(), self.unreviewed[where].sum()
        return Count(int(confirmed), int(unreviewed), float(self.observed_s[where].sum()))


class _Cover:
    """Stretches of time, merged, that can be measured between any two moments."""

    def __init__(self, starts: Times, ends: Times) -> None:
        order = np.argsort(starts)
        starts, ends = starts[order], np.maximum.accumulate(ends[order])
        # Two cameras on one person do not observe twice the time.
        starts[1:] = np.maximum(starts[1:], ends[:-1])
        self._edges = np.column_stack([starts, ends]).ravel()
        self._sums = np.cumsum(np.column_stack([0 * starts, ends - starts]).ravel())

    def between(self, starts: Times, ends: Times) -> Times:
        if not len(self._edges):
            return np.zeros(len(starts))
        before, after = (np.interp(x, self._edges, self._sums) for x in (starts, ends))
        return np.asarray(after - before)


def history_of(extract: Extract) -> History:
    days = _days(extract)
    edges = np.arange(dates.start_of(days[0]), dates.end_of(days[-1]) + 1, _SLOT_S)
    clocks = [datetime.fromtimestamp(edge) for edge in edges[:-1].tolist()]
    cells = np.array([(c.toordinal() - days[0].toordinal()) * 24 + c.hour for c in clocks])

    def by_hour(per_slot: Times) -> Times:
        return np.bincount(cells, per_slot, len(days) * 24).astype(float).reshape(-1, 24)

    observed = _Cover(*_observed(extract))
    recorded = _Cover(
        *np.array([(e.started, e.ended) for e, _ in extract.recordings]).reshape(-1, 2).T
    )
    episodes = _episodes(extract)
    starts, real = episodes[:, 0], episodes[:, 2] > 0
    confirmed, unreviewed = starts[real], starts[~real]

    def around(moments: Times, offset_s: float) -> Count:
        # Notes that are close together must not count the same time or episode twice.
        begins = np.sort(moments) + offset_s
        ends = begins + AROUND_S
        begins[1:] = np.maximum(begins[1:], ends[:-1])
        sure, other = (
            int((np.searchsorted(times, ends) - np.searchsorted(times, begins)).sum())
            for times in (confirmed, unreviewed)
        )
        return Count(sure, other, float(observed.between(begins, ends).sum()))

    kinds = sorted({note.care for note in extract.notes})
    cared = {care: np.array([n.moment for n in extract.notes if n.care == care]) for care in kinds}
    return History(
        days=days,
        confirmed=by_hour(np.histogram(confirmed, edges)[0].astype(float)),
        unreviewed=by_hour(np.histogram(unreviewed, edges)[0].astype(float)),
        observed_s=by_hour(observed.between(edges[:-1], edges[1:])),
        false=sum(i.verdict is Verdict.FALSE for _, found in extract.recordings for i in found),
        recorded_s=float(recorded.between(edges[:1], edges[-1:])[0]),
        period_s=float(edges[-1] - edges[0]),
        durations_s=(episodes[:, 1] - starts)[(edges[0] <= starts) & (starts < edges[-1])],
        around_care=[
            AroundCare(care, len(times), around(times, -AROUND_S), around(times, 0))
            for care, times in cared.items()
        ],
    )


def _days(extract: Extract) -> list[date]:
    known = [moment for r, _ in extract.recordings for moment in (r.started, r.ended)]
    seen = [dates.local(moment).date() for moment in known] or [date.today()]
    last = extract.selection.last_day or max(seen)
    first = min(extract.selection.first_day or min(seen), last)
    if (count := (last - first).days + 1) > MAX_DAYS:
        raise EyesignError(f"From {first} to {last} is more than ten years. Choose fewer days.")
    return [last - timedelta(days=back) for back in reversed(range(count))]


def _observed(extract: Extract) -> tuple[Times, Times]:
    """What lies between each recording's unobserved stretches."""
    starts: list[float] = []
    ends: list[float] = []
    for recording, events in extract.uncut:
        gaps = [event for event in events if event.reason]
        starts += [recording.started, *(recording.started + gap.end_s for gap in gaps)]
        ends += [*(recording.started + gap.start_s for gap in gaps), recording.ended]
    return np.array(starts), np.maximum(starts, ends)


def _episodes(extract: Extract) -> Times:
    """Rows of start, end and whether confirmed, in order."""
    found = sorted(
        (r.started + event.start_s, r.started + event.end_s, r.id, r.live, event.verdict or "")
        for r, events in extract.uncut
        for event in events
        if not event.reason and event.verdict is not Verdict.FALSE
    )
    rows: list[list[float]] = []
    last_id, last_live = "", False
    for start, end, recording_id, live, verdict in found:
        # Two live cameras that see the same squeeze have seen one squeeze.
        if live and last_live and recording_id != last_id and start < rows[-1][1]:
            rows[-1][2] = max(rows[-1][2], verdict == Verdict.REAL)
        else:
            rows.append([start, end, verdict == Verdict.REAL])
            last_id, last_live = recording_id, live
    return np.array(rows, float).reshape(-1, 3)
