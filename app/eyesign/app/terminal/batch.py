"""Analyses many videos from a terminal: progress, results, and failures that stop nothing else."""

import logging
import tempfile
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import rich.progress
from rich.console import Console

from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.terminal.advice import WHICH_FACE_ADVICE
from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.exports.results import result_paths, write_results
from eyesign.core.journal import events, people, places
from eyesign.core.journal.damage import set_aside_if_damaged
from eyesign.core.journal.database import Journal, JournalError
from eyesign.core.journal.job_queue import Job
from eyesign.core.journal.recordings import Recording
from eyesign.core.monitor.service import ProfileError
from eyesign.core.monitor.snapshot import previous_model_notice
from eyesign.core.review.analysis import analyse
from eyesign.core.system.dates import clock
from eyesign.core.types import GapReason, Target
from eyesign.core.video.discovery import videos_in


@dataclass
class Batch:
    config: PipelineConfig
    person: str | None
    target: Target | None
    out: Path | None
    frames: bool
    _failed: bool = False
    _told: set[str | None] = field(default_factory=set)
    _journal_path: Path | None = None
    _stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, paths: list[Path], jobs: int) -> bool:
        """Return whether every input was read whole."""
        errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._bars = rich.progress.Progress(
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(),
            rich.progress.TaskProgressColumn(),
            rich.progress.TimeRemainingColumn(),
            console=errors,
            transient=True,
            redirect_stdout=Console().is_terminal,
            disable=not errors.is_terminal,
        )
        videos = self._videos(paths)
        with tempfile.TemporaryDirectory() as scratch, self._bars, ThreadPoolExecutor(jobs) as pool:
            self._choose_journal(Path(scratch))
            self._meet_person()
            stems = self._stems(videos)
            whole = self._bars.add_task(f"{len(videos)} videos", total=len(videos))
            try:
                for _ in pool.map(self._analyse, videos, stems):
                    self._bars.advance(whole)
            finally:
                self._stopping.set()
        return not self._failed

    def _videos(self, paths: list[Path]) -> list[Path]:
        found: dict[Path, Path] = {}
        for path in paths:
            if not (videos := videos_in(path)):
                self._fail(f"{path}: there is no video in this folder")
            found |= {video.absolute(): video for video in videos}
        return list(found.values())

    def _choose_journal(self, scratch: Path) -> None:
        try:
            if notice := set_aside_if_damaged():
                self._bars.console.print(notice)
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
            self._bars.console.print(
                f"New videos of {name} use the bed or face that was chosen last time. "
                "--area 0 0 1 1 forgets it."
            )

    def _stems(self, videos: list[Path]) -> list[Path | None]:
        if self.out is None:
            return [None] * len(videos)
        self.out.mkdir(parents=True, exist_ok=True)
        with Journal(self._journal_path) as journal:
            return list(result_paths(journal, self.out, videos))

    def _analyse(self, video: Path, stem: Path | None) -> None:
        bar = self._bars.add_task(video.name, total=None)

        def progress(done_s: float, length_s: float) -> None:
            if self._stopping.is_set():
                raise CancelledError
            self._bars.update(bar, completed=done_s, total=length_s or None)

        try:
            with Journal(self._journal_path) as journal:
                job = Job(video, self.person, self.target)
                recording = analyse(job, journal, self._pipeline, progress)
                if stem:
                    write_results(journal, recording, stem, self.frames)
                summary, unsure_s = _summary(journal, recording), _unsure_s(journal, recording)
            if unsure_s:
                self._bars.console.print(
                    f"{video}: for {clock(unsure_s)} eyesign could not tell whose face to watch. "
                    f"{WHICH_FACE_ADVICE}."
                )
            if recording.problem:
                self._fail(f"{video}: {recording.problem}. The rest is logged as unobserved")
            else:
                renamed = f" (written as {stem.name})" if stem and stem.name != video.name else ""
                print(f"{video}: {summary}{renamed}\n", end="", flush=True)
        except (EyesignError, OSError) as error:
            self._fail(f"{video}: {error}")
        except CancelledError:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("Analysis failed")
            self._fail(f"{video}: the analysis failed ({error!r})")
        finally:
            self._bars.remove_task(bar)

    def _pipeline(self, name: str | None) -> Pipeline:
        try:
            pipeline = pipeline_for(self.config, name)
        except ProfileError as error:
            if self._journal_path is None:
                raise
            self._fail(f"{error}. The usual ones are used.")
            pipeline = error.stand_in
        if pipeline.on_previous_model and pipeline.person.name not in self._told:
            self._told.add(pipeline.person.name)
            self._bars.console.print(str(previous_model_notice(pipeline.person.name)))
        return pipeline

    def _fail(self, message: str) -> None:
        self._failed = True
        self._bars.console.print(message)


def _unsure_s(journal: Journal, recording: Recording) -> float:
    found = events.detected(journal, recording)
    return sum(gap.end_s - gap.start_s for gap in found if gap.reason is GapReason.WHICH_FACE)


def _summary(journal: Journal, recording: Recording) -> str:
    found = events.detected(journal, recording)
    gaps = [event for event in found if event.reason]
    unobserved_s = sum(gap.end_s - gap.start_s for gap in gaps)
    reasons = ", ".join(sorted({str(gap.reason) for gap in gaps}))
    if unobserved_s >= recording.duration_s - 0.01:
        return f"nothing could be observed ({reasons})"
    starts = [clock(event.start_s) for event in found if not event.reason]
    summary = (
        f"{len(starts)} episode{'' if len(starts) == 1 else 's'} in {clock(recording.duration_s)}"
    )
    if starts:
        summary += f", at {', '.join(starts[:8])}{', …' if starts[8:] else ''}"
    return f"{summary}; {clock(unobserved_s)} unobserved ({reasons})" if gaps else summary
