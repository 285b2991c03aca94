"""Holds files of labels against the detector, for both the window and the command."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import count, takewhile
from pathlib import Path

from eyesign.app.services.storage import with_journal
from eyesign.core.analysis.analysis import Progress, analyse, reuse_memory
from eyesign.core.analysis.neighbours import Neighbours
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import SourceError
from eyesign.core.exports import results
from eyesign.core.journal import events, recordings
from eyesign.core.journal.database import Journal, storable
from eyesign.core.labels import evaluation
from eyesign.core.labels.evaluation import Tally
from eyesign.core.labels.files import LabelledVideo, read_labels
from eyesign.core.records import Job, Recording
from eyesign.core.system.atomic import scratch_folder
from eyesign.core.types import same_person
from eyesign.core.video.fingerprint import fingerprint, state_of

NOT_ANALYSED = "it has not been analysed"


@dataclass
class Scored:
    """One video's labels against the detector, or the `problem` that kept it from that."""

    video: LabelledVideo
    recording: Recording | None = None
    problem: str = ""
    tally: Tally = field(default_factory=Tally)


def read(paths: Iterable[Path], split: str | None = None) -> list[LabelledVideo]:
    """Read files of labels. A video that is not where they say is looked for in the journal."""
    videos: dict[Path, LabelledVideo] = {}
    for path in paths:
        for video in read_labels(path, split):
            video.path = Path(os.path.normpath(video.path))
            if not video.path.exists():
                unnamed = video.person in (video.path.name, path.stem)
                video.path = _known_as(video.path, None if unnamed else video.person)
            videos[video.path] = videos.get(video.path, video).joined(video)
    return list(videos.values())


@with_journal
def against_journal(journal: Journal, videos: list[LabelledVideo]) -> list[Scored]:
    """Score what was analysed before."""
    return _score(journal, videos, partial(_analysed, journal))


def against(pipeline: Pipeline, videos: list[LabelledVideo], progress: Progress) -> list[Scored]:
    """Score what this pipeline finds. It analyses the videos into a journal that is not kept."""
    numbers, among = count(), Neighbours()

    def show(done: int, share: float) -> None:
        progress((done + share) / len(videos))

    def analysed(path: Path) -> Recording:
        done = next(numbers)
        recording = analyse(Job(path), journal, lambda _: pipeline, partial(show, done), among)
        if recording.problem:
            raise SourceError(recording.problem)
        return recording

    reuse_memory()
    with scratch_folder() as scratch, Journal(scratch / "evaluation") as journal:
        among.expect(journal, [Job(video.path) for video in videos])
        return _score(journal, videos, analysed)


def total(scored: Iterable[Scored]) -> Tally:
    return sum((each.tally for each in scored), Tally())


def _score(
    journal: Journal, videos: list[LabelledVideo], find: Callable[[Path], Recording]
) -> list[Scored]:
    scored = [Scored(video) for video in videos]
    for each in scored:
        try:
            recording = find(each.video.path)
            each.video.check_length(recording.duration_s)
            each.recording = recording
        except (SourceError, OSError) as error:
            each.problem = str(error)
    found = [each for each in scored if each.recording]
    # They are read again, since a file that was analysed later may have been joined to one.
    now = [recordings.get(journal, e.recording.id) or e.recording for e in found if e.recording]
    for run in _runs(now):
        tallies = evaluation.tallies(
            [found[n].video for n in run],
            [[*events.detected(journal, now[n])] for n in run],
            [now[n].duration_s for n in run],
        )
        for n, tally in zip(run, tallies, strict=True):
            found[n].tally = tally
    return scored


def _runs(files: list[Recording]) -> list[list[int]]:
    """Return the indices of each run of files that go on from one another, in order."""
    ids = {file.id for file in files}
    after: dict[str | None, int] = {f.follows: n for n, f in enumerate(files) if f.follows in ids}
    runs = [[n] for n, file in enumerate(files) if after.get(file.follows) != n]
    for run in runs:
        while (last := files[run[-1]].id) in after:
            run.append(after.pop(last))
    return runs


def _analysed(journal: Journal, path: Path) -> Recording:
    here, namesakes = path.absolute(), recordings.of_files_named(journal, storable(path.name))
    recording = next((each for each in namesakes[::-1] if each.file == here), None)
    if not (state := state_of(path)) and not recording:
        raise SourceError("it is neither there nor in the journal")
    # An id ends with its file's size. Reading every file of a study again would take minutes.
    if state and not (recording and recording.id.endswith(f"-{state[0]}")):
        recording = recordings.get(journal, fingerprint(path))
    if not recording or recording.owner:
        raise SourceError(NOT_ANALYSED)
    return recording


@with_journal
def _known_as(journal: Journal, path: Path, person: str | None) -> Path:
    """Return the video whose results have this name, or that person's whose path is likest."""
    if analysed := results.video_of(journal, path):
        return analysed
    by_likeness: dict[int, set[Path]] = {}
    for each in recordings.of_files_named(journal, storable(path.name)):
        if not (person and each.person) or same_person(person, each.person):
            pairs = zip(path.parts[::-1], each.file.parts[::-1], strict=False)
            alike = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            by_likeness.setdefault(alike, set()).add(each.file)
    best = by_likeness[max(by_likeness)] if by_likeness else set()
    return best.pop() if len(best) == 1 else path
