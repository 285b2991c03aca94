"""Gives a recording's exact frame and its sound at any time, from its file or saved clips."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from eyesign.core.errors import SourceError
from eyesign.core.journal import clips
from eyesign.core.records import Recording
from eyesign.core.types import Floats, Frame
from eyesign.core.video.reader import CutShortError, VideoReader
from eyesign.core.video.sound import LOUDNESS_HZ, Samples, SoundReader, at_speed

# Decoding this far ahead is quicker than seeking back to a keyframe.
_READ_AHEAD_S = 1.5
_PAST_THE_END_S = 0.3
_EXACT_S = 1e-4
_PART = 30 * LOUDNESS_HZ


def video_at(recording: Recording, time_s: float) -> tuple[Path, float] | None:
    """Return the file or saved clip that may hold this time, and the second it starts at."""
    if recording.has_file:
        return recording.file, 0.0
    begun = [(path, start_s) for start_s, path in clips.clips_of(recording.id) if start_s <= time_s]
    return begun[-1] if begun else None


class Playback:
    """Gives a recording's frames and sound by its own seconds. One thread owns it.

    Past the recording's end it plays `following`, the recorder's next file.
    """

    def __init__(self, recording: Recording, following: Recording | None = None) -> None:
        self._recording, self._following = self.videos = recording, following
        self._reader: VideoReader | None = None
        self._sounds: dict[str, SoundReader] = {}
        self._frames: Iterator[Frame] = iter(())
        self._current: Frame | None = None
        self._next: Frame | None = None

    def frame_at(self, time_s: float) -> Frame | None:
        """Return the frame that is showing at this time, or None where there is no video."""
        recording, from_s = self._recording, 0.0
        if self._following and time_s + _EXACT_S >= recording.covered_s:
            recording, from_s = self._following, recording.covered_s
        if not (video := video_at(recording, time_s - from_s + _EXACT_S)):
            return None
        if not self._reader or self._reader.path != video[0]:
            self._close_picture()
            self._reader = VideoReader(video[0], recording.fps, recording.retimed)
        current = self._current
        if not current or not -_EXACT_S <= time_s - current.time_s <= _READ_AHEAD_S:
            self._frames = _frames(self._reader, time_s, from_s + video[1])
            self._current, self._next = next(self._frames, None), next(self._frames, None)
        while self._next and self._next.time_s <= time_s + _EXACT_S:
            self._current, self._next = self._next, next(self._frames, None)
        if self._current and not self._next and time_s > self._current.time_s + _PAST_THE_END_S:
            return None
        return self._current

    def step(self, time_s: float, frames: int) -> Frame | None:
        """Return the frame that many after the one at this time, or before it if negative."""
        frame = self.frame_at(time_s)
        for _ in range(abs(frames)):
            if frame and frames < 0:
                frame = self.frame_at(max(0.0, frame.time_s - 5 * _EXACT_S)) or frame
            elif frame and self._next:
                frame = self.frame_at(self._next.time_s)
            elif frame and self._following and frame.time_s < self._recording.covered_s:
                frame = self.frame_at(self._recording.covered_s) or frame
        return frame

    def sound(self, start_s: float, speed: float) -> Iterator[Samples] | None:
        """Return the sound from this time on, without end, or None if the video has none."""
        own, cut_s = self._sound_of(self._recording), self._recording.covered_s
        if not (own and own.has_sound):
            return None
        if self._following and (later := self._sound_of(self._following)):
            before = own.samples(start_s, cut_s) if start_s < cut_s else ()
            return at_speed(chain(before, later.samples(max(0, start_s - cut_s))), speed)
        return at_speed(own.samples(start_s), speed)

    def close(self) -> None:
        self._close_picture()
        while self._sounds:
            self._sounds.popitem()[1].close()

    def _sound_of(self, recording: Recording) -> SoundReader | None:
        if recording.id not in self._sounds and recording.has_file:
            self._sounds[recording.id] = SoundReader(recording.file, recording.retimed)
        return self._sounds.get(recording.id)

    def _close_picture(self) -> None:
        if self._reader:
            self._reader.close()
        self._reader = self._current = self._next = None


def measure_loudness(
    recording: Recording,
    levels: Floats,
    near_s: Callable[[], float],
    progress: Callable[[float], object],
) -> None:
    """Fill in the `levels` that are NaN, outwards from a time that may move meanwhile."""
    # The player says so if the file cannot be read.
    with suppress(SourceError), closing(SoundReader(recording.file, recording.retimed)) as reader:
        while reader.has_sound and len(left := np.flatnonzero(np.isnan(levels[::_PART]))):
            progress(1 - len(left) / len(levels[::_PART]))
            first = int(left[np.abs(left - near_s() * LOUDNESS_HZ // _PART).argmin()]) * _PART
            part = levels[first : first + _PART]
            part[:] = reader.loudness(first / LOUDNESS_HZ, len(part))


def _frames(reader: VideoReader, time_s: float, offset_s: float) -> Iterator[Frame]:
    """Yield the frames from before this time on, of a video that starts `offset_s` in."""
    with suppress(CutShortError):
        for frame in reader.frames(time_s - offset_s):
            yield replace(frame, time_s=frame.time_s + offset_s)
