"""Turns a file of labels into one person's verdicts, analysing its videos if need be."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from eyesign.app.services import evaluating
from eyesign.app.services.episodes import Edit
from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError, SourceError
from eyesign.core.journal import events, people, recordings
from eyesign.core.journal.database import Journal, storable
from eyesign.core.labels.evaluation import MARGIN_S
from eyesign.core.labels.files import LabelledVideo
from eyesign.core.person import same_person
from eyesign.core.records import Recording, ReviewedEvent, Verdict, new_annotation
from eyesign.core.system.intervals import Interval, overlap_s
from eyesign.core.teaching import excerpts
from eyesign.core.teaching.excerpts import Reviews
from eyesign.core.video.filming import info_of
from eyesign.core.video.fingerprint import fingerprint

_NAMES_SHOWN = 8


def label(
    config: PipelineConfig,
    name: str,
    path: Path,
    split: str | None,
    save: bool,
    analyse: Callable[[list[Path]], bool],
    report: Callable[[list[Edit]], object],
    warn: Callable[[str], object],
) -> Reviews:
    """Make the person's verdicts agree with a file of labels, or without `save` only try it.

    `analyse` is given the videos that need it. If any fails, no verdict is changed: a lesson from
    the rest is not what was meant. Return all their episodes as they are with the edits that were
    reported, and the labels' unsure time.
    """
    with Journal() as journal:
        videos = _checked(journal, name, _theirs(journal, name, path, split, warn), warn)
        model = pipeline_for(config, name).model
        needed = [v.path for id, v in videos.items() if not _is_ready(journal, id, v.path, model)]
    if needed and not analyse(needed):
        raise EyesignError("Nothing was taught, because a video could not be analysed whole.")
    with Journal() as journal, journal.transaction():
        edits = []
        for id, video in videos.items():
            recording = _covering(recordings.get(journal, id), video)
            edits += from_labels(journal, recording, video.closures, video.unsure)
        with nullcontext() if save else journal.undone():
            for _, after in edits:
                events.save_annotation(journal, after)
            reviews = excerpts.reviews_of(journal, people.named(journal, name).name)
    report(edits)
    return with_unsure(reviews, {id: each.unsure for id, each in videos.items()})


def with_unsure(reviews: Reviews, unsure: dict[str, list[Interval]]) -> Reviews:
    """Add each recording's unsure time as episodes, so that it does not count as unmarked."""

    def doubted(id: str, span: Interval) -> ReviewedEvent:
        said = replace(new_annotation(id, *span), verdict=Verdict.UNSURE)
        return ReviewedEvent(*span, recording_id=id, annotation=said)

    return {r: reviews[r] + [doubted(r.id, s) for s in unsure.get(r.id, [])] for r in reviews}


def from_labels(
    journal: Journal, recording: Recording, closures: list[Interval], unsure: list[Interval]
) -> list[Edit]:
    """Return the edits that make the verdicts agree with labels, each with what it replaces.

    A closure confirms the episodes that touch it, or adds one. Any other episode is unsure if it
    touches unsure time, and otherwise false. Nothing is saved.
    """
    under: dict[Interval, list[ReviewedEvent]] = {closure: [] for closure in closures}
    edits: list[Edit] = []
    for event in (each for each in events.reviewed(journal, recording) if not each.reason):
        nearest = max(closures, key=partial(overlap_s, event.interval), default=None)
        if nearest and overlap_s(event.interval, nearest) >= -MARGIN_S:
            under[nearest].append(event)
        else:
            doubted = any(overlap_s(event.interval, each) >= -MARGIN_S for each in unsure)
            verdict = Verdict.UNSURE if doubted else Verdict.FALSE
            edits.append((event.annotation, replace(event.as_annotation(), verdict=verdict)))
    # The file before has the verdict on a squeeze that goes on in this one.
    rest = events.continued(journal, recording)
    for (start_s, end_s), episodes in under.items():
        closure = (start_s, min(end_s, recording.duration_s))
        if episodes or not (rest and overlap_s(rest.interval, closure) >= -MARGIN_S):
            edits += _confirmed(recording, closure, episodes)
    return [(before, after) for before, after in edits if before != after]


def _confirmed(
    recording: Recording, closure: Interval, episodes: list[ReviewedEvent]
) -> list[Edit]:
    """Confirm a closure. The detector's edges stay if it found most of it, in one piece."""
    start_s, end_s = closure
    if not episodes:
        new = new_annotation(recording.id, start_s, end_s)
        return [(None, replace(new, verdict=Verdict.REAL, added=True))]
    said = [each for each in episodes if each.annotation]
    first = (said or episodes)[0]
    found = (
        first.detected_s is not None and overlap_s(first.interval, closure) >= (end_s - start_s) / 2
    )
    if len(said) > 1 or (found and len(episodes) == 1):
        return [(e.annotation, replace(e.as_annotation(), verdict=Verdict.REAL)) for e in episodes]
    anchors = [each.as_annotation() for each in episodes if each.detected_s is not None]
    whole = replace(
        first.as_annotation(),
        anchor_start_s=min([start_s, *(each.anchor_start_s for each in anchors)]),
        anchor_end_s=max([end_s, *(each.anchor_end_s for each in anchors)]),
    )
    return [(first.annotation, replace(whole, start_s=start_s, end_s=end_s, verdict=Verdict.REAL))]


def _theirs(
    journal: Journal, name: str, path: Path, split: str | None, warn: Callable[[str], object]
) -> list[LabelledVideo]:
    videos = evaluating.read([path], split)
    # Where the file names nobody, its reader puts the video's name or the file's own.
    named = {v.person for v in videos if v.person not in (v.path.name, path.stem)}
    others = sorted(each for each in named if not same_person(each, name))
    listed = ", ".join(others[:_NAMES_SHOWN] + ["…"] * (len(others) > _NAMES_SHOWN))
    if len(named) == len(others) == 1 and not people.find(journal, others[0]):
        warn(f"{path.name} calls its person {others[0]}. That is taken to be {name}.")
    elif others:
        videos = [video for video in videos if video.person not in others]
        if not videos:
            raise EyesignError(f"{path.name} has no video of {name}, only of {listed}.")
        warn(f"The videos of other people are left out: {listed}.")
    if len(splits := sorted({video.split for video in videos})) > 1:
        warn(f"Every split is used ({', '.join(splits)}). --split chooses one.")
    return videos


def _checked(
    journal: Journal, name: str, videos: list[LabelledVideo], warn: Callable[[str], object]
) -> dict[str, LabelledVideo]:
    """Return the videos by recording, or name each that will not do and raise."""
    found: dict[str, LabelledVideo] = {}
    failed = 0
    for video in videos:
        try:
            info_of(video.path)
            known = recordings.get(journal, id := fingerprint(video.path))
            if known and known.person and not same_person(known.person, name):
                raise SourceError(
                    f"it is a video of {known.person}. If that is wrong, analyse it with --person"
                )
        except (SourceError, OSError) as error:
            failed += 1
            warn(f"{video.path}: {error}")
            continue
        # Two copies of one video are one recording.
        found[id] = found.get(id, video).joined(video)
    if failed:
        raise EyesignError(
            f"Nothing was taught, because {failed} of {len(videos)} videos cannot be used."
        )
    return found


def _is_ready(journal: Journal, id: str, path: Path, model: str) -> bool:
    """Return whether it has been analysed. A result from before the present lesson will do."""
    known = recordings.get(journal, id)
    if not known or known.owner or known.problem or not known.person:
        return False
    return (known.model, known.path) == (model, storable(str(path.absolute())))


def _covering(recording: Recording | None, video: LabelledVideo) -> Recording:
    if not recording:
        raise EyesignError(f"{video.path}: it was changed or deleted meanwhile.")
    try:
        video.check_length(recording.duration_s)
    except SourceError as error:
        raise EyesignError(f"{video.path}: {error}. Nothing was taught.") from error
    return recording
