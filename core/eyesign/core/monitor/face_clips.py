"""Keeps face clips of some live moments that did not alert, within a size for each night."""

import math
import uuid
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from eyesign.core.detection import peaks
from eyesign.core.journal import face_clips
from eyesign.core.journal.database import Journal, look_up
from eyesign.core.journal.face_clips import QuietClip
from eyesign.core.journal.looks import Looks
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.recording import LiveRecording
from eyesign.core.monitor.writer import Writer
from eyesign.core.settings import Settings
from eyesign.core.system.intervals import touches
from eyesign.core.types import FeatureLayout

T = TypeVar("T")
# Each camera offers its most striking moment of so many seconds, once it has seen what came after.
_EVERY_S, _SETTLED_S = 5.0, 2.0
_BEFORE_S, _LONGEST_S, _AFTER_S = 1.5, 2.5, 0.5
# Less than this is a resting face. Widened eyes may be little more.
_UNUSUAL = 0.2
_CLEAR_OF_EPISODES_S = 1.0
# So many moments may look alike before they count as repeats: a sign is taught from about five.
_ALIKE = 5
_CATCH_UP_S = 2.0


def keep(monitors: Iterable[CameraMonitor], settings: Settings, writer: Writer) -> None:
    """Offer each camera's most striking new moment. Only the chores thread calls this."""
    for monitor in monitors:
        live = monitor.recordings[-1]
        # A file is indexed whole, and has its own pictures.
        if monitor.worker.is_file or not settings.moments:
            live.searched = None
            continue
        # Nothing is kept from before the caregiver agreed.
        now_s = monitor.until_s - live.origin_s
        from_s, free_s = live.searched = live.searched or (now_s, now_s)
        if (to_s := now_s - _SETTLED_S) - from_s >= _EVERY_S:
            live.searched = (to_s, free_s)
            if found := _most_striking(live, max(from_s, free_s), to_s):
                live.searched = (to_s, found.end_s)
                _offer(live, found, settings, writer)


def prune(now: float, settings: Settings, writer: Writer) -> None:
    """Delete those that are past their days, or over a size that has been lowered."""

    def gone(journal: Journal) -> set[str]:
        ids = set(face_clips.filmed_before(journal, now - settings.moment_days * 86400))
        for night, size in face_clips.sizes(journal).items():
            if size > _room(settings):
                left = [each for each in face_clips.of_night(journal, night) if each.id not in ids]
                ids |= {each.id for each in surplus(left, _room(settings), None)}
        return ids

    for id in _read(writer, gone) or ():
        writer.put(face_clips.delete, id)


def _offer(live: LiveRecording, new: QuietClip, settings: Settings, writer: Writer) -> None:
    pipeline, night = live.pipeline, night_of(new.started + new.start_s, settings)
    until_s = min(new.end_s, new.start_s + _LONGEST_S) + _AFTER_S
    steps = [s for s in live.steps(new.start_s - _BEFORE_S) if s.time_s < until_s]
    samples = face_clips.pack(steps, pipeline.crop, pipeline.rate_hz, exact=False)
    new = replace(new, end_s=min(new.end_s, until_s), size=len(samples))
    if (others := _read(writer, lambda journal: face_clips.of_night(journal, night))) is None:
        return
    if new not in (gone := surplus([*others, new], _room(settings), pipeline.layout)):
        for each in gone:
            writer.put(face_clips.delete, each.id)
        writer.put(face_clips.add_quiet, new, night, (steps[0].time_s, until_s), samples)


def _read(writer: Writer, read: Callable[[Journal], T]) -> T | None:
    """Return None while the journal is behind, since its clips are then not all counted."""
    writer.catch_up(_CATCH_UP_S)
    return None if writer.problem else look_up(read)


def _room(settings: Settings) -> int:
    return settings.moment_megabytes * 1_000_000


def night_of(moment: float, settings: Settings) -> str:
    """Return the day on which its night began. The daytime after shares that night's size."""
    return str(settings.hours.latest(moment).day)


def surplus(kept: list[QuietClip], room: int, layout: FeatureLayout | None) -> list[QuietClip]:
    """Return the clips that must go so that the rest fit.

    Each is taken from the person who has most, in their fullest hour, so that neither one bed nor
    the evening crowds out the rest. There it is the one that is most usual and most often kept.
    """
    left, gone = list(kept), list[QuietClip]()
    while sum(each.size for each in left) > room:
        person = Counter(each.person for each in left).most_common(1)[0][0]
        theirs = [each for each in left if each.person == person]
        hour = Counter(map(_hour, theirs)).most_common(1)[0][0]
        crowd = [each for each in theirs if _hour(each) == hour]
        worth = np.array([each.unusual for each in crowd])
        if layout and len({each.source for each in theirs}) == 1:
            apart = layout.distances(*(np.array([e.look for e in c]) for c in (crowd, theirs)))
            worth = 0.25 * worth + np.sort(apart, axis=1)[:, min(_ALIKE, len(theirs) - 1)]
        gone.append(crowd[int(worth.argmin())])
        left.remove(gone[-1])
    return gone


def _hour(moment: QuietClip) -> int:
    return math.floor((moment.started + moment.start_s) / 3600)


def _most_striking(live: LiveRecording, from_s: float, to_s: float) -> QuietClip | None:
    """Return the most unusual moment that begins in this time and is near no episode."""
    if not len(seen := Looks.of_steps(live.steps(0))):
        return None
    pipeline, recording, episodes = live.pipeline, live.row, live.episodes(0)
    measure = peaks.departures(seen.looks, seen.looks, pipeline.layout)
    for peak in peaks.striking(seen.times, measure):
        if peak.strength < _UNUSUAL:
            break
        alerted = touches(peak.interval, (e.interval for e in episodes), _CLEAR_OF_EPISODES_S)
        if from_s <= peak.start_s < to_s and not alerted:
            # Of a long one, the strongest part.
            start_s = max(peak.start_s, seen.times[peak.looks.start] - _LONGEST_S / 2)
            return QuietClip(
                id=uuid.uuid4().hex,
                recording_id=recording.id,
                start_s=float(start_s),
                end_s=peak.end_s,
                source=face_clips.source_of(pipeline.model, pipeline.person.eyes),
                look=seen.looks[peak.looks].mean(0),
                unusual=float(measure[peak.looks].mean()),
                score=float(seen.scores[peak.looks].mean()),
                size=0,
                person=recording.person,
                started=recording.started,
            )
    return None
