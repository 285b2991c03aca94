"""Lists and corrects recordings."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eyesign.app.services.storage import changing, with_journal
from eyesign.core.analysis import retiming
from eyesign.core.analysis.neighbours import Neighbours
from eyesign.core.journal import events, evidence, places, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.labels.tables import folded
from eyesign.core.records import Recording
from eyesign.core.system import dates, paths
from eyesign.core.system.times import TimeSource
from eyesign.core.types import QUESTIONS, Target, Trace

get = with_journal(recordings.get)
after = with_journal(recordings.after)
set_starts = with_journal(retiming.set_starts)


@dataclass
class Listed:
    """A recording, and how far its review has got."""

    recording: Recording
    alerts: int
    """The episodes that the detector found."""
    unobserved_s: float
    left: int
    """Its episodes without a verdict."""
    reviewed: int

    @cached_property
    def words(self) -> str:
        """What a search looks in."""
        which = self.recording
        day = dates.local(which.started).date()
        return folded(f"{which.path or ''} {which.name} {which.person or ''} {day}")


@dataclass(frozen=True)
class Group:
    """One person's videos in one folder, or else their live watches."""

    person: str | None
    folder: str | None
    """Enough of its path to tell it from the others. None for live watches."""


@with_journal
def listing(journal: Journal) -> dict[Group, list[Listed]]:
    """Return the folders, the last analysed first and each in order of filming, then watches."""
    everything, counts = recordings.everything(journal), recordings.episode_counts(journal)
    reviews = recordings.review_counts(journal)
    ages = {id: age for age, id in enumerate(recordings.latest_first(journal))}
    parents = {each.id: _folder(each) for each in everything if not each.live}
    folders = paths.tails(set(parents.values()))
    groups: dict[Group, list[Listed]] = {}
    for each in sorted(everything, key=lambda e: -e.started if e.live else e.started):
        group = Group(each.person, None if each.live else folders[parents[each.id]])
        listed = Listed(each, *counts.get(each.id, (0, 0.0)), *reviews.get(each.id, (0, 0)))
        groups.setdefault(group, []).append(listed)

    def rank(group: Group) -> tuple[bool, int]:
        return group.folder is None, min(ages.get(e.recording.id, 0) for e in groups[group])

    return {group: groups[group] for group in sorted(groups, key=rank)}


def _folder(video: Recording) -> str:
    """Return its folder, less the hour's, where a recorder makes one and names files by minute."""
    folder = video.file.parent.as_posix()
    name = video.file.stem
    hourly = video.time_source is TimeSource.NAME and re.fullmatch(r"\d\d(\D\d\d\D?)?", name)
    return re.sub(r"/\d\d(?=(/\D[^/]*)?$)", "", folder) if hourly else folder


def trace_of(recording: Recording | None) -> Trace:
    if not recording:
        return np.zeros(0, evidence.TRACE)
    with Journal() as journal:
        return evidence.trace_of(journal, recording.id)


@with_journal
def needs_a_face(journal: Journal, recording: Recording) -> bool:
    return any(each.reason in QUESTIONS for each in events.detected(journal, recording))


def assign(recording: Recording, name: str | None) -> None:
    """Say whose recording it is. A face that was chosen in it under no name becomes theirs."""
    with changing() as journal:
        recordings.assign(journal, recording.id, name)
        Neighbours().link(journal, recording.id)
        if not recording.live and not recording.person and recording.target != Target():
            places.save_target(journal, name, places.VIDEOS, recording.target)
