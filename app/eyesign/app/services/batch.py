"""Analyses the videos that a command was given, several at a time. A failure stops no other."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.analysis.analysis import Progress, analyse
from eyesign.core.analysis.neighbours import Neighbours
from eyesign.core.analysis.retiming import starting_at
from eyesign.core.config import PipelineConfig, TrackerKind
from eyesign.core.detection.pipeline import Pipeline, ProfileError
from eyesign.core.errors import EyesignError, JournalError
from eyesign.core.exports.results import result_paths, write_results
from eyesign.core.journal import events, people, places, recordings
from eyesign.core.journal.damage import repair_if_damaged
from eyesign.core.journal.database import Journal
from eyesign.core.monitor.snapshot import stale_notice
from eyesign.core.records import Recording, ReviewedEvent
from eyesign.core.requests import Job
from eyesign.core.types import Target, Tracker
from eyesign.core.video.discovery import videos_in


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


@dataclass
class Batch:
    """The options of `eyesign analyze`, and one run with them."""

    config: PipelineConfig
    person: str | None = None
    target: Target | None = None
    out: Path | None = None
    frames: bool = False
    start: float | None = None
    fps: float | None = None
    adapt: Callable[[Path, Pipeline], Pipeline] = lambda _, pipeline: pipeline
    """May change the pipeline that a video is given to."""

    def run(
        self,
        paths: list[Path],
        jobs: int,
        report: Callable[[Analysed], object],
        warn: Callable[[str], object],
        progress: Progress,
    ) -> bool:
        """Analyse `jobs` videos at a time, and return whether every input was read whole.

        `warn` and `progress` are called from several threads.
        """
        self._tell, self._warn, self._progress = report, warn, progress
        self._failed, self._stopping, self._done_s = False, False, 0.0
        self._neighbours, self._told = Neighbours(), set[str | None]()
        self._spare_journal: Path | None = None
        self._stack, self._idle = ExitStack(), list[Tracker]()
        work = self._jobs(paths)
        # SQLite writes its log back each time that the last connection closes, so one stays open.
        with self._stack, self._open_journal() as journal:
            self._meet_person(journal)
            self._stems = self._name_results(journal, [job.path for job in work])
            self._neighbours.expect(journal, work)
            self._total_s = sum(self._neighbours.length_s(job.path) for job in work)
            self._analyse_all(journal, work, jobs)
        return not self._failed

    def _jobs(self, paths: list[Path]) -> list[Job]:
        found: dict[Path, Path] = {}
        for path in paths:
            if not (videos := videos_in(path)):
                self._fail(f"{path}: there is no video in this folder")
            found |= {video.absolute(): video for video in videos}
        work = [Job(video, self.person, self.target, fps=self.fps) for video in found.values()]
        return work if self.start is None else starting_at(work, self.start)

    def _open_journal(self) -> Journal:
        """Open the user's journal, or a temporary one if that fails and there are result files."""
        try:
            if notice := repair_if_damaged():
                self._warn(notice)
        except JournalError as error:
            if self.out is None:
                raise
            self._fail(f"{error}. The results go to {self.out} only.")
            folder = self._stack.enter_context(tempfile.TemporaryDirectory())
            self._spare_journal = Path(folder, "spare")
        return Journal(self._spare_journal)

    def _meet_person(self, journal: Journal) -> None:
        name = people.named(journal, self.person).name
        target = places.target_of(journal, name, places.VIDEOS)
        if target and target != Target() and not self.target:
            self._warn(
                f"New videos of {name} use the bed or face that was chosen last time. "
                "--area 0 0 1 1 forgets it."
            )

    def _name_results(self, journal: Journal, videos: list[Path]) -> dict[Path, Path]:
        if not self.out:
            return {}
        self.out.mkdir(parents=True, exist_ok=True)
        stems = result_paths(journal, self.out, videos)
        return {video.absolute(): stem for video, stem in zip(videos, stems, strict=True)}

    def _analyse_all(self, journal: Journal, work: list[Job], jobs: int) -> None:
        left = {job.path.absolute() for job in work}
        unreported: dict[Path, Recording] = {}
        pool = ThreadPoolExecutor(jobs)
        try:
            running = {pool.submit(self._analyse, job): job.path for job in work}
            for done in as_completed(running):
                left.remove(running[done].absolute())
                if recording := done.result():
                    unreported[running[done]] = recording
                # A file's part of a squeeze across a cut is known once both sides are.
                for video, recording in list(unreported.items()):
                    if not self._neighbours.files_beside(journal, recording) & left:
                        self._report(journal, video, unreported.pop(video))
        finally:
            self._stopping = True
            pool.shutdown(cancel_futures=True)
            for video, recording in unreported.items():
                self._report(journal, video, recording)

    def _analyse(self, job: Job) -> Recording | None:
        length_s, reached = self._neighbours.length_s(job.path), 0.0

        def progress(share: float) -> None:
            nonlocal reached
            if self._stopping:
                raise CancelledError
            self._done_s += (share - reached) * length_s
            reached = share
            self._progress(self._done_s / (self._total_s or 1))

        recording, load = None, partial(self._pipeline, job.path)
        with self._failing_alone(job.path), Journal(self._spare_journal) as journal:
            recording = analyse(job, journal, load, progress, self._neighbours)
            if self.start is not None and job.start is None:
                self._fail(f"{job.path}: --start cannot place it, after a file that is broken")
        self._done_s += (1 - reached) * length_s
        return recording

    def _report(self, journal: Journal, video: Path, analysed: Recording) -> None:
        with self._failing_alone(video):
            now = recordings.get(journal, analysed.id) or analysed
            # Two copies of one video are one recording, which has the path of only one.
            recording = replace(now, name=analysed.name, path=analysed.path)
            before = recordings.get(journal, recording.follows or "")
            if stem := self._stems.get(video.absolute()):
                write_results(journal, recording, stem, self.frames)
                for other in filter(None, (before, recordings.after(journal, recording))):
                    self._write_again(journal, other, stem.parent)
            found = events.detected(journal, recording)
            continues = events.begins_mid_episode(journal, recording)
            self._tell(Analysed(video, recording, found, before, continues, stem))
            if recording.problem:
                self._fail(f"{video}: {recording.problem}. The rest is logged as unobserved")

    def _write_again(self, journal: Journal, neighbour: Recording, folder: Path) -> None:
        """Renew the results that an earlier run wrote, since they may now share a squeeze."""
        if not neighbour.owner and neighbour.file not in self._stems:
            [stem] = result_paths(journal, folder, [neighbour.file])
            if stem not in self._stems.values() and Path(f"{stem}.events.csv").exists():
                write_results(journal, neighbour, stem, frames=False)

    def _pipeline(self, video: Path, name: str | None) -> Pipeline:
        try:
            pipeline = pipeline_for(self.config, name)
        except ProfileError as error:
            if self._spare_journal is None:
                raise
            self._fail(f"{error}. The usual ones are used.")
            pipeline = error.stand_in
        if pipeline.stale and pipeline.person.name not in self._told:
            self._told.add(pipeline.person.name)
            self._warn(str(stale_notice(pipeline.person.name, pipeline.stale)))
        # The other trackers remember something of the last face, so results would vary with order.
        if pipeline.config.tracker is TrackerKind.MEDIAPIPE:
            pipeline = replace(pipeline, open_tracker=partial(self._lent_tracker, pipeline))
        return self.adapt(video, pipeline)

    @contextmanager
    def _lent_tracker(self, pipeline: Pipeline) -> Iterator[Tracker]:
        """Lend the tracker of a file that is done, or open one for the rest of the run."""
        try:
            tracker = self._idle.pop()
        except IndexError:
            tracker = self._stack.enter_context(pipeline.open_tracker())
        try:
            yield tracker
        finally:
            self._idle.append(tracker)

    @contextmanager
    def _failing_alone(self, video: Path) -> Iterator[None]:
        try:
            yield
        except CancelledError:
            raise
        except Exception as error:
            self._fail(f"{video}: {cause_of(error)}")

    def _fail(self, message: str) -> None:
        self._failed = True
        self._warn(message)


def cause_of(error: Exception) -> str:
    """Say why a video failed. The traceback of an unforeseen error goes to the log."""
    if isinstance(error, EyesignError | OSError):
        return str(error)
    logging.getLogger(__name__).error("Analysis failed", exc_info=error)
    return f"the analysis failed ({error!r})"
