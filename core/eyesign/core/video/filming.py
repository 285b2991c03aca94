"""Weighs a video's name, metadata, timestamps and date to find when it was filmed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from pathlib import Path

from dateutil import parser

from eyesign.core.errors import SourceError
from eyesign.core.system import dates
from eyesign.core.system.times import Filmed, TimeDoubt, TimeSource, believable
from eyesign.core.video import name_times
from eyesign.core.video.discovery import videos_in
from eyesign.core.video.fingerprint import FileState, state_of
from eyesign.core.video.name_times import Reading
from eyesign.core.video.reader import VideoReader

# Sources this close tell of one moment.
_AGREE_S = 60.0
# A file that was never copied is dated this close to the end of its filming.
_WRITTEN_S = 5.0
_GOPRO = re.compile(r"(?:gopr|g[hxlp](?P<number>\d\d))\d{4}", re.IGNORECASE)
_PART = re.compile(r".*(?:part|pt|chapter|seg|segment)[-_ .]?(?P<number>\d{1,4})\)?", re.IGNORECASE)
_NUMBERED = re.compile(r"(?P<before>.*\D)(?P<number>\d{3,4})")
CAMERA_WORD = r"(?<![a-z])(?:ch|chn|channel|cam|camera|ipc|ipcam|bed|cot|room|カメラ)[-_ #]?"
"""A number after it counts cameras, not files."""


@dataclass(frozen=True)
class VideoInfo:
    """What a file says of itself, with no picture decoded."""

    path: Path
    length_s: float
    written: float
    tags: dict[str, str]
    stream_clock: datetime | None

    @cached_property
    def named(self) -> list[Reading]:
        """The times in its name. One that has a folder to itself may be named by the folder."""
        if found := name_times.readings(self.path):
            return found
        folder = self.path.parent
        found = name_times.readings(folder.parent / f"{folder.name}.folder")
        # ZoneMinder gives a video and its folder one serial number.
        serial = self.path.name.startswith(f"{folder.name}-")
        return found if found and not serial and len(videos_in(folder)) == 1 else []

    @cached_property
    def stamp(self) -> datetime | None:
        """The metadata's time, which claims to be the start in UTC but may be the end, or local."""
        return _tagged(self.tags, "creation_time", "creation_date", "date_recorded", "date")

    @cached_property
    def sure_clock(self) -> datetime | None:
        """A start that neither copying nor converting rewrites."""
        return self.stream_clock or _tagged(self.tags, "com.apple.quicktime.creationdate")

    @property
    def by_file_date(self) -> Filmed:
        return Filmed(self.written - self.length_s, TimeSource.FILE_DATE, TimeDoubt.FILE_DATE)

    def was_written_after(self, start: float) -> bool:
        return abs(start + self.length_s - self.written) <= _WRITTEN_S


def info_of(path: Path, fps: float | None = None) -> VideoInfo:
    return _read_info(path.absolute(), state_of(path), fps)


def filmed(info: VideoInfo, fps: float | None = None) -> Filmed:
    """Return when a file was filmed. A chapter starts where those that share its stamp end."""
    first, before_s, doubt = info, 0.0, None
    while earlier := _chapter_before(first.path):
        path, sure = earlier
        try:
            chapter = info_of(path, fps)
        except SourceError:
            if _GOPRO.fullmatch(path.stem) or (sure and path.exists()):
                doubt = TimeDoubt.CHAPTER_MISSING
            break
        if _stamps(chapter) != _stamps(first) or not any(_stamps(first)):
            break
        first, before_s = chapter, before_s + chapter.length_s
        doubt = None if sure else TimeDoubt.CHAPTER_GUESSED
    alone = _alone(first)
    if not alone.is_of_filming:
        return info.by_file_date
    source = alone.source if first is info else TimeSource.CHAPTER
    return Filmed(alone.started + before_s, source, doubt or alone.doubt)


@lru_cache(16_384)
def _read_info(path: Path, state: FileState, fps: float | None) -> VideoInfo:
    with VideoReader(path, fps) as reader:
        clock = None
        if believable(reader.first_timestamp_s):
            clock = datetime.fromtimestamp(reader.first_timestamp_s, UTC)
            # Dahua's recorders count by the clock on the wall, and others in Unix time.
            clock = clock.replace(tzinfo=None) if reader.format == "dhav" else clock
        length_s = reader.duration_s or reader.measure_s()
        return VideoInfo(path, length_s, state[1] if state else 0.0, reader.tags, clock)


def _tagged(tags: dict[str, str], *keys: str) -> datetime | None:
    for text in (tags.get(key, "") for key in keys):
        with suppress(ValueError, OverflowError, OSError):
            # A tag may hold only a year or a day, and Exif puts colons in the date.
            if re.search(r"\d{4}.*\d:\d\d", text):
                clock = parser.parse(re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", text))
                if believable(clock.timestamp()):
                    return clock
    return None


def _stamps(info: VideoInfo) -> tuple[object, ...]:
    named = [each for each in info.named if each.doubt is not TimeDoubt.NUMBER]
    return info.sure_clock, named[:1] or info.stamp


def _chapter_before(path: Path) -> tuple[Path, bool] | None:
    """Return the path of the chapter before, and whether this name plainly is a chapter's."""
    stem = path.stem
    match = _GOPRO.fullmatch(stem) or _PART.fullmatch(stem) or _NUMBERED.fullmatch(stem)
    if not match or not (number := int(match["number"] or 0)):
        return None
    before, after = stem[: match.start("number")], stem[match.end("number") :]
    if match.re is _GOPRO and number == 1:
        first = ("GOPR" if before.isupper() else "gopr") + after
        return (path.with_stem(first), True) if before.lower() == "gp" else None
    # The number may be a camera's, or the end of its address.
    if re.search(rf"({CAMERA_WORD}|\d\.)$", before.casefold()):
        return None
    earlier = f"{before}{number - 1:0{len(match['number'])}}{after}"
    if not path.with_stem(earlier).exists() and match.re is _PART:
        earlier = f"{before}{number - 1}{after}"
    return path.with_stem(earlier), match.re is not _NUMBERED


def _alone(info: VideoInfo) -> Filmed:
    """Return when a file was filmed, by its own clues alone."""
    named = info.named
    if clock := info.sure_clock:
        source = TimeSource.STREAM if info.stream_clock else TimeSource.METADATA
        found = _placed([Reading(clock)], source, info)
        # A name with no zone shows the clock of the place where it was filmed.
        zoned = [each.clock.replace(tzinfo=each.clock.tzinfo or clock.tzinfo) for each in named]
        starts = [each.timestamp() for each in [*zoned, *(reading.clock for reading in named)]]
        ends = (clock.timestamp(), clock.timestamp() + info.length_s)
        agree = not named or any(abs(a - b) <= _AGREE_S for a in starts for b in ends)
        return found if agree else replace(found, doubt=TimeDoubt.DISAGREE)
    if not info.stamp:
        return _placed(named, TimeSource.NAME, info) if named else info.by_file_date
    if confirmed := next(_confirmed(named, info.stamp, info), None):
        return confirmed
    stamped = _by_stamp(info.stamp, info)
    if not named or named[0].doubt is TimeDoubt.NUMBER:
        return stamped
    # Exporting and converting write a new stamp, and leave the name.
    return replace(_placed(named, TimeSource.NAME, info), doubt=TimeDoubt.DISAGREE)


def _placed(readings: list[Reading], source: TimeSource, info: VideoInfo) -> Filmed:
    """Choose the reading that the file's date bears out, or else the likeliest."""
    first = readings[0]
    rivals = readings if first.doubt is TimeDoubt.DAY_OR_MONTH else [first]
    moments = [moment for each in rivals for moment in dates.moments_of(each.clock)]
    # A card dates its files by the camera's clock too, so that says nothing of the zone.
    shown = [moment for moment in moments if info.was_written_after(moment)]
    if shown and first.doubt is not TimeDoubt.ZONE:
        return Filmed(shown[0], source)
    twice = TimeDoubt.CLOCK_CHANGE if len(moments) > 1 else None
    return Filmed(moments[0], source, first.doubt or twice)


def _confirmed(named: list[Reading], stamp: datetime, info: VideoInfo) -> Iterator[Filmed]:
    """Yield the name's times that some reading of the stamp agrees with."""
    stamps = [stamp.timestamp(), stamp.replace(tzinfo=None).timestamp()]
    stamps = stamps[:1] if named and named[0].doubt is TimeDoubt.ZONE else stamps
    starts = [each - back_s for each in stamps for back_s in (0, info.length_s)]
    for reading in named:
        for moment in dates.moments_of(reading.clock):
            for start in starts:
                if not reading.to_the_second and 0 <= start - moment < 60:
                    yield Filmed(start, TimeSource.METADATA)
            if any(abs(start - moment) <= _AGREE_S for start in starts):
                yield Filmed(moment, TimeSource.NAME)


def _by_stamp(stamp: datetime, info: VideoInfo) -> Filmed:
    as_given, as_local = stamp.timestamp(), stamp.replace(tzinfo=None).timestamp()
    if any(key.startswith("com.android.") for key in info.tags):
        # Android writes the stamp as it closes the file, though a few makers put the start there.
        at_start = info.length_s > 2 * _WRITTEN_S and info.was_written_after(as_given)
        return Filmed(as_given - (0 if at_start else info.length_s), TimeSource.METADATA)
    if stamp.utcoffset() or as_given == as_local:
        return Filmed(as_given, TimeSource.METADATA)
    gopro = _GOPRO.fullmatch(info.path.stem) or "gopro" in str(info.tags).lower()
    # A GoPro's timecode is the local time of day, however it writes its stamp.
    timecode = re.match(r"(\d\d):(\d\d):\d\d", info.tags.get("timecode", "")) if gopro else None
    for start in (as_given, as_local):
        if timecode:
            clock = dates.local(start)
            off = timedelta(
                hours=clock.hour - int(timecode[1]), minutes=clock.minute - int(timecode[2])
            )
            if (off + timedelta(minutes=2)).seconds <= 240:
                return Filmed(start, TimeSource.METADATA)
    for start in (as_given, as_local):
        if info.was_written_after(start):
            return Filmed(start, TimeSource.METADATA)
    if gopro:
        return Filmed(as_local, TimeSource.METADATA, TimeDoubt.ZONE)
    return Filmed(as_given, TimeSource.METADATA)
