"""Where one of a recorder's files ends and the next begins.

Each file keeps its own part of a squeeze across the cut. The parts are stored so that they touch
the cut, and that alone tells `events.reviewed` that they are one episode.
"""

from dataclasses import replace

import numpy as np

from eyesign.core.detection.episodes import MIN_EPISODE_S, EventFinder
from eyesign.core.journal import events, evidence, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Recording, new_annotation
from eyesign.core.system.intervals import overlaps
from eyesign.core.types import Event, GapReason

# Longer than an episode takes to begin, or to be given up.
_NEAR_S = 1.0
_EXACT_S = 1e-3


def link(journal: Journal, before: Recording | None, after: Recording) -> None:
    """Make `after` go on from `before`, or from nothing."""
    with journal.transaction():
        if after.follows and (old := recordings.get(journal, after.follows)):
            _drop_parts(journal, old, after)
        if before and (rival := recordings.after(journal, before)) and rival.id != after.id:
            link(journal, None, rival)
        query = "UPDATE recordings SET follows = ? WHERE id = ?"
        journal.run(query, before and before.id, after.id)
        if before and not (before.owner or after.owner):
            _join(journal, before, after)


def _drop_parts(journal: Journal, before: Recording, after: Recording) -> None:
    """Delete the parts at a cut that are no episode by themselves."""
    slight = "recording = ? AND kind = 'closure' AND (end_s - start_s < ? OR peak_score < ?)"
    for recording, edge in ((before, "start_s > 0"), (after, "start_s = 0")):
        limits = (MIN_EPISODE_S - _EXACT_S, recording.threshold - _EXACT_S)
        query = f"DELETE FROM events WHERE {slight} AND {edge} RETURNING start_s"
        for (start_s,) in journal.run(query, recording.id, *limits):
            # Its pictures may be the other file's.
            query = "DELETE FROM evidence WHERE recording = ? AND start_s = ?"
            journal.run(query, recording.id, start_s)


def _join(journal: Journal, before: Recording, after: Recording) -> None:
    """If a squeeze goes across their cut, store its two parts so that they touch it."""
    if not (whole := _across(journal, before, after)):
        return
    cut_s = before.covered_s
    signs = [each.sign for each in _episodes(journal, before) if each.end_s > whole.start_s]
    signs += [each.sign for each in _episodes(journal, after) if each.start_s < whole.end_s - cut_s]
    whole.sign = signs[0] if signs and all(signs) else None
    first = replace(whole, end_s=cut_s)
    rest = replace(whole, start_s=0.0, end_s=round(whole.end_s - cut_s, 6))
    covered = "recording = ? AND start_s < ?"
    for recording, part in ((before, first), (after, rest)):
        trace = evidence.trace_of(journal, recording.id)
        times = trace["time_s"] + _EXACT_S
        scores = trace["score"][(times > part.start_s) & (times < part.end_s)].tolist()
        own = [
            each.peak_score or 0.0
            for each in _episodes(journal, recording)
            if overlaps(each.interval, part.interval)
        ]
        if part is rest:
            journal.run(
                f"DELETE FROM events WHERE kind = 'closure' AND {covered}", after.id, rest.end_s
            )
        peak = max(own or [score for score in scores if not np.isnan(score)], default=0.0)
        events.save(journal, recording.id, replace(part, peak_score=peak))
    # A part that was too short to be an episode has no pictures of its own.
    for recording, part in ((before, first), (after, rest)):
        journal.run(
            "INSERT OR IGNORE INTO evidence SELECT ?, ?, before, during, example FROM evidence "
            f"WHERE {covered} ORDER BY start_s LIMIT 1",
            *(recording.id, part.start_s, after.id, rest.end_s),
        )
    _carry_annotation(journal, before, first, after, rest)


def _episodes(journal: Journal, recording: Recording) -> list[Event]:
    return [event for event in events.detected(journal, recording) if not event.reason]


def _across(journal: Journal, before: Recording, after: Recording) -> Event | None:
    """Return the episode that one unbroken file would have over the cut, in `before`'s seconds."""
    cut_s, earlier = before.covered_s, evidence.trace_of(journal, before.id)
    if not len(earlier):
        return None
    finder = EventFinder(after.threshold, cut_s - float(earlier["time_s"][-1]))
    from_s = cut_s - _NEAR_S
    episodes = _episodes(journal, before)
    if episodes and (last := episodes[-1]).end_s > from_s:
        finder.episode = Event(last.start_s, last.end_s, last.peak_score)
        from_s = last.end_s
    later = evidence.trace_of(journal, after.id)
    found: list[Event] = []
    for offset_s, trace in ((0, earlier[earlier["time_s"] > from_s - _EXACT_S]), (cut_s, later)):
        for step in trace:
            time_s, score = offset_s + float(step["time_s"]), float(step["score"])
            found += finder.step(time_s, GapReason.NO_FACE if np.isnan(score) else score)
            if time_s > cut_s + _NEAR_S and not (finder.episode and finder.episode.start_s < cut_s):
                break
    over = (
        e for e in [*found, *finder.finish()] if e.start_s + _EXACT_S < cut_s < e.end_s - _EXACT_S
    )
    return next((event for event in over if not event.reason), None)


def _carry_annotation(
    journal: Journal, before: Recording, first: Event, after: Recording, rest: Event
) -> None:
    """Copy the later part's annotation to the first part, unless that has its own."""
    said = events.annotations_over(journal, after.id, rest.interval)
    if said and not events.annotations_over(journal, before.id, first.interval):
        new = new_annotation(before.id, first.start_s, first.end_s)
        events.save_annotation(journal, replace(new, verdict=said[0].verdict, note=said[0].note))
