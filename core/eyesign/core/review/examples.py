"""Gathers what teaching learns from: one person's episodes with verdicts, and their calm eyes."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import takewhile

import numpy as np

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import SourceError
from eyesign.core.journal import events, evidence, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.events import ReviewedEvent, Verdict
from eyesign.core.journal.recordings import Recording
from eyesign.core.review import analysis
from eyesign.core.review.playback import video_at
from eyesign.core.types import Example, Floats, Step
from eyesign.core.video.reader import VideoReader

_CALM_RECORDINGS = 10
# Reading calm eyes from video is slow, so only this much of this many recordings is read.
_REREAD_S, _REREAD_RECORDINGS = 30.0, 3
# Enough of a long episode to learn from.
_LONGEST_S = 6.0


def with_verdicts(
    journal: Journal, pipeline: Pipeline, keep: bool = True
) -> Iterator[Example | None]:
    """Each real or false episode as the pipeline's model sees it, oldest first.

    Episodes that this model did not find by itself are read from the video with `pipeline`, whose
    gate should be off. One whose video is gone gives None. With `keep`, what was read is stored in
    place of any other model's.
    """
    for recording in _theirs(journal, pipeline):
        for event in events.reviewed(journal, recording):
            if event.verdict in (Verdict.REAL, Verdict.FALSE):
                packed = _example(journal, recording, event, pipeline, keep)
                real = event.verdict is Verdict.REAL
                yield Example(*evidence.unpack(packed), real) if packed else None


def calm(journal: Journal, pipeline: Pipeline) -> Floats:
    """Features of shut eyes far from any episode, from the latest recordings."""
    latest = [r for r in _theirs(journal, pipeline) if _comparable(r, pipeline)][-_CALM_RECORDINGS:]
    return np.array([row for r in latest for _, row in _calm_of(journal, r)], np.float32)


def calm_from_video(journal: Journal, pipeline: Pipeline) -> Floats:
    """The same for a model that has not seen this person yet, at times that another found calm."""
    times = {r: sorted(t for t, _ in _calm_of(journal, r)) for r in _theirs(journal, pipeline)}
    readable = [r for r in times if times[r] and r.path and video_at(r, 0)]
    rows = []
    for recording in readable[-_REREAD_RECORDINGS:]:
        near = np.array([t for t in times[recording] if t < times[recording][0] + _REREAD_S])
        for step in _read(recording, near[0], near[-1] + 0.5, pipeline):
            if step.prediction and np.abs(near - step.time_s).min() < 0.5:
                rows.append(step.prediction.features)
    return np.array([row for row in rows if row is not None], np.float32)


def _calm_of(journal: Journal, recording: Recording) -> Iterator[tuple[float, Floats]]:
    # A sign that the detector missed looked calm to it, until somebody added the episode.
    reviewed = events.reviewed(journal, recording)
    signs = [e for e in reviewed if e.annotation and e.verdict is not Verdict.FALSE]
    for time_s, features in evidence.calm_of(journal, recording.id):
        if not any(event.start_s - 1 < time_s < event.end_s + 1 for event in signs):
            yield time_s, features


def _theirs(journal: Journal, pipeline: Pipeline) -> list[Recording]:
    return [e for e in recordings.everything(journal) if e.person == pipeline.person.name]


def _comparable(recording: Recording, pipeline: Pipeline) -> bool:
    return (recording.model, recording.eyes) == (pipeline.model, pipeline.person.eyes)


def _example(
    journal: Journal, recording: Recording, event: ReviewedEvent, pipeline: Pipeline, keep: bool
) -> bytes | None:
    """It is kept with the annotation, since the next analysis may no longer find the episode."""
    annotation, found = event.as_annotation(), None
    key = f"{pipeline.model} {pipeline.person.eyes} {event.start_s:.2f} {event.end_s:.2f}"
    if kept := events.kept_example(journal, annotation, key):
        return kept
    if _comparable(recording, pipeline):
        *_, found = evidence.of_episode(journal, recording.id, event.detected_s)
    unmoved = (event.start_s, event.end_s) == (annotation.anchor_start_s, annotation.anchor_end_s)
    packed = found
    if not (found and unmoved):
        end_s = min(event.end_s, event.start_s + _LONGEST_S)
        steps = _read(recording, event.start_s, end_s, pipeline)
        packed = evidence.pack(step.prediction for step in steps) or found
        # This file may hold only the first instant of a squeeze that goes on in the next.
        packed = found or packed if event.end_s > recording.duration_s else packed
    if packed and keep:
        events.keep_example(journal, annotation, key, packed)
    return packed


def _read(recording: Recording, start_s: float, end_s: float, pipeline: Pipeline) -> list[Step]:
    """The steps' times are the file's, which for a clip are not the recording's."""
    if video := video_at(recording, start_s):
        path, offset_s = video
        start_s, end_s = start_s - offset_s, end_s - offset_s
        with (
            suppress(SourceError),
            VideoReader(path, recording.fps) as reader,
            closing(analysis.steps(reader, pipeline, recording.target, start_s)) as steps,
        ):
            return list(takewhile(lambda step: step.time_s < end_s, steps))
    return []
