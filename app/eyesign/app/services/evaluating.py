"""Holds files of labels against the detector, for both the window and the command."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from eyesign.app.services.storage import with_journal
from eyesign.core.analysis.analysis import Progress, analyse
from eyesign.core.analysis.neighbours import Neighbours
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import SourceError
from eyesign.core.exports import results
from eyesign.core.journal import events, recordings
from eyesign.core.journal.database import Journal, storable
from eyesign.core.labels import evaluation
from eyesign.core.labels.evaluation import Tally
from eyesign.core.labels.files import LabelledVideo, read_labels
from eyesign.core.person import same_person
from eyesign.core.records import Recording
from eyesign.core.requests import Job
from eyesign.core.system.atomic import scratch_folder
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
    return _score(journal, [Scored(video) for video in videos])


def against(pipeline: Pipeline, videos: list[LabelledVideo], progress: Progress) -> list[Scored]:
    """Score what this pipeline finds. It analyses the videos into a journal that is not kept."""
    scored, jobs, among = list[Scored](), [Job(video.path) for video in videos], Neighbours()

    def show(share: float) -> None:
        progress((len(scored) + share) / len(videos))

    with scratch_folder() as scratch, Journal(scratch / "evaluation") as journal:
        among.expect(journal, jobs)
        for video, job in zip(videos, jobs, strict=True):
            try:
                problem = analyse(job, journal, lambda _: pipeline, show, among).problem
            except (SourceError, OSError) as error:
                problem = str(error)
            scored.append(Scored(video, problem=problem or ""))
        return _score(journal, scored)


def total(scored: Iterable[Scored]) -> Tally:
    return sum((each.tally for each in scored), Tally())


def _score(journal: Journal, scored: list[Scored]) -> list[Scored]:
    """Give each video that has no problem yet its recording and its tally, or else a problem."""
    found, files = [], []
    for each in (each for each in scored if not each.problem):
        try:
            files.append(_analysed(journal, each.video))
            found.append(each)
        except (SourceError, OSError) as error:
            each.problem = str(error)
    for run in _runs(files):
        tallies = evaluation.tallies(
            [found[n].video for n in run],
            [[*events.detected(journal, files[n])] for n in run],
            [files[n].duration_s for n in run],
        )
        for n, tally in zip(run, tallies, strict=True):
            found[n].recording, found[n].tally = files[n], tally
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


def _analysed(journal: Journal, video: LabelledVideo) -> Recording:
    path = video.path
    here, namesakes = path.absolute(), recordings.of_files_named(journal, storable(path.name))
    recording = next((each for each in namesakes[::-1] if each.file == here), None)
    if not (state := state_of(path)) and not recording:
        raise SourceError("it is neither there nor in the journal")
    # An id ends with its file's size. Reading every file of a study again would take minutes.
    if state and not (recording and recording.id.endswith(f"-{state[0]}")):
        recording = recordings.get(journal, fingerprint(path))
    if not recording or recording.owner:
        raise SourceError(NOT_ANALYSED)
    video.check_length(recording.duration_s)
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
