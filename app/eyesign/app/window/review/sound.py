"""Plays a video's sound, whose clock the picture follows."""

import time
from collections import deque

import numpy as np
from PySide6.QtCore import QIODevice
from PySide6.QtMultimedia import QAudioSink, QtAudio

from eyesign.app.host.speaker import Speaker
from eyesign.core.video.sound import RATE, Samples

_BUFFER_S = 0.25


class Spell:
    """A stretch of playing without a break. Any seek, loop or change of speed begins another.

    Its clock is that of its sound. With no sound, it goes by the time.
    """

    def __init__(self, speaker: Speaker, start_s: float, speed: float, audible: bool) -> None:
        self._speaker, self.start_s, self.speed, self.audible = speaker, start_s, speed, audible
        self.ready = False
        """Its first picture has been decoded, and so has its first sound if it has any."""
        self.blocks = deque[Samples]()
        """The sound that comes next."""
        self._sink: QAudioSink | None = None
        self._output: QIODevice | None = None
        self._played_s = 0.0
        self._asked: float | None = None

    def advance(self, volume: float) -> float:
        """Hand on the sound that is ready, and return the second of the video that is due."""
        if self._asked is None and self.blocks:
            self._open()
        now = time.monotonic()
        elapsed_s, self._asked = min(0.1, now - (self._asked or now)), now
        if self._sink and self._sink.state() is QtAudio.State.StoppedState:
            self.silence()
        if self._sink and self._output:
            while self.blocks and (room := self._sink.bytesFree() // 2):
                block = self.blocks.popleft()
                # Some systems would give the sink's own volume to the alarm as well.
                self._output.write((block[:room] * volume**2).astype(np.int16).tobytes())
                if len(block) > room:
                    self.blocks.appendleft(block[room:])
            self._played_s = self._sink.processedUSecs() / 1e6
        else:
            self._played_s += elapsed_s
        return self.start_s + self._played_s * self.speed

    def _open(self) -> None:
        if sink := self._speaker.open(RATE):
            sink.setBufferSize(sink.format().bytesForDuration(round(_BUFFER_S * 1e6)))
            self._sink, self._output = sink, sink.start()

    def silence(self) -> None:
        if self._sink:
            self._sink.reset()
        self._sink = self._output = None
