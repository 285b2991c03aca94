"""Gathers what teaching learns from: one person's judged episodes, and their calm shut eyes."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile

import numpy as np

from eyesign.core.detection.spec import PipelineSpec
from eyesign.core.errors import SourceError
from eyesign.core.journal import events, evidence, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.events import ReviewedEvent, Verdict
from eyesign.core.journal.recordings import Recording
from eyesign.core.review import analysis
from eyesign.core.review.footage import footage_at
from eyesign.core.types import Floats
from eyesign.core.video.reader import VideoReader

_CALM_RECORDINGS = 10
# Enough of a long episode to learn from.
_LONGEST_S = 6.0


def judged(journal: Journal, pipeline: PipelineSpec) -> Iterator[tuple[Floats, bool]]:
    """Each real or false episode's `evidence.example_row`s and whether it is real, oldest first.

    Episodes that the detector did not find by itself are read from the video, once, with
    `pipeline`, whose gate should be off. Those whose video is gone are left out.
    """
    for recording in _theirs(journal, pipeline):
        for event in events.reviewed(journal, recording):
            if event.verdict in (Verdict.REAL, Verdict.FALSE):
                packed = _example(journal, recording, event, pipeline)
                if packed:
                    yield evidence.unpack(packed), event.verdict is Verdict.REAL


def calm(journal: Journal, pipeline: PipelineSpec) -> Floats:
    """Features of shut eyes far from any episode, from the latest recordings."""
    comparable = [
        recording for recording in _theirs(journal, pipeline) if _comparable(recording, pipeline)
    ]
    kept = []
    for recording in comparable[-_CALM_RECORDINGS:]:
        # A sign that the detector missed looked calm to it, until somebody added the episode.
        signs = [
            event
            for event in events.reviewed(journal, recording)
            if event.annotation and event.verdict is not Verdict.FALSE
        ]
        for time_s, packed in journal.run(
            "SELECT time_s, example FROM calm WHERE recording = ?", recording.id
        ):
            if not any(event.start_s - 1 < time_s < event.end_s + 1 for event in signs):
                kept.append(evidence.unpack(packed)[0, 1:])
    return np.array(kept, np.float32)


def _theirs(journal: Journal, pipeline: PipelineSpec) -> list[Recording]:
    return [e for e in recordings.everything(journal) if e.person == pipeline.person.name]


def _comparable(recording: Recording, pipeline: PipelineSpec) -> bool:
    eyes = json.loads(recording.settings)["eyes"]
    return bool(recording.model == pipeline.model and eyes == pipeline.person.eyes)


def _example(
    journal: Journal, recording: Recording, event: ReviewedEvent, pipeline: PipelineSpec
) -> bytes | None:
    """It is kept with the mark, since the next analysis may no longer find the episode."""
    annotation = event.as_annotation()
    source = f"{pipeline.model} {pipeline.person.eyes} {event.start_s:.2f} {event.end_s:.2f}"
    rows = journal.run(
        "SELECT example FROM marks WHERE id = ? AND example_source = ?", annotation.id, source
    )
    if rows:
        return bytes(rows[0]["example"])
    found = None
    if _comparable(recording, pipeline) and event.detected_s is not None:
        rows = journal.run(
            "SELECT example FROM evidence WHERE recording = ? AND start_s = ?",
            recording.id,
            event.detected_s,
        )
        found = rows[0]["example"] if rows else None
    unmoved = (annotation.start_s, annotation.end_s) == (
        annotation.anchor_start_s,
        annotation.anchor_end_s,
    )
    packed: bytes | None = (
        found if found and unmoved else _read(recording, event, pipeline) or found
    )
    if packed:
        journal.run(
            "UPDATE marks SET example_source = ?, example = ? WHERE id = ?",
            source,
            packed,
            annotation.id,
        )
    return packed


def _read(recording: Recording, event: ReviewedEvent, pipeline: PipelineSpec) -> bytes | None:
    if not (footage := footage_at(recording, event.start_s)):
        return None
    path, offset_s = footage
    start_s, end_s = (
        event.start_s - offset_s,
        min(event.end_s, event.start_s + _LONGEST_S) - offset_s,
    )
    try:
        with (
            VideoReader(path) as reader,
            closing(
                analysis.steps(reader, pipeline, analysis.target_of(recording), start_s)
            ) as steps,
        ):
            rows = [evidence.example_row(s) for s in takewhile(lambda s: s.time_s < end_s, steps)]
    except SourceError:
        return None
    return evidence.pack([row for row in rows if row is not None])
