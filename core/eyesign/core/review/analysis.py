"""Analyses a video file into the journal at full speed."""

import ctypes
import json
import math
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from eyesign.core.detection.pipeline import Judge, Observer, step_due
from eyesign.core.detection.spec import Equip, Equipment
from eyesign.core.errors import SourceError
from eyesign.core.face.following import Follower
from eyesign.core.journal import events, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.job_queue import Job
from eyesign.core.journal.recorder import Scribe
from eyesign.core.journal.recordings import Entry
from eyesign.core.system.prefetch import prefetched
from eyesign.core.types import Aim, Frame, Kind, Reason, Step
from eyesign.core.video.fingerprint import changed_since, fingerprint, grew_from, state_of
from eyesign.core.video.reader import CutShortError, Recording

# Analysis that starts in mid-video first watches this much, to learn the resting look.
_WARM_UP_S = 30.0
_WRITE_EVERY_S = 1.0
# Decoding runs this far ahead, to fill the time that the tracker spends on a moving face.
_PIXELS_AHEAD = 24_000_000

Progress = Callable[[float, float], None]
"""Is told the seconds done and the length (0 if unknown). It may raise to stop the analysis."""


class StillCopyingError(SourceError):
    def __init__(self) -> None:
        super().__init__("the file is still being copied or recorded: analyse it once it is whole")


def analyse(job: Job, journal: Journal, equip: Equip, progress: Progress) -> Entry:
    """Analyse a file unless it has been already, going on from where an earlier try stopped.

    An entry with a `problem` was read only in part.
    """
    state = state_of(job.path)
    try:
        with Recording(job.path) as recording:
            entry = _analyse(recording, job, journal, equip, progress)
    except SourceError as error:
        raise StillCopyingError if changed_since(job.path, state) else error from None
    finally:
        _hand_back_memory()
    if changed_since(job.path, state):
        recordings.save(journal, replace(entry, problem=str(StillCopyingError())))
        raise StillCopyingError
    return entry


def steps(
    recording: Recording, equipment: Equipment, aim: Aim, start_s: float = 0.0
) -> Generator[Step, None, None]:
    """Every step from `start_s` on. Decoding, tracking and scoring each have a thread."""
    detector = equipment.make_detector()
    judge = Judge(detector)
    step_of = partial(step_due, rate_hz=detector.rate_hz)
    frames = recording.frames(start_s - _WARM_UP_S if start_s > _WARM_UP_S else None, step_of)
    ahead = max(2, min(32, _PIXELS_AHEAD // max(1, recording.pixels)))
    with closing(equipment.make_tracker()) as tracker:
        follower = Follower(tracker, aim.area, aim.spot)
        observer = Observer(follower, detector.rate_hz, detector.crop_size)
        with (
            prefetched(_converted(frames, step_of), ahead) as pictures,
            prefetched((o for frame in pictures for o in observer.observe(frame)), 16) as seen,
        ):
            for observation in seen:
                step = judge.score(observation)
                if step.time_s > start_s - 0.5 / detector.rate_hz:
                    yield step


def aim_of(entry: Entry) -> Aim:
    return Aim.from_stored(json.loads(entry.settings)["aim"])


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
    recording: Recording, job: Job, journal: Journal, equip: Equip, progress: Progress
) -> Entry:
    entry_id = fingerprint(job.path)
    earlier = recordings.get(journal, entry_id) or _partial_copy(journal, job.path)
    equipment = equip(job.person or (earlier.person if earlier else None))
    aim = job.aim or (aim_of(earlier) if earlier else Aim())
    wanted = Entry(
        id=entry_id,
        name=job.path.name,
        person=equipment.person.name,
        started=earlier.started if earlier else recording.started.timestamp(),
        live=False,
        path=str(job.path.absolute()),
        model=equipment.model,
        settings=equipment.settings(aim),
        length_s=recording.duration_s or 0.0,
        owner=recordings.this_process(),
    )
    while (entry := _claim(journal, wanted, earlier)) is None:
        progress(0, wanted.length_s)
        time.sleep(0.2)
    if entry.owner is None:
        return entry
    scribe = Scribe(entry, equipment.threshold, equipment.rate_hz)
    try:
        with closing(steps(recording, equipment, aim, entry.covered_s)) as judged:
            _transcribe(judged, scribe, equipment.rate_hz, journal, progress)
    except BaseException as error:
        if isinstance(error, SourceError) and earlier is None:
            recordings.delete(journal, entry.id)
        else:
            recordings.save(journal, replace(scribe.written, owner=recordings.NOBODY))
        raise
    return scribe.written


def _transcribe(
    judged: Iterator[Step], scribe: Scribe, rate_hz: float, journal: Journal, progress: Progress
) -> None:
    written, time_s = -math.inf, 0.0
    try:
        for step in judged:
            scribe.add(step)
            time_s = step.time_s
            progress(time_s, scribe.written.length_s)
            if time.monotonic() - written > _WRITE_EVERY_S:
                scribe.write(journal)
                written = time.monotonic()
        scribe.finish()
    except CutShortError as error:
        for lost_s in (time_s + 1 / rate_hz, error.promised_s - 1 / rate_hz):
            scribe.add(Step(max(lost_s, time_s + 1 / rate_hz), None, None, Reason.DAMAGED))
        scribe.finish(str(error))
    scribe.write(journal)


def _claim(journal: Journal, wanted: Entry, earlier: Entry | None) -> Entry | None:
    """Take the entry on, or return it finished, or None while somebody else is working on it."""
    with journal.transaction():
        known, entry = recordings.get(journal, wanted.id), wanted
        if known and known.owner and recordings.is_running(known.owner):
            return None
        if known and (known.model, known.settings) == (wanted.model, wanted.settings):
            if known.owner is None:
                entry = replace(known, name=wanted.name, path=wanted.path, person=wanted.person)
            elif known.covered_s > 2 * _WARM_UP_S and known.length_s:
                entry = replace(wanted, covered_s=_last_quiet_s(journal, known))
        recordings.save(journal, entry)
        recordings.assign(journal, entry.id, entry.person)
        if earlier and earlier.id != entry.id:
            journal.run("UPDATE marks SET recording = ? WHERE recording = ?", entry.id, earlier.id)
            recordings.delete(journal, earlier.id)
        if entry.owner:
            recordings.forget_results(journal, entry.id, entry.covered_s)
    return entry


def _last_quiet_s(journal: Journal, entry: Entry) -> float:
    """Where to go on from: not in the middle of an episode, nor just as one was starting."""
    quiet_s = entry.covered_s - 1
    for item in reversed(events.detected(journal, entry)):
        if item.kind is Kind.CLOSURE and item.start_s < quiet_s + 1 and item.end_s > quiet_s - 1:
            quiet_s = item.start_s - 1
    return max(0, math.floor(quiet_s))


def _partial_copy(journal: Journal, path: Path) -> Entry | None:
    """The entry made from this file before all of it had arrived."""
    for entry in recordings.everything(journal):
        same_place = not entry.live and entry.path == str(path.absolute())
        if same_place and (entry.problem == str(StillCopyingError()) or grew_from(path, entry.id)):
            return entry
    return None
