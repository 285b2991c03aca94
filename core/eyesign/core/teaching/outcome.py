"""Sets what a replay found against the verdicts, and against the time that has none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eyesign.core.detection.episodes import MERGE_S
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.journal import looks
from eyesign.core.journal.database import Journal
from eyesign.core.records import Recording
from eyesign.core.system.intervals import overlaps, touches, within
from eyesign.core.teaching.examples import Case, comparable, spans
from eyesign.core.teaching.excerpts import Excerpt, Extent, Reviews
from eyesign.core.teaching.replay import Runs
from eyesign.core.types import Floats

_NEAR_S = 0.15
# The index of this many hours, the latest first, is searched beyond what was run.
_BEYOND_S = 24 * 3600
_CHUNK_S = 900

NewAlert = tuple[Recording, float, bytes | None]
"""Where an alert begins that is due to a change, and a JPEG of its eyes."""


@dataclass(frozen=True)
class Unmarked:
    """What a change does to the time that has no verdict."""

    observed_s: float
    new: list[NewAlert]
    lost: int = 0
    """Alerts that are raised now, and would no longer be."""
    chosen: int = 0
    chosen_new: int = 0
    """Of the `chosen` kept moments, which were kept for being unusual and so give no rate."""

    @property
    def per_hour(self) -> float | None:
        return 3600 * len(self.new) / self.observed_s if self.observed_s else None


def alerts_on(case: Case, runs: Runs) -> bool | None:
    """Return whether a run alerts on it, by the journal's own rule, or None if none reached it."""
    its = {excerpt: run for excerpt, run in runs.items() if excerpt.recording == case.recording}
    if not any(
        excerpt.extent is Extent.WHOLE or span[0] - _NEAR_S <= case.event.start_s < span[1]
        for excerpt, run in its.items()
        if (span := run.reached)
    ):
        return None
    anchor = case.event.as_annotation().anchor
    return any(overlaps(anchor, each) for run in its.values() for each in run.episodes)


def on_unmarked(reviews: Reviews, plain: Runs, before: Runs, after: Runs) -> Unmarked:
    """Count the alerts that `after` has and `plain` lacks, and those only `before` has."""
    observed_s, new, lost, chosen, chosen_new = 0.0, [], 0, 0, 0
    for excerpt, run in after.items():
        recording, now = excerpt.recording, before[excerpt].episodes
        marked = spans(each for each in reviews[recording] if each.verdict)
        known = marked + plain[excerpt].episodes
        fresh = [each for each in run.episodes if not touches(each, known, _NEAR_S)]
        lost += sum(not touches(each, marked + run.episodes, _NEAR_S) for each in now)
        if excerpt.extent is not Extent.FACE_CLIP:
            observed_s += float((~within(np.array(run.observed), marked)).sum()) * run.step_s
            for start_s, end_s in fresh:
                eyes = (each for time_s, each in run.eyes.items() if start_s <= time_s <= end_s)
                new.append((recording, start_s, next(eyes, None)))
        elif run.reached:
            chosen, chosen_new = chosen + 1, chosen_new + bool(fresh)
    return Unmarked(observed_s, new, lost, chosen, chosen_new)


def beyond(
    journal: Journal,
    reviews: Reviews,
    planned: list[Excerpt],
    pipeline: Pipeline,
    scores: Callable[[Floats], Floats],
) -> Unmarked | None:
    """Search the index of long videos for looks whose `scores` reach the threshold.

    That counts too many, since some are too brief to alert.
    """
    whole = {excerpt.recording for excerpt in planned if excerpt.extent is Extent.WHOLE}
    count, alike = 0, list[NewAlert]()
    for recording in reversed(list(reviews)):
        if recording in whole or recording.live or not comparable(recording, pipeline):
            continue
        taken, last_s = spans(reviews[recording]), -np.inf
        for start_s in range(0, int(recording.covered_s) + 1, _CHUNK_S):
            if count * looks.EVERY_S >= _BEYOND_S:
                break
            if len(part := looks.of(journal, recording.id, start_s, start_s + _CHUNK_S)):
                free = ~within(part.times, taken, MERGE_S)
                over = scores(pipeline.layout.unjudged(part.looks)) >= pipeline.threshold
                times = np.append(last_s, part.times[free & over])
                starts = times[1:][np.diff(times) > MERGE_S + looks.EVERY_S]
                alike += [(recording, start_s, None) for start_s in starts.tolist()]
                count, last_s = count + int(free.sum()), times[-1]
    return Unmarked(count * looks.EVERY_S, alike) if count else None
