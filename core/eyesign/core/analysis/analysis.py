"""Analyses a video file into the journal at full speed."""

import json
import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from eyesign.core.analysis import reading
from eyesign.core.analysis.neighbours import Neighbours, draft, stored
from eyesign.core.detection.pipeline import PipelineLoader
from eyesign.core.errors import EyesignError, SourceError
from eyesign.core.journal import events, people, places, recordings
from eyesign.core.journal.database import Journal, storable
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.records import Recording
from eyesign.core.requests import Job
from eyesign.core.system.owners import NOBODY, this_process
from eyesign.core.system.times import TimeSource
from eyesign.core.types import QUESTIONS, GapReason, Step, Target
from eyesign.core.video.filming import info_of
from eyesign.core.video.fingerprint import changed_since, fingerprint, grew_from, state_of
from eyesign.core.video.reader import CutShortError, VideoReader

WRITE_EVERY_S = 1.0

Progress = Callable[[float], None]
"""Is told the share that is done. It may raise to stop the analysis."""


class StillCopyingError(SourceError):
    def __init__(self) -> None:
        super().__init__("the file is still being copied or recorded: analyse it once it is whole")


def analyse(
    job: Job,
    journal: Journal,
    load: PipelineLoader,
    progress: Progress,
    among: Neighbours | None = None,
) -> Recording:
    """Analyse a file unless it has been already, going on from where an earlier try stopped.

    A recording with a `problem` was read only in part. The job's person must be in the journal:
    adding them here would bring back one who was deleted meanwhile. `among` knows the other files
    that wait.
    """
    state, among = state_of(job.path), among or Neighbours()
    try:
        recording = _analyse(job, journal, load, progress, among)
    except SourceError as error:
        raise StillCopyingError if changed_since(job.path, state) else error from None
    finally:
        among.forget(job.path)
    # Backup and sync programs change a file's date and nothing else.
    if changed_since(job.path, state) and fingerprint(job.path) != recording.id:
        with journal.transaction():
            if recordings.get(journal, recording.id):
                recordings.save(journal, replace(recording, problem=str(StillCopyingError())))
        raise StillCopyingError
    among.link(journal, recording.id)
    return recordings.get(journal, recording.id) or recording


def _analyse(
    job: Job, journal: Journal, load: PipelineLoader, progress: Progress, among: Neighbours
) -> Recording:
    """Work out what result is wanted, claim the recording, and write what it still lacks."""
    # This names the cause if it is no video, and is remembered for the draft.
    info_of(job.path, job.fps)
    recording_id = fingerprint(job.path)
    earlier = recordings.get(journal, recording_id) or _partial_copy(journal, job.path)
    video = draft(job, earlier)
    pipeline = load(video.person)
    before = list(among.leading_to(journal, video, reading.LONG_WARM_UP_S))
    target = job.target or last_target(journal, pipeline.person.name, earlier, before)
    with VideoReader(job.path, video.fps) as reader:
        wanted = replace(
            video,
            id=recording_id,
            person=pipeline.person.name,
            model=pipeline.model,
            settings=pipeline.settings(
                target,
                fps=video.fps if reader.is_raw else None,
                assumed_fps=None if video.fps or reader.states_rate else reader.fps,
                speed=None if reader.speed == 1 else round(reader.speed, 3),
                after_a_cut=bool(before),
            ),
            owner=this_process(),
        )
        tick = partial(progress, 0)
        finished = earlier and earlier.id == recording_id and not (earlier.owner or earlier.problem)
        if not (earlier and finished and _is_as_good(earlier, wanted)):
            wanted = _with_clock_checked(wanted, tick)
        while (recording := _claim(journal, job, wanted, earlier)) is None:
            tick()
            time.sleep(0.2)
        if job.target:
            places.save_target(journal, recording.person, places.VIDEOS, job.target)
        if recording.owner is None:
            return recording
        recorder = EventRecorder(recording, pipeline.event_finder())
        if before and not recording.covered_s:
            scored = reading.steps_after(before, video, pipeline, target, tick)
        else:
            reader.retimed = recording.retimed
            scored = reading.steps_from(reader, pipeline, target, recording.covered_s)
        try:
            with closing(scored):
                _record(scored, recorder, 1 / pipeline.rate_hz, journal, progress)
        except BaseException as error:
            if isinstance(error, SourceError) and earlier is None:
                recordings.delete(journal, recording.id)
            else:
                recordings.save(journal, replace(recorder.written, owner=NOBODY))
            raise
    return recorder.written


def _with_clock_checked(video: Recording, tick: Callable[[], object]) -> Recording:
    """Add to its settings what is wrong with its timestamps. That decodes no picture."""
    with VideoReader(video.file) as reader:
        doubt, retimed = reader.check_clock(tick)
    if not doubt:
        return video
    found = {"clock": doubt, "retimed": retimed}
    return replace(video, settings=json.dumps(json.loads(video.settings) | found))


def last_target(
    journal: Journal, name: str | None, earlier: Recording | None, before: list[Recording]
) -> Target:
    """Return the file's own target, or else that of the file before or of its person.

    A file that was analysed whole without one needs none.
    """
    if earlier:
        asked = any(e.reason in QUESTIONS for e in events.detected(journal, earlier))
        if earlier.target != Target() or not (asked or earlier.owner):
            return earlier.target
    last = next((known for video in before if (known := stored(journal, video))), None)
    if last and last.target != Target():
        return last.target
    return places.target_of(journal, name, places.VIDEOS) or Target()


def _record(
    scored: Iterator[Step], to: EventRecorder, step_s: float, journal: Journal, progress: Progress
) -> None:
    written, time_s = time.monotonic(), 0.0
    try:
        for step in scored:
            to.add(step)
            time_s = step.time_s
            progress(min(1, time_s / (to.written.length_s or math.inf)))
            if time.monotonic() - written >= WRITE_EVERY_S:
                to.write(journal)
                written = time.monotonic()
        to.finish()
    except CutShortError as error:
        for lost_s in (time_s + step_s, error.promised_s - step_s):
            to.add(Step(max(lost_s, time_s + step_s), GapReason.DAMAGED))
        to.finish(str(error))
    to.write(journal)


def _claim(
    journal: Journal, job: Job, wanted: Recording, earlier: Recording | None
) -> Recording | None:
    """Take the recording on, or return it finished, or None while somebody else works on it."""
    with journal.transaction():
        known, recording = recordings.get(journal, wanted.id), wanted
        if wanted.person and not people.find(journal, wanted.person):
            raise EyesignError("its person has been deleted or renamed")
        if known and known.is_being_written:
            return None
        if known and not (known.time_source is TimeSource.USER and job.start is None):
            recordings.set_filmed(journal, known.id, wanted.filmed)
        if known and known.duration_s and wanted.fps and known.fps != wanted.fps:
            events.stretch_annotations(journal, known.id, wanted.length_s / known.duration_s)
        if known and known.problem == str(StillCopyingError()):
            known = None
        if known and _is_as_good(known, wanted):
            if known.owner is None:
                recording = replace(known, name=wanted.name, path=wanted.path, person=wanted.person)
            elif known.covered_s > 2 * reading.WARM_UP_S and known.length_s:
                covered_s = _last_quiet_s(journal, known)
                recording = replace(wanted, settings=known.settings, covered_s=covered_s)
        recordings.save(journal, recording)
        recordings.assign(journal, recording.id, recording.person)
        if earlier and earlier.id != recording.id:
            events.move_annotations(journal, earlier.id, recording.id)
            recordings.delete(journal, earlier.id)
        if recording.owner:
            recordings.forget_results(journal, recording.id, recording.covered_s)
    return recording


def _is_as_good(known: Recording, wanted: Recording) -> bool:
    """Return whether a stored result may stand. One that warmed up on a file now gone may."""
    # These two describe the file, and are not choices that shape its result.
    had, asked = (
        json.loads(each.settings) | {"clock": None, "retimed": None} for each in (known, wanted)
    )
    return known.model == wanted.model and had in (asked, asked | {"after_a_cut": True})


def _last_quiet_s(journal: Journal, recording: Recording) -> float:
    """Return where to go on from: not within an episode, nor just as one was starting."""
    quiet_s = recording.covered_s - 1
    for event in reversed(events.detected(journal, recording)):
        if not event.reason and event.start_s < quiet_s + 1 and event.end_s > quiet_s - 1:
            quiet_s = event.start_s - 1
    return max(0, math.floor(quiet_s))


def _partial_copy(journal: Journal, path: Path) -> Recording | None:
    """Find the recording made from this file before all of it had arrived."""
    copying = str(StillCopyingError())
    for known in recordings.of_files_named(journal, storable(path.name)):
        same_place = known.path == str(path.absolute())
        if same_place and (known.problem == copying or grew_from(path, known.id)):
            return known
    return None
