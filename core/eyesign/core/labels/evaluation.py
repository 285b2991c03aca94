"""Scores a detector's episodes against labels."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import numpy as np

from eyesign.core.labels.files import LabelledVideo
from eyesign.core.system.intervals import Cover, Interval, within
from eyesign.core.types import Event

MARGIN_S = 0.15
INSTANTS_HZ = 30


@dataclass(frozen=True, order=True)
class Disagreement:
    interval: Interval
    missed: bool
    """It is a label that no episode came near. Otherwise it is a false alert."""


@dataclass(frozen=True)
class Tally:
    """Counts that add up over videos. True and false positives and negatives are instants."""

    closures: int = 0
    found: int = 0
    false_alerts: int = 0
    duration_s: float = 0.0
    unobserved_s: float = 0.0
    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0
    disagreements: tuple[Disagreement, ...] = ()

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: own + vars(other)[name] for name, own in vars(self).items()})

    @property
    def precision(self) -> float | None:
        return _share(self.true_positives, self.false_positives)

    @property
    def recall(self) -> float | None:
        return _share(self.true_positives, self.false_negatives)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.true_positives, self.false_positives + self.false_negatives)

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa over instants: how far agreement is beyond what chance would give."""
        both, neither = self.true_positives, self.true_negatives
        extra, lacking = self.false_positives, self.false_negatives
        apart = (both + extra) * (extra + neither) + (both + lacking) * (lacking + neither)
        return 2 * (both * neither - extra * lacking) / apart if apart else None

    @property
    def false_per_hour(self) -> float | None:
        """False alerts for each hour that was observed."""
        observed_s = self.duration_s - self.unobserved_s
        return 3600 * self.false_alerts / observed_s if observed_s > 0.01 else None

    @property
    def balanced_accuracy(self) -> float | None:
        specificity = _share(self.true_negatives, self.false_positives)
        if self.recall is None or specificity is None:
            return None
        return (self.recall + specificity) / 2


def tally(video: LabelledVideo, events: list[Event], duration_s: float) -> Tally:
    """Score one video by itself."""
    return tallies([video], [events], [duration_s])[0]


def tallies(
    videos: list[LabelledVideo], events: list[list[Event]], durations_s: list[float]
) -> list[Tally]:
    """Score each of a recorder's files that go on from one another.

    An episode or a label across a cut is one, and counts in the file where it starts. An instant
    counts as detected when it lies within an episode.
    """
    starts = [0.0, *accumulate(durations_s[:-1])]
    episodes = [[event.interval for event in own if not event.reason] for own in events]
    alerts = _joined(episodes, starts)
    closures = _joined((video.closures for video in videos), starts)
    unsure = _joined((video.unsure for video in videos), starts)
    counted, missed, false = (
        _by_file(spans, starts)
        for spans in (closures, _apart(closures, alerts), _apart(alerts, closures + unsure))
    )
    scored = []
    for n, video in enumerate(videos):
        times = np.arange(round(durations_s[n] * INSTANTS_HZ)) / INSTANTS_HZ
        positive, detected = within(times, video.closures), within(times, episodes[n])
        negative = ~within(times, video.closures + video.unsure, MARGIN_S)
        wrong = [Disagreement(each, missed=True) for each in missed[n]]
        wrong += [Disagreement(each, missed=False) for each in false[n]]
        own = Tally(
            closures=len(counted[n]),
            found=len(counted[n]) - len(missed[n]),
            false_alerts=len(false[n]),
            duration_s=durations_s[n],
            unobserved_s=sum(e.end_s - e.start_s for e in events[n] if e.reason),
            true_positives=int((positive & detected).sum()),
            false_positives=int((negative & detected).sum()),
            false_negatives=int((positive & ~detected).sum()),
            true_negatives=int((negative & ~detected).sum()),
            disagreements=tuple(sorted(wrong)),
        )
        scored.append(own)
    return scored


def _joined(by_file: Iterable[list[Interval]], starts: list[float]) -> list[Interval]:
    """Put the spans of files with these starts on one clock, joining two that meet at a cut."""
    joined: list[Interval] = []
    for spans, cut_s in zip(by_file, starts, strict=True):
        own = [(cut_s + start, cut_s + end) for start, end in sorted(spans)]
        if own and joined and max(own[0][0] - cut_s, cut_s - joined[-1][1]) <= MARGIN_S:
            own[0] = (joined.pop()[0], own[0][1])
        joined += own
    return joined


def _by_file(spans: list[Interval], starts: list[float]) -> list[list[Interval]]:
    """Give each span to the file in which it starts, in that file's seconds."""
    parted: list[list[Interval]] = [[] for _ in starts]
    for start, end in spans:
        n = bisect(starts, start, lo=1) - 1
        parted[n].append((round(start - starts[n], 6), round(end - starts[n], 6)))
    return parted


def _apart(spans: list[Interval], others: list[Interval]) -> list[Interval]:
    """Return the spans that none of the others comes within `MARGIN_S` of."""
    reach_s = MARGIN_S + 1e-6
    near = Cover((start - reach_s, end + reach_s) for start, end in others)
    return [span for span in spans if near.holes(*span) == [span]]


def _share(part: int, rest: int) -> float | None:
    return part / (part + rest) if part + rest else None
