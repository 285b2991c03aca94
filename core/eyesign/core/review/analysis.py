"""Analyses a video file into the journal at full speed."""

import ctypes
import math
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from eyesign.core.detection.pipeline import Pipeline, PipelineLoader, step_due
from eyesign.core.errors import EyesignError, SourceError
from eyesign.core.journal import events, people, places, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.job_queue import Job
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.journal.recordings import Recording
from eyesign.core.system.prefetch import prefetched
from eyesign.core.types import Frame, GapReason, Step, Target
from eyesign.core.video.fingerprint import changed_since, fingerprint, grew_from, state_of
from eyesign.core.video.reader import CutShortError, VideoReader

# Analysis that starts in mid-video first watches this much, to learn the neutral baseline.
WARM_UP_S = 30.0
WRITE_EVERY_S = 1.0
# Decoding runs this far ahead, to fill the time that the tracker spends on a moving face.
_PIXELS_AHEAD = 24_000_000

Progress = Callable[[float, float], None]
"""Is told the seconds done and the length (0 if unknown). It may raise to stop the analysis."""


class StillCopyingError(SourceError):
    def __init__(self) -> None:
        super().__init__("the file is still being copied or recorded: analyse it once it is whole")


def analyse(job: Job, journal: Journal, load: PipelineLoader, progress: Progress) -> Recording:
    """Analyse a file unless it has been already, going on from where an earlier try stopped.

    A recording with a `problem` was read only in part. The job's person must be in the journal:
    adding them here would bring back one who was deleted meanwhile.
    """
    state = state_of(job.path)
    try:
        with VideoReader(job.path) as reader:
            recording = _analyse(reader, job, journal, load, progress)
    except SourceError as error:
        raise StillCopyingError if changed_since(job.path, state) else error from None
    finally:
        _hand_back_memory()
    # Backup and sync programs change a file's date and nothing else.
    if changed_since(job.path, state) and fingerprint(job.path) != recording.id:
        with journal.transaction():
            if recordings.get(journal, recording.id):
                recordings.save(journal, replace(recording, problem=str(StillCopyingError())))
        raise StillCopyingError
    return recording


def steps(
    reader: VideoReader, pipeline: Pipeline, target: Target, start_s: float = 0.0
) -> Generator[Step, None, None]:
    """Every step from `start_s` on. Decoding, tracking and scoring each have a thread."""
    step_of = partial(step_due, rate_hz=pipeline.rate_hz)
    frames = reader.frames(start_s - WARM_UP_S if start_s > WARM_UP_S else None, step_of)
    ahead = max(2, min(32, _PIXELS_AHEAD // max(1, reader.pixels)))
    with (
        prefetched(_converted(frames, step_of), ahead) as pictures,
        closing(pipeline.track(pictures, target)) as tracked,
        prefetched(tracked, 16) as samples,
    ):
        first_s = start_s - 0.5 / pipeline.rate_hz
        yield from (step for step in pipeline.score(samples) if step.time_s > first_s)


def _hand_back_memory() -> None:
    """glibc keeps what each finished thread freed, so a batch would grow from file to file."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def _converted(frames: Iterator[Frame], step_of: Callable[[float], int]) -> Iterator[Frame]:
    """Convert, on this thread, just the frames that a step will look at."""
    served = -1
    for frame in frames:
        if (due := step_of(frame.time_s)) > served:
            served, _ = due, frame.image
        yield frame


def _analyse(
    reader: VideoReader, job: Job, journal: Journal, load: PipelineLoader, progress: Progress
) -> Recording:
    recording_id = fingerprint(job.path)
    earlier = recordings.get(journal, recording_id) or _partial_copy(journal, job.path)
    pipeline = load(job.person or (earlier.person if earlier else None))
    target = job.target or _last_target(journal, pipeline.person.name, earlier)
    wanted = Recording(
        id=recording_id,
        name=job.path.name,
        person=pipeline.person.name,
        started=earlier.started if earlier else reader.started.timestamp(),
        live=False,
        path=str(job.path.absolute()),
        model=pipeline.model,
        settings=pipeline.settings(target),
        length_s=reader.duration_s or 0.0,
        owner=recordings.this_process(),
    )
    while (recording := _claim(journal, wanted, earlier)) is None:
        progress(0, wanted.length_s)
        time.sleep(0.2)
    if job.target:
        places.save_target(journal, recording.person, places.VIDEOS, job.target)
    if recording.owner is None:
        return recording
    recorder = EventRecorder(recording, pipeline.event_finder())
    try:
        with closing(steps(reader, pipeline, target, recording.covered_s)) as scored:
            _record(scored, recorder, 1 / pipeline.rate_hz, journal, progress)
    except BaseException as error:
        if isinstance(error, SourceError) and earlier is None:
            recordings.delete(journal, recording.id)
        else:
            recordings.save(journal, replace(recorder.written, owner=recordings.NOBODY))
        raise
    return recorder.written


def _last_target(journal: Journal, name: str | None, earlier: Recording | None) -> Target:
    """This file's own. Or its person's, unless the file has been seen to need none."""
    if earlier:
        asked = any(e.reason is GapReason.WHICH_FACE for e in events.detected(journal, earlier))
        if earlier.target != Target() or not (asked or earlier.owner):
            return earlier.target
    return places.target_of(journal, name, places.VIDEOS) or Target()


def _record(
    scored: Iterator[Step], to: EventRecorder, step_s: float, journal: Journal, progress: Progress
) -> None:
    written, time_s = -math.inf, 0.0
    try:
        for step in scored:
            to.add(step)
            time_s = step.time_s
            progress(time_s, to.written.length_s)
            if time.monotonic() - written > WRITE_EVERY_S:
                to.write(journal)
                written = time.monotonic()
        to.finish()
    except CutShortError as error:
        for lost_s in (time_s + step_s, error.promised_s - step_s):
            to.add(Step(max(lost_s, time_s + step_s), GapReason.DAMAGED))
        to.finish(str(error))
    to.write(journal)


def _claim(journal: Journal, wanted: Recording, earlier: Recording | None) -> Recording | None:
    """Take the recording on, or return it finished, or None while somebody else works on it."""
    with journal.transaction():
        known, recording = recordings.get(journal, wanted.id), wanted
        if wanted.person and not people.find(journal, wanted.person):
            raise EyesignError("its person has been deleted or renamed")
        if known and known.is_being_written:
            return None
        if known and known.problem == str(StillCopyingError()):
            known = None
        if known and (known.model, known.settings) == (wanted.model, wanted.settings):
            if known.owner is None:
                recording = replace(known, name=wanted.name, path=wanted.path, person=wanted.person)
            elif known.covered_s > 2 * WARM_UP_S and known.length_s:
                recording = replace(wanted, covered_s=_last_quiet_s(journal, known))
        recordings.save(journal, recording)
        recordings.assign(journal, recording.id, recording.person)
        if earlier and earlier.id != recording.id:
            events.move_annotations(journal, earlier.id, recording.id)
            recordings.delete(journal, earlier.id)
        if recording.owner:
            recordings.forget_results(journal, recording.id, recording.covered_s)
    return recording


def _last_quiet_s(journal: Journal, recording: Recording) -> float:
    """Where to go on from: not in the middle of an episode, nor just as one was starting."""
    quiet_s = recording.covered_s - 1
    for event in reversed(events.detected(journal, recording)):
        if not event.reason and event.start_s < quiet_s + 1 and event.end_s > quiet_s - 1:
            quiet_s = event.start_s - 1
    return max(0, math.floor(quiet_s))


def _partial_copy(journal: Journal, path: Path) -> Recording | None:
    """The recording made from this file before all of it had arrived."""
    copying = str(StillCopyingError())
    for known in recordings.everything(journal):
        same_place = not known.live and known.path == str(path.absolute())
        if same_place and (known.problem == copying or grew_from(path, known.id)):
            return known
    return None
