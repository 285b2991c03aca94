"""Applies a user's corrections to when files were filmed."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path

from eyesign.core.analysis.neighbours import Neighbours, draft
from eyesign.core.errors import EyesignError, RefusedError, SourceError
from eyesign.core.journal import recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Recording
from eyesign.core.requests import Job
from eyesign.core.system.times import Filmed, TimeSource

# A mistyped year must not reach the journal, whose check takes a far later moment for damage.
_LATEST = datetime(3000, 1, 1, tzinfo=UTC).timestamp()


class StartError(EyesignError):
    """One start cannot place these files."""


def starts_for(videos: list[Recording], first: float, back_to_back: bool) -> list[float]:
    """Start the earliest at `first`. The rest keep their distance, or follow with no gap."""
    if not back_to_back:
        shift_s = first - min(video.started for video in videos)
        return [video.started + shift_s for video in videos]
    timed = all(video.filmed.is_of_filming for video in videos)
    order = sorted(
        range(len(videos)),
        key=lambda n: (videos[n].started if timed else 0, _natural(videos[n].file)),
    )
    starts = accumulate((videos[n].duration_s for n in order), initial=first)
    return [start for _, start in sorted(zip(order, starts, strict=False))]


def set_starts(journal: Journal, chosen: list[Recording], first: float, back_to_back: bool) -> None:
    if first >= _LATEST:
        raise RefusedError("That time is still to come. Check the day.")
    starts = starts_for(chosen, first, back_to_back)
    with journal.transaction():
        for recording, start in zip(chosen, starts, strict=True):
            recordings.set_filmed(journal, recording.id, Filmed(start, TimeSource.USER))
        for recording in chosen:
            Neighbours().link(journal, recording.id)


def starting_at(jobs: list[Job], first: float) -> list[Job]:
    """Give the jobs start times from `first` on.

    Files that say when they were filmed keep their distances, and others go in order of name. None
    can be placed by name after one whose length cannot be read.
    """
    videos: dict[Job, Recording] = {}
    unread = []
    for job in jobs:
        try:
            videos[job] = draft(job, None)
        except SourceError:
            unread.append(job)
    untimed = [video for video in videos.values() if not video.filmed.is_of_filming]
    if untimed and len(untimed) < len(videos):
        raise StartError(
            f"{untimed[0].name} does not say when it was filmed, and other files do. "
            "Give --start for each kind in a run of its own."
        )
    starts = starts_for(list(videos.values()), first, bool(untimed)) if videos else []
    placed = dict(zip(videos, starts, strict=True))
    if untimed and unread:
        gap = min(_natural(job.path) for job in unread)
        placed = {job: start for job, start in placed.items() if _natural(job.path) < gap}
    return [replace(job, start=placed.get(job)) for job in jobs]


def _natural(path: Path) -> list[str | int]:
    """Return a sort key under which 9 comes before 10."""
    parts = re.split(r"(\d+)", str(path.absolute()).casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)]
