"""Plays the alarm tones, and says whether they could be heard."""

import os
import sys
import threading
import time
from queue import SimpleQueue

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QCoreApplication, QIODevice, QTimer
from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices, QtAudio

from eyesign.app.host import mixer
from eyesign.app.present.tones import RATE, samples_of
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import Check, Grade, Notice, Topic, Way
from eyesign.core.settings import Settings

WAKING_S = 1.5
"""A Bluetooth speaker swallows about this much as it wakes."""
_LOW, _LONGEST_S = 15, 4.0
# A sound waits at most this long to learn whether its server is still there.
_FRESH_S = 0.2
# Qt looks for a lost PulseAudio every 3 s, and aborts at any sound until it has found it.
_RECONNECTING_MS = 4000
_Sample = QAudioFormat.SampleFormat
# Each sample format's type, full scale and silence.
_SAMPLES = {
    _Sample.UInt8: ("u1", 127, 128),
    _Sample.Int16: ("i2", 2**15 - 1, 0),
    _Sample.Int32: ("i4", 2**31 - 1, 0),
    _Sample.Float: ("f4", 1, 0),
}


class Speaker:
    """The default sound output. It needs a running Qt event loop."""

    def __init__(self) -> None:
        self.level: mixer.Volume | None = None
        self._sink: QAudioSink | None = None
        self._buffer = QBuffer()
        self._native = False
        """The device is played in the format that it prefers."""
        self._probed: str | None = None
        self._server_gone = False
        """Set by the reading thread, and cleared once the wait for Qt has been started."""
        self._reconnecting = QTimer(singleShot=True, interval=_RECONNECTING_MS)
        self._asked: SimpleQueue[threading.Event] = SimpleQueue()
        self._reading: threading.Event | None = None

    def device(self) -> str | None:
        """Return the name of the output that would play now, if there is one."""
        # Qt goes on listing the outputs of a server that has gone.
        if self._server_gone or self._reconnecting.isActive():
            return None
        output = QMediaDevices.defaultAudioOutput()
        # PulseAudio makes up a device of this name when there is no real one.
        return None if output.isNull() or output.id() == b"auto_null" else output.description()

    @property
    def failed(self) -> bool:
        """Whether the output refused the latest sound, or broke off in it."""
        harmless = (QtAudio.Error.NoError, QtAudio.Error.UnderrunError)
        return self._sink is not None and self._sink.error() not in harmless

    def check(self, settings: Settings, wait_s: float = 0) -> Check:
        """Say whether an alarm would sound. The system's volume is what was last read."""
        self._read_level(wait_s)
        if (device := self.device()) and (device != self._probed or self.failed):
            self._probed = device
            self.probe()
        percent = self.level.percent if self.level else None
        about, grade = {"device": device, "percent": percent}, Grade.FAULT
        if device is None:
            words = Notice("There is no loudspeaker, so alerts will be silent.")
        elif self.failed:
            words = Notice("{device} cannot be opened, so alerts will be silent.", about)
        elif percent == 0:
            words = Notice("The sound is muted on {device}. Turn it up.", about)
        elif percent is None:
            grade, words = Grade.FINE, Notice("Sound plays on {device}.", about)
        elif percent < _LOW:
            grade = Grade.TO_DO
            words = Notice("{device}: only {percent}% volume. Turn it up.", about)
        else:
            grade, words = Grade.FINE, Notice("Sound plays on {device}, at {percent}%.", about)
        if settings.phones_only:
            quiet = Notice("Only phones ring. This computer sounds if none of them can.")
            return Check(Topic.SOUND, Grade.NOTE, quiet)
        loudness = (100 if percent is None else percent) * settings.alarm_volume
        way = Way.of(device, device, grade is not Grade.FAULT, loudness) if device else None
        return Check(Topic.SOUND, grade, words, way)

    def play(self, tones: list[Tone], volume: int = Settings.alarm_volume) -> None:
        """Play tones at eyesign's own volume, in per cent. The default leaves them as rendered."""
        if self.is_there():
            wave = np.frombuffer(b"".join(map(samples_of, tones)), np.int16) / (2**15 - 1)
            wave *= min(volume / Settings.alarm_volume, 1 / np.abs(wave).max())
            if self.level and self.level.is_bluetooth:
                # A faint hum, since some speakers sleep through silence.
                hum = np.sin(2 * np.pi * 100 * np.arange(WAKING_S * RATE) / RATE)
                wave = np.concatenate([0.01 * hum, wave])
            self._start(wave)
        if (self.device() is None or self.failed) and sys.stderr and sys.stderr.isatty():
            # A paused terminal would hold up whoever wrote to it.
            threading.Thread(
                target=os.write, args=(sys.stderr.fileno(), b"\a"), daemon=True
            ).start()

    def probe(self) -> None:
        """Play a moment of silence, to learn before an alarm whether the output opens."""
        if (self._sink is None or self.failed or self._buffer.atEnd()) and self.is_there():
            self._start(np.zeros(RATE // 10))

    def open(self, rate_hz: int) -> QAudioSink | None:
        """Return a sink for other sound, in mono of 16 bits, or None if none may be opened now."""
        if not self.is_there() or (output := QMediaDevices.defaultAudioOutput()).isNull():
            return None
        return QAudioSink(output, _mono(rate_hz))

    def finish(self) -> None:
        """Let the sound play out, for a caller that has no event loop left."""
        until, playing = time.monotonic() + _LONGEST_S, QtAudio.State.ActiveState
        while self._sink and self._sink.state() is playing and time.monotonic() < until:
            QCoreApplication.processEvents()
            time.sleep(0.02)

    def is_there(self) -> bool:
        """Return whether an output may be opened now. Qt aborts if its sound server has gone."""
        self._read_level(_FRESH_S)
        return self.device() is not None

    def _read_level(self, wait_s: float) -> None:
        """Renew `level` on another thread, so that a hung sound server stops no alarm."""
        if self._server_gone:
            self._reconnecting.start()
            self._server_gone = self.level is None
        if self._reading is None:
            # One thread for good, since Windows ties its audio objects to the thread that asked.
            threading.Thread(target=self._read, name="mixer", daemon=True).start()
        if self._reading is None or self._asked.empty():
            self._reading = threading.Event()
            self._asked.put(self._reading)
        self._reading.wait(wait_s)

    def _read(self) -> None:
        was_there = False
        while done := self._asked.get():
            self.level = level = mixer.read()
            if level is None and was_there and sys.platform == "linux":
                self._server_gone = True
            was_there |= level is not None
            done.set()

    def _start(self, wave: NDArray[np.float64]) -> None:
        """Play a wave. If eyesign's format is refused, try the device's own, and the reverse."""
        for _ in range(2):
            self._native ^= self.failed
            if self._sink:
                self._sink.reset()
            # A new sink each time follows the default output as devices come and go.
            output, form = QMediaDevices.defaultAudioOutput(), _mono(RATE)
            if self._native or not output.isFormatSupported(form):
                form = preferred if (preferred := output.preferredFormat()).isValid() else form
            self._buffer.close()
            self._buffer.setData(_encoded(wave, form))
            self._buffer.open(QIODevice.OpenModeFlag.ReadOnly)
            self._sink = QAudioSink(output, form)
            self._sink.start(self._buffer)
            if not self.failed:
                return


def _mono(rate_hz: int) -> QAudioFormat:
    form = QAudioFormat()
    form.setSampleRate(rate_hz)
    form.setChannelCount(1)
    form.setSampleFormat(_Sample.Int16)
    return form


def _encoded(wave: NDArray[np.float64], form: QAudioFormat) -> bytes:
    """Return a mono wave at `RATE`, from -1 to 1, in a device's format."""
    kind, scale, silence = _SAMPLES[form.sampleFormat()]
    times = np.arange(0, len(wave), RATE / form.sampleRate())
    samples = np.interp(times, np.arange(len(wave)), wave) * scale + silence
    samples = samples.round() if scale > 1 else samples
    return bytes(samples.astype(kind).repeat(form.channelCount()).tobytes())
