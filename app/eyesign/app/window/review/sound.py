"""Plays a video's sound, whose clock the picture follows, and measures its loudness."""

import threading
import time
from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import QIODevice, QObject, Signal
from PySide6.QtMultimedia import QAudioSink, QtAudio

from eyesign.app.host.speaker import Speaker
from eyesign.app.window.context import AppContext
from eyesign.core.errors import SourceError
from eyesign.core.records import Recording
from eyesign.core.types import Floats
from eyesign.core.video.sound import LOUDNESS_HZ, RATE, Samples, SoundReader

_BUFFER_S = 0.25
_PART = 30 * LOUDNESS_HZ


@dataclass(eq=False)
class Spell:
    """A stretch of playing without a break. Any seek, loop or change of speed begins another."""

    start_s: float
    speed: float
    audible: bool
    ready: bool = False
    """Its first picture has been decoded, and so has its first sound if it has any."""
    blocks: deque[Samples] = field(default_factory=deque)
    """The sound that comes next."""


class PlayingClock:
    """Plays a spell's sound, and says how far it has got. With no sound, it goes by the time."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._sink: QAudioSink | None = None
        self._output: QIODevice | None = None
        self._played_s = 0.0
        self._asked: float | None = None

    def stop(self) -> None:
        """Fall silent at once, and count from nothing again."""
        self._close()
        self._played_s, self._asked = 0.0, None

    def advance(self, spell: Spell, volume: float) -> float:
        """Hand on the sound that is ready, and return the second of the video that is due."""
        if self._asked is None and spell.blocks:
            self._open()
        now = time.monotonic()
        elapsed_s, self._asked = min(0.1, now - (self._asked or now)), now
        if self._sink and self._sink.state() is QtAudio.State.StoppedState:
            self._close()
        if self._sink and self._output:
            while spell.blocks and (room := self._sink.bytesFree() // 2):
                block = spell.blocks.popleft()
                # Some systems would give the sink's own volume to the alarm as well.
                self._output.write((block[:room] * volume**2).astype(np.int16).tobytes())
                if len(block) > room:
                    spell.blocks.appendleft(block[room:])
            self._played_s = self._sink.processedUSecs() / 1e6
        else:
            self._played_s += elapsed_s
        return spell.start_s + self._played_s * spell.speed

    def _open(self) -> None:
        if sink := self._speaker.open(RATE):
            sink.setBufferSize(sink.format().bytesForDuration(round(_BUFFER_S * 1e6)))
            self._sink, self._output = sink, sink.start()

    def _close(self) -> None:
        if self._sink:
            self._sink.reset()
        self._sink = self._output = None


class Loudness(QObject):
    """Measures the open video in the background, outwards from the playhead. Nothing is stored."""

    grown = Signal(object)
    """Gives the `levels`."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.levels = np.zeros(0, np.float32)
        """`LOUDNESS_HZ` to a second. They are NaN where they are not known."""
        self._near_s = 0.0
        self._of: str | None = None
        self._stopping = threading.Event()

    def measure(self, recording: Recording | None) -> None:
        """Start on this recording, or go on with it."""
        self.stop()
        steps = int(recording.duration_s * LOUDNESS_HZ) if recording and recording.path else 0
        key = recording.id if recording else None
        if (key, steps) != (self._of, len(self.levels)):
            self._of, self.levels = key, np.full(steps, np.nan, np.float32)
        self.grown.emit(self.levels)
        if recording and steps:
            self._stopping = threading.Event()
            work = partial(self._work, recording, self.levels, self._stopping)
            self._app.in_background(work, lambda _: None)

    def follow(self, time_s: float) -> None:
        self._near_s = time_s

    def stop(self) -> None:
        self._stopping.set()

    def _work(self, recording: Recording, levels: Floats, stopping: threading.Event) -> None:
        # The player says so if the file cannot be read.
        with (
            suppress(SourceError),
            closing(SoundReader(recording.file, recording.retimed)) as reader,
        ):
            while reader.has_sound and len(left := np.flatnonzero(np.isnan(levels[::_PART]))):
                began, near = time.thread_time(), self._near_s * LOUDNESS_HZ // _PART
                first = int(left[np.abs(left - near).argmin()]) * _PART
                part = levels[first : first + _PART]
                part[:] = reader.loudness(first / LOUDNESS_HZ, len(part))
                self.grown.emit(self.levels)
                # It takes at most a third of one core from analysis and watching.
                if stopping.wait(2 * (time.thread_time() - began)):
                    return
