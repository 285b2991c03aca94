"""Chooses what a preview is run on: all of a person's video if it is short, or else parts of it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from eyesign.core.analysis import analysis, reading
from eyesign.core.analysis.neighbours import Neighbours
from eyesign.core.analysis.playback import video_at
from eyesign.core.journal import clips, events, evidence, face_clips, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Recording, ReviewedEvent, Verdict
from eyesign.core.types import Target
from eyesign.core.video.fingerprint import still_holds

WHOLE_S = 600.0
"""Recordings are run from start to end while together they come to no more than this."""
PARTS_S = 600.0
"""Of the others, this much is run around the verdicts."""
FACE_CLIPS_S = 300.0
"""Face clips without a verdict are run up to this, the latest first."""
_MARGIN_S, _LONGEST_S = 3.0, 30.0
# Unmarked time is sampled in this many places of the latest recordings.
_SAMPLES, _SAMPLE_S, _LATEST = 6, 30.0, 7
_SLEEPS = 2

Reviews = Mapping[Recording, list[ReviewedEvent]]
"""One person's recordings, oldest first, each with its episodes and its denied moments."""


class Extent(Enum):
    WHOLE = auto()
    PART = auto()
    CLIP = auto()
    FACE_CLIP = auto()


@dataclass(frozen=True)
class Excerpt:
    """A part of a recording that a preview runs, in the recording's seconds."""

    recording: Recording
    extent: Extent
    start_s: float
    end_s: float
    source: str
    """A video's path, or a face clip's id."""
    target: Target
    offset_s: float = 0.0
    """When its source begins."""
    before: tuple[Recording, ...] = ()
    """The recorder's files that lead up to it, the latest first."""
    warm_up_s: float = 20.0
    """Read before its start, to learn the resting face."""

    @property
    def read_from_s(self) -> float:
        return max(self.offset_s, self.start_s - self.warm_up_s)

    @property
    def length_s(self) -> float:
        """The length of all the video that must be watched for it."""
        lead_s = min(reading.WARM_UP_S, sum(each.duration_s for each in self.before))
        return lead_s + self.end_s - self.read_from_s


def reviews_of(journal: Journal, name: str | None) -> Reviews:
    theirs = [each for each in recordings.everything(journal) if each.person == name]
    return {recording: said_of(journal, recording) for recording in theirs}


def is_decided(event: ReviewedEvent) -> bool:
    return event.verdict in (Verdict.REAL, Verdict.FALSE)


def around(journal: Journal, recording: Recording, event: ReviewedEvent) -> Excerpt | None:
    """Return the excerpt around an episode, or None if there are no pictures of it.

    A face clip comes before a saved clip, since its pictures are the camera's own.
    """
    for clip in [] if recording.has_file else _face_clips(journal, recording):
        if clip.start_s - 0.5 <= event.start_s and event.start_s + 0.5 < clip.end_s:
            return clip
    if not (video := video_at(recording, event.start_s)) or not is_intact(recording):
        return None
    path, offset_s = str(video[0]), video[1]
    end_s = min(event.end_s, event.start_s + _LONGEST_S)
    if recording.has_file:
        start_s, end_s = max(0.0, event.start_s - _MARGIN_S), end_s + _MARGIN_S
        end_s = min(end_s, recording.duration_s)
        return Excerpt(recording, Extent.PART, start_s, end_s, path, recording.target)
    start_s = max(offset_s, event.start_s - clips.MARGIN_S)
    end_s += clips.MARGIN_S
    return Excerpt(recording, Extent.CLIP, start_s, end_s, path, recording.target, offset_s)


def plan(journal: Journal, reviews: Reviews) -> list[Excerpt]:
    """Choose the excerpts, oldest first. What has verdicts gets room first, then the newest."""
    marked = [r for r in reversed(list(reviews)) if any(map(is_decided, reviews[r]))]
    filmed = [r for r in reviews if r.duration_s and r.has_file]
    whole, room_s = [], WHOLE_S
    for recording in dict.fromkeys([*marked, *reversed(filmed)]):
        fits = recording.duration_s <= room_s and recording.has_file
        if fits and is_intact(recording):
            whole.append(_whole(journal, recording))
            room_s -= whole[-1].length_s
    done = {excerpt.recording for excerpt in whole}
    parts: list[Excerpt] = []
    room_s = PARTS_S
    decided = [(r, e) for r in marked if r not in done for e in reviews[r][::-1] if is_decided(e)]
    for recording, event in decided:
        if room_s > 0 and (part := around(journal, recording, event)):
            parts = _merged([*parts, part])
            room_s = PARTS_S - sum(each.length_s for each in parts)
    rest = [r for r in [r for r in filmed if r not in done][-_LATEST:] if is_intact(r)]
    parts = _merged([*parts, *_samples(rest), *_sleep(journal, rest)])
    return sorted([*whole, *parts, *_unanswered(journal, reviews, parts)], key=_order)


def said_of(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return its episodes, and the undetected moments said not to be the sign, in order."""
    found = events.reviewed(journal, recording) + events.denied(journal, recording)
    return sorted((each for each in found if not each.reason), key=lambda each: each.start_s)


def is_intact(recording: Recording) -> bool:
    """Return whether its file still holds what was analysed. Cameras use names again."""
    return recording.live or not recording.path or still_holds(recording.file, recording.id)


def _whole(journal: Journal, recording: Recording) -> Excerpt:
    """Excerpt all of it, with the lead-in and the face that analysing it again would use."""
    before, target = [], recording.target
    if not recording.live:
        before = list(Neighbours().leading_to(journal, recording, reading.LONG_WARM_UP_S))
        target = analysis.last_target(journal, recording.person, recording, before)
    path = recording.path or ""
    return Excerpt(
        recording, Extent.WHOLE, 0.0, recording.duration_s, path, target, 0.0, (*before,)
    )


def _part(recording: Recording, start_s: float) -> Excerpt:
    start_s = math.floor(max(0.0, min(start_s, recording.duration_s - _SAMPLE_S)))
    end_s = min(start_s + _SAMPLE_S, recording.duration_s)
    path = recording.path or ""
    return Excerpt(recording, Extent.PART, start_s, end_s, path, recording.target)


def _samples(long: list[Recording]) -> Iterator[Excerpt]:
    """Spread excerpts evenly over these recordings, as if they were one."""
    spacing_s = sum(each.duration_s for each in long) / _SAMPLES
    next_s = spacing_s / 2
    for recording in long:
        while next_s < recording.duration_s:
            yield _part(recording, next_s - _SAMPLE_S / 2)
            next_s += spacing_s
        next_s -= recording.duration_s


def _sleep(journal: Journal, long: list[Recording]) -> Iterator[Excerpt]:
    """Excerpt where the eyes were calmly shut, since no lesson may alert there."""
    for recording in long[-_SLEEPS:]:
        if times := sorted(time_s for time_s, _ in evidence.calm_of(journal, recording.id)):
            yield _part(recording, times[len(times) // 2] - _SAMPLE_S / 2)


def _face_clips(journal: Journal, recording: Recording) -> Iterator[Excerpt]:
    for id, start_s, end_s in face_clips.spans_in(journal, recording.id):
        yield Excerpt(recording, Extent.FACE_CLIP, start_s, end_s, id, recording.target, start_s)


def _unanswered(journal: Journal, reviews: Reviews, planned: list[Excerpt]) -> Iterator[Excerpt]:
    room_s, taken = FACE_CLIPS_S, {excerpt.source for excerpt in planned}
    for recording in (each for each in reversed(list(reviews)) if each.live and not each.has_file):
        for clip in reversed(list(_face_clips(journal, recording))):
            if room_s <= 0:
                return
            if clip.source not in taken:
                room_s -= clip.length_s
                yield clip


def _order(excerpt: Excerpt) -> tuple[float, str, float]:
    return excerpt.recording.started, excerpt.recording.id, excerpt.start_s


def _merged(parts: list[Excerpt]) -> list[Excerpt]:
    """Join excerpts that lie close, since watching on is quicker than warming up afresh."""
    merged: list[Excerpt] = []
    for part in sorted(parts, key=_order):
        last = merged[-1] if merged else None
        if last and last.source == part.source and part.read_from_s <= last.end_s:
            merged[-1] = replace(last, end_s=max(last.end_s, part.end_s))
        else:
            merged.append(part)
    return merged
