"""Analyses many videos: a command's, or the window's queue. One that fails stops no other."""

import logging
import math
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Protocol

import psutil

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.analysis.analysis import Progress, StillCopyingError, analyse
from eyesign.core.analysis.retiming import starting_at
from eyesign.core.analysis.sequence import Sequence
from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline, ProfileError
from eyesign.core.errors import EyesignError, JournalError
from eyesign.core.exports.results import result_paths, write_results
from eyesign.core.journal import events, job_queue, people, places, recordings
from eyesign.core.journal.damage import repair_if_damaged
from eyesign.core.journal.database import Journal
from eyesign.core.monitor.snapshot import stale_notice
from eyesign.core.records import Job, Recording, ReviewedEvent
from eyesign.core.types import Target
from eyesign.core.video.discovery import videos_in

_CHECK_EVERY_S = 0.3


@dataclass(frozen=True)
class Analysed:
    """One video's result."""

    video: Path
    recording: Recording
    events: list[ReviewedEvent]
    """As the detector found them."""
    before: Recording | None
    """The recorder's file that it goes on from."""
    continues: bool
    """Its first episode began in that file."""
    stem: Path | None
    """What the names of its result files begin with."""


class Listener(Protocol):
    """Receives a batch's progress, warnings and results, from several threads."""

    def warn(self, text: str) -> None: ...

    def bar(self, title: str) -> AbstractContextManager[Progress]: ...

    def report(self, result: Analysed) -> None: ...


@dataclass
class Batch:
    config: PipelineConfig
    person: str | None = None
    target: Target | None = None
    out: Path | None = None
    frames: bool = False
    start: float | None = None
    fps: float | None = None
    adapt: Callable[[Path, Pipeline], Pipeline] = lambda _, pipeline: pipeline
    """May change the pipeline that a video is given to."""
    _sequence: Sequence = field(default_factory=Sequence)
    _stems: dict[Path, Path] = field(default_factory=dict)
    _warn: Callable[[str], object] = logging.getLogger(__name__).info
    _failed: bool = False
    _told: set[str | None] = field(default_factory=set)
    _journal_path: Path | None = None
    _stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, paths: list[Path], jobs: int, listener: Listener) -> bool:
        """Analyse `jobs` videos at a time, and return whether every input was read whole."""
        self._listener, self._warn = listener, listener.warn
        videos = self._videos(paths)
        work = [Job(video, self.person, self.target, fps=self.fps) for video in videos]
        work = work if self.start is None else starting_at(work, self.start)
        with (
            tempfile.TemporaryDirectory() as scratch,
            listener.bar(f"{len(videos)} videos") as whole,
            ThreadPoolExecutor(jobs) as pool,
        ):
            self._choose_journal(Path(scratch))
            self._meet_person()
            self._name_results(videos)
            neighbours = self._neighbours(work)
            left = {video.absolute() for video in videos}
            unreported: dict[Path, Recording] = {}
            try:
                running = {pool.submit(self._analyse, job): job.path for job in work}
                for done in as_completed(running):
                    left.remove(running[done].absolute())
                    if recording := done.result():
                        unreported[running[done]] = recording
                    # A file's part of a squeeze across a cut is known once both sides are.
                    for video in [v for v in unreported if not neighbours[v] & left]:
                        self._report(video, unreported.pop(video))
                    whole(len(videos) - len(left), len(videos))
            finally:
                self._stopping.set()
                pool.shutdown(wait=False, cancel_futures=True)
                for video, recording in unreported.items():
                    self._report(video, recording)
        return not self._failed

    def work_queue(self, parent: int) -> None:
        """Analyse the journal's queue for the window's process, at a priority that spares watching.

        Progress goes to standard output, a line at a time: the share done, a tab and the URI.
        """
        own, window = psutil.Process(), psutil.Process(parent)
        if sys.platform == "win32":
            own.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            own.nice(max(10, own.nice()))
        with Journal() as journal:
            while window.is_running() and (waiting := job_queue.waiting(journal)):
                self._sequence.expect(journal, waiting)
                with suppress(CancelledError):
                    self._work(waiting[0], journal, window)

    def _work(self, job: Job, journal: Journal, window: psutil.Process) -> None:
        checked, problems = -math.inf, list[str]()

        def progress(done_s: float, length_s: float) -> None:
            nonlocal checked
            if time.monotonic() - checked > _CHECK_EVERY_S:
                checked = time.monotonic()
                if job not in job_queue.jobs(journal, job.path) or not window.is_running():
                    raise CancelledError
                share = done_s / length_s if length_s else 0
                print(f"{share:.5f}\t{job.path.as_uri()}", flush=True)

        with _failing_alone(problems.append):
            progress(0, 0)
            analyse(job, journal, self._pipeline, progress, self._sequence)
        # A file that is still arriving goes to the back of the queue.
        arriving = problems == [str(StillCopyingError())]
        with journal.transaction():
            if job in job_queue.jobs(journal, job.path):
                job_queue.remove(journal, job)
                if problems:
                    job_queue.add(journal, job if arriving else replace(job, problem=problems[0]))
        time.sleep(arriving)

    def _videos(self, paths: list[Path]) -> list[Path]:
        found: dict[Path, Path] = {}
        for path in paths:
            if not (videos := videos_in(path)):
                self._fail(f"{path}: there is no video in this folder")
            found |= {video.absolute(): video for video in videos}
        return list(found.values())

    def _choose_journal(self, scratch: Path) -> None:
        try:
            if notice := repair_if_damaged():
                self._warn(notice)
        except JournalError as error:
            if self.out is None:
                raise
            self._fail(f"{error}. The results go to {self.out} only.")
            self._journal_path = scratch / "journal.sqlite"

    def _meet_person(self) -> None:
        with Journal(self._journal_path) as journal:
            name = people.named(journal, self.person).name
            target = places.target_of(journal, name, places.VIDEOS)
        if target and target != Target() and not self.target:
            self._warn(
                f"New videos of {name} use the bed or face that was chosen last time. "
                "--area 0 0 1 1 forgets it."
            )

    def _name_results(self, videos: list[Path]) -> None:
        if self.out:
            self.out.mkdir(parents=True, exist_ok=True)
            with Journal(self._journal_path) as journal:
                stems = result_paths(journal, self.out, videos)
            self._stems = {v.absolute(): stem for v, stem in zip(videos, stems, strict=True)}

    def _neighbours(self, work: list[Job]) -> dict[Path, set[Path]]:
        found: dict[Path, set[Path]] = {job.path: set() for job in work}
        with Journal(self._journal_path) as journal:
            self._sequence.expect(journal, work)
            for video in found:
                if waiting := self._sequence.waiting(video):
                    sides = (
                        self._sequence.before(journal, waiting),
                        self._sequence.after(journal, waiting),
                    )
                    found[video] = {side.file for side in sides if side}
        return found

    def _analyse(self, job: Job) -> Recording | None:
        def progress(done_s: float, length_s: float) -> None:
            if self._stopping.is_set():
                raise CancelledError
            show(done_s, length_s)

        def pipeline(name: str | None) -> Pipeline:
            return self.adapt(job.path, self._pipeline(name))

        with (
            self._listener.bar(job.path.name) as show,
            _failing_alone(partial(self._fail, of=job.path)),
            Journal(self._journal_path) as journal,
        ):
            recording = analyse(job, journal, pipeline, progress, self._sequence)
            if self.start is not None and job.start is None:
                self._fail(f"{job.path}: --start cannot place it, after a file that is broken")
            return recording
        return None

    def _report(self, video: Path, analysed: Recording) -> None:
        with _failing_alone(partial(self._fail, of=video)), Journal(self._journal_path) as journal:
            now = recordings.get(journal, analysed.id) or analysed
            # Two copies of one video are one recording, which has the path of only one.
            recording = replace(now, name=analysed.name, path=analysed.path)
            if stem := self._stems.get(video.absolute()):
                write_results(journal, recording, stem, self.frames)
                self._update_neighbours(journal, recording)
            found = events.detected(journal, recording)
            before = recordings.get(journal, recording.follows or "")
            continues = events.begins_mid_episode(journal, recording)
            self._listener.report(Analysed(video, recording, found, before, continues, stem))
            if recording.problem:
                self._fail(f"{video}: {recording.problem}. The rest is logged as unobserved")

    def _update_neighbours(self, journal: Journal, recording: Recording) -> None:
        """Write its neighbours' earlier results again: they may share a squeeze with it."""
        assert self.out
        before = recordings.get(journal, recording.follows or "")
        for other in (before, recordings.after(journal, recording)):
            if other and other.path and not other.owner and Path(other.path) not in self._stems:
                [stem] = result_paths(journal, self.out, [Path(other.path)])
                if stem not in self._stems.values() and Path(f"{stem}.events.csv").exists():
                    write_results(journal, other, stem, frames=False)

    def _pipeline(self, name: str | None) -> Pipeline:
        try:
            pipeline = pipeline_for(self.config, name)
        except ProfileError as error:
            if self._journal_path is None:
                raise
            self._fail(f"{error}. The usual ones are used.")
            pipeline = error.stand_in
        if pipeline.stale and pipeline.person.name not in self._told:
            self._told.add(pipeline.person.name)
            self._warn(str(stale_notice(pipeline.person.name, pipeline.stale)))
        return pipeline

    def _fail(self, message: str, of: Path | None = None) -> None:
        self._failed = True
        self._warn(f"{of}: {message}" if of else message)


@contextmanager
def _failing_alone(failed: Callable[[str], object]) -> Iterator[None]:
    try:
        yield
    except (EyesignError, OSError) as error:
        failed(str(error))
    except CancelledError:
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("Analysis failed")
        failed(f"the analysis failed ({error!r})")
