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
from eyesign.core.types import Example, Floats
from eyesign.core.video.reader import VideoReader

_CALM_RECORDINGS = 10
# Enough of a long episode to learn from.
_LONGEST_S = 6.0


def with_verdicts(journal: Journal, pipeline: Pipeline) -> Iterator[Example]:
    """Each real or false episode, oldest first.

    Episodes that the detector did not find by itself are read from the video, once, with
    `pipeline`, whose gate should be off. Those whose video is gone are left out.
    """
    for recording in _theirs(journal, pipeline):
        for event in events.reviewed(journal, recording):
            decided = event.verdict in (Verdict.REAL, Verdict.FALSE)
            if decided and (packed := _example(journal, recording, event, pipeline)):
                yield Example(*evidence.unpack(packed), event.verdict is Verdict.REAL)


def calm(journal: Journal, pipeline: Pipeline) -> Floats:
    """Features of shut eyes far from any episode, from the latest recordings."""
    comparable = [each for each in _theirs(journal, pipeline) if _comparable(each, pipeline)]
    kept = []
    for recording in comparable[-_CALM_RECORDINGS:]:
        # A sign that the detector missed looked calm to it, until somebody added the episode.
        reviewed = events.reviewed(journal, recording)
        signs = [e for e in reviewed if e.annotation and e.verdict is not Verdict.FALSE]
        for time_s, features in evidence.calm_of(journal, recording.id):
            if not any(event.start_s - 1 < time_s < event.end_s + 1 for event in signs):
                kept.append(features)
    return np.array(kept, np.float32)


def _theirs(journal: Journal, pipeline: Pipeline) -> list[Recording]:
    return [e for e in recordings.everything(journal) if e.person == pipeline.person.name]


def _comparable(recording: Recording, pipeline: Pipeline) -> bool:
    return (recording.model, recording.eyes) == (pipeline.model, pipeline.person.eyes)


def _example(
    journal: Journal, recording: Recording, event: ReviewedEvent, pipeline: Pipeline
) -> bytes | None:
    """It is kept with the annotation, since the next analysis may no longer find the episode."""
    annotation, found = event.as_annotation(), None
    key = f"{pipeline.model} {pipeline.person.eyes} {event.start_s:.2f} {event.end_s:.2f}"
    if kept := events.kept_example(journal, annotation, key):
        return kept
    if _comparable(recording, pipeline):
        *_, found = evidence.of_episode(journal, recording.id, event.detected_s)
    unmoved = (event.start_s, event.end_s) == (annotation.anchor_start_s, annotation.anchor_end_s)
    if packed := found if found and unmoved else _read(recording, event, pipeline) or found:
        events.keep_example(journal, annotation, key, packed)
    return packed


def _read(recording: Recording, event: ReviewedEvent, pipeline: Pipeline) -> bytes | None:
    if video := video_at(recording, event.start_s):
        path, offset_s = video
        start_s = event.start_s - offset_s
        end_s = min(event.end_s - offset_s, start_s + _LONGEST_S)
        with (
            suppress(SourceError),
            VideoReader(path) as reader,
            closing(analysis.steps(reader, pipeline, recording.target, start_s)) as steps,
        ):
            return evidence.pack(s.prediction for s in takewhile(lambda s: s.time_s < end_s, steps))
    return None
