"""Tells which of a recorder's files goes on from which."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import product
from pathlib import Path

from eyesign.core.errors import SourceError
from eyesign.core.journal import cuts, recordings
from eyesign.core.journal.database import Journal, storable
from eyesign.core.person import same_person
from eyesign.core.records import Recording
from eyesign.core.requests import Job
from eyesign.core.system import dates
from eyesign.core.system.times import Filmed, TimeDoubt, TimeSource
from eyesign.core.video import filming, name_times

MEET_S = 2.0
# Recorders also name a camera `D01`, or by its address and channel.
_CAMERA = (
    rf"{filming.CAMERA_WORD}\d{{1,3}}|^(?:[ad]|recm)\d\d(?=[-_])"
    r"|(?:192\.168|172\.\d\d|10\.\d)\.\d+\.\d+(?:_\d\d)?"
)
# Brackets hold why a recorder filmed. Long runs of hexadecimal are sizes, flags or serial numbers.
_TOKEN = re.compile(
    rf"\[.*?\]|(?P<camera>(?:{_CAMERA})(?!\d))"
    r"|(?P<number>(?<![a-z\d])(?=[a-f]*\d)[\da-f]{6,}(?![a-z\d])|\d+)|(?P<word>[^\W\d_]+)"
)


def _meet(first: Recording, second: Recording) -> bool:
    """Return whether the second begins where the first ends, by times that can be trusted."""
    return (
        any(
            abs(one + first.duration_s - other) <= MEET_S + 1e-3 and one < other
            for one, other in product(_starts(first), _starts(second))
        )
        and first.filmed.is_of_filming
        and second.filmed.is_of_filming
        and same_person(first.person, second.person)
    )


def _starts(video: Recording) -> list[float]:
    """Return when it began. In the hour that the clocks repeat, that may be either pass."""
    if video.time_doubt is not TimeDoubt.CLOCK_CHANGE:
        return [video.started]
    return dates.moments_of(datetime.fromtimestamp(video.started))


def draft(job: Job, earlier: Recording | None) -> Recording:
    """Place a file in time, as a recording with no id or results yet.

    `earlier` is what the journal has of this file.
    """
    fps = job.fps or (earlier.fps if earlier else None)
    info = filming.info_of(job.path, fps)
    filmed = filming.filmed(info, fps)
    if job.start is not None:
        filmed = Filmed(job.start, TimeSource.USER)
    elif earlier:
        filmed = _better(earlier.filmed, filmed, info)
    person = job.person or (earlier.person if earlier else None)
    return Recording(
        id="",
        name=job.path.name,
        person=person,
        started=filmed.started,
        live=False,
        path=str(job.path.absolute()),
        model="",
        settings=json.dumps({"fps": fps}),
        length_s=info.length_s,
        time_source=filmed.source,
        time_doubt=filmed.doubt,
    )


def _better(known: Filmed, found: Filmed, info: filming.VideoInfo) -> Filmed:
    """Choose between the stored time and the one that the file gives now."""
    if known.source is None:
        # Older journals do not say who set a time. The window could set only whole seconds.
        clocks = [clock.timestamp() for clock in (info.sure_clock, info.stamp) if clock]
        ours = [found.started, info.by_file_date.started, info.written, *clocks]
        if known.started % 1 or any(abs(known.started - each) < 1e-3 for each in ours):
            return (
                found if found.is_of_filming else Filmed(known.started, found.source, found.doubt)
            )
        return Filmed(known.started, TimeSource.USER)
    lost = not found.is_of_filming or (found.doubt is TimeDoubt.CHAPTER_MISSING and not known.doubt)
    # A copy has a new date, and may have lost its name or its other chapters.
    return known if known.source is TimeSource.USER or lost else found


class Neighbours:
    """Finds a file's neighbours, in the journal or among the files that wait.

    The order in which they are analysed therefore does not matter.
    """

    def __init__(self) -> None:
        self._waiting: dict[Path, Recording] = {}
        self._seen: set[Job] = set()

    def expect(self, journal: Journal, jobs: Iterable[Job]) -> None:
        """Note files that are going to be analysed."""
        if not (new := [job for job in jobs if job not in self._seen]):
            return
        known = {each.path: each for each in recordings.everything(journal)}
        for job in new:
            self._seen.add(job)
            # A file that cannot be read says so in its turn.
            with suppress(SourceError, OSError):
                path = job.path.absolute()
                self._waiting[path] = draft(job, known.get(storable(str(path))))

    def length_s(self, path: Path) -> float:
        """Return the length of a waiting file, or 0 for one that cannot be read."""
        video = self._waiting.get(path.absolute())
        return video.length_s if video else 0.0

    def forget(self, path: Path) -> None:
        """Drop a waiting file, now that the journal has it."""
        self._waiting.pop(path.absolute(), None)

    def before(self, journal: Journal, video: Recording) -> Recording | None:
        """Return the file that it goes on from, if each is the other's likeliest neighbour."""
        others = self._near(journal, video, video.started)
        best = _likest(video, [each for each in others if _meet(each, video)])
        mutual = best and _likest(best, [e for e in (video, *others) if _meet(best, e)]) is video
        return best if mutual else None

    def after(self, journal: Journal, video: Recording) -> Recording | None:
        """Return the file that goes on from it, by the same rule."""
        others = self._near(journal, video, video.ended)
        best = _likest(video, [each for each in others if _meet(video, each)])
        mutual = best and _likest(best, [e for e in (video, *others) if _meet(e, best)]) is video
        return best if mutual else None

    def files_beside(self, journal: Journal, video: Recording) -> set[Path]:
        sides = (self.before(journal, video), self.after(journal, video))
        return {side.file for side in sides if side}

    def leading_to(
        self, journal: Journal, video: Recording, length_s: float
    ) -> Iterator[Recording]:
        """Yield the files that hold this much time before it, the latest first."""
        while length_s > 0 and (earlier := self.before(journal, video)) and earlier.file.is_file():
            yield (video := earlier)
            length_s -= max(video.duration_s, 1)

    def link(self, journal: Journal, recording_id: str) -> None:
        """Join a recording to the files on each side of it, or part it from those it has left."""
        with journal.transaction():
            recording = recordings.get(journal, recording_id)
            if not recording or not recording.path or recording.live:
                return
            self._link_back(journal, recording)
            following = self.after(journal, recording)
            later = (recordings.after(journal, recording), following and stored(journal, following))
            for each in dict.fromkeys(each.id for each in later if each):
                if fresh := recordings.get(journal, each):
                    self._link_back(journal, fresh)

    def _link_back(self, journal: Journal, recording: Recording) -> None:
        if earlier := self.before(journal, recording):
            before = stored(journal, earlier)
        else:
            # One of the two may have been moved or renamed since they were joined.
            before = recordings.get(journal, recording.follows or "")
            before = before if before and _meet(before, recording) else None
        if before or recording.follows:
            cuts.link(journal, before, recording)

    def _near(self, journal: Journal, video: Recording, moment: float) -> list[Recording]:
        """Return the other files that touch this moment, if the video's own time is known."""
        if not video.filmed.is_of_filming:
            return []
        clocks = {dates.local(max(moment + away_s, 0)).utcoffset() for away_s in (-7200, 7200)}
        # Where the clocks change, its neighbour may have been placed an hour away.
        reach_s = 3 * MEET_S + 3600 * (len(clocks) - 1)
        start, end = moment - reach_s, moment + reach_s
        # Those that wait are read first: one that finishes meanwhile is then in the journal.
        waiting = list(self._waiting.values())
        found = [e for e in recordings.between(journal, start, end) if e.path and not e.live]
        found += [each for each in waiting if each.started < end and each.ended >= start]
        by_path = {storable(str(each.file)): each for each in found}
        by_path.pop(storable(str(video.path)), None)
        return list(by_path.values())


def stored(journal: Journal, video: Recording) -> Recording | None:
    """Return what the journal has of a file that may be only a draft."""
    near = recordings.between(journal, video.started, video.started + 1)
    return next((each for each in near if each.path == storable(str(video.path))), None)


@dataclass(frozen=True)
class _Name:
    """What a path says of its camera, once its times are left out."""

    timed: bool
    cameras: list[str]
    words: list[str]
    numbers: list[str]


@lru_cache(256)
def _name_of(text: str) -> _Name:
    rest, timed = name_times.without_times(text)
    tokens = list(_TOKEN.finditer(rest))
    cameras, words, numbers = (
        [token[kind] for token in tokens if token[kind]] for kind in ("camera", "word", "number")
    )
    return _Name(timed, cameras, words, numbers)


def _unlikeness(one: Path, other: Path) -> tuple[int, int, int] | None:
    """Rank how unlike two paths are, or return None for two cameras.

    A recorder that puts times in its names changes no word in them.
    """
    folder, other_folder = _name_of(str(one.parent)), _name_of(str(other.parent))
    name, other_name = _name_of(one.stem), _name_of(other.stem)
    if (folder.cameras, folder.words) != (other_folder.cameras, other_folder.words):
        return None
    renamed = name.words != other_name.words
    if name.cameras != other_name.cameras or (renamed and name.timed and other_name.timed):
        return None
    in_folder, in_name = (
        len(set(enumerate(a.numbers)) ^ set(enumerate(b.numbers)))
        for a, b in ((folder, other_folder), (name, other_name))
    )
    return renamed, in_folder, in_name + (one.suffix != other.suffix)


def _likest(video: Recording, others: list[Recording]) -> Recording | None:
    """Return the one most plainly of the same camera, then the nearest. None on a tie."""
    ranked = [
        ((*unlike, _apart_s(video, each), bool(each.time_doubt)), each)
        for each in others
        if (unlike := _unlikeness(video.file, each.file))
    ]
    best = [each for rank, each in ranked if rank == min(rank for rank, _ in ranked)]
    return best[0] if len(best) == 1 else None


def _apart_s(one: Recording, other: Recording) -> float:
    first, second = sorted((one, other), key=lambda video: video.started)
    return round(abs(second.started - first.ended), 1)
