"""Reads a video's sound by the seconds of its picture, to be played or measured."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from eyesign.core.video.reader import open_container
from eyesign.core.video.timestamps import WILD_S

RATE = 48_000
LOUDNESS_HZ = 10
Samples = NDArray[np.int16]
"""One channel, at `RATE`."""

_BLOCK = RATE // 20
# Timestamps are rounded, and mending less than this would only add clicks.
_SLACK = RATE // 50
# A file may store its sound this long before the picture that goes with it.
_LEAD_S = 0.5
# Sound that has not come this long after its picture is not in the file.
_STORED_APART_S = 3.0
_QUIETEST_DB = -60
# What FFmpeg's tempo filter takes at a time, at this rate.
_WINDOW = 2048


class SoundReader:
    """The first sound track of a file, for one thread. `retimed` is as in `VideoReader`."""

    def __init__(self, path: Path, retimed: bool = False) -> None:
        self._container, self._retimed = open_container(path), retimed
        streams = self._container.streams
        self._track = next((each for each in streams.audio if each.codec_context), None)
        self._picture = streams.best("video")
        first = self._picture and (self._picture.start_time or 0) * (self._picture.time_base or 0)
        self._origin_s = float(first or 0)

    @property
    def has_sound(self) -> bool:
        return self._track is not None

    def close(self) -> None:
        self._container.close()

    def samples(self, start_s: float, end_s: float = math.inf) -> Iterator[Samples]:
        """Yield exactly this time. Where the file has no sound, or it is damaged, it is silent."""
        done, total = 0, (end_s - start_s) * RATE
        for time_s, block in self._blocks(start_s):
            late = 0 if time_s is None else round((time_s - start_s) * RATE) - done
            late = late if abs(late) > _SLACK or not done else 0
            for part in _after_silence(late, block):
                yield part[: round(min(len(part), total - done))]
                if (done := done + len(part)) >= total:
                    return
        yield from _after_silence(total - done, np.zeros(0, np.int16))

    def loudness(self, start_s: float, steps: int) -> NDArray[np.float32]:
        """Return the level of each of these steps, from 0 for silence to 1 for the loudest."""
        samples = np.concatenate([*self.samples(start_s, start_s + steps / LOUDNESS_HZ)])
        levels = np.resize(samples, (steps, RATE // LOUDNESS_HZ)).astype(np.float32) / 2**15
        decibels = 10 * np.log10(np.square(levels).mean(axis=1) + 1e-12)
        return np.asarray(np.clip(1 - decibels / _QUIETEST_DB, 0, 1), np.float32)

    def _blocks(self, start_s: float) -> Iterator[tuple[float | None, Samples]]:
        """Yield the sound from a little before this time on, with each block's own time."""
        if not self._track:
            return
        resampler, heard_s, shift_s, due_s = None, start_s, -self._origin_s, None
        with suppress(av.FFmpegError):
            target_s = 0.0 if self._retimed else max(0.0, self._origin_s + start_s - _LEAD_S)
            self._container.seek(round(target_s * av.time_base))
            for packet in self._container.demux():
                if packet.stream is self._picture and packet.pts and packet.time_base:
                    # Without this, a sound that ends early is looked for to the end of the file.
                    seen_s = packet.pts * packet.time_base - self._origin_s
                    if seen_s > heard_s + _STORED_APART_S:
                        yield (heard_s := heard_s + _LEAD_S), np.zeros(0, np.int16)
                if packet.stream is not self._track:
                    continue
                if packet.pts is not None and packet.time_base:
                    stamp_s = float(packet.pts * packet.time_base)
                    if due_s is not None and not -_LEAD_S < stamp_s - due_s < WILD_S:
                        # Joined recordings start their clock again, and the picture's goes on.
                        shift_s += due_s - stamp_s
                    due_s = stamp_s + float((packet.duration or 0) * packet.time_base)
                    if due_s + shift_s < start_s - 2 * _LEAD_S:
                        continue
                try:
                    for frame in self._track.decode(packet):
                        resampler = resampler or av.AudioResampler("s16", "mono", RATE)
                        time_s = None if frame.time is None else frame.time + shift_s
                        heard_s = time_s or heard_s
                        for block in resampler.resample(frame):
                            yield time_s, block.to_ndarray()[0].astype(np.int16, copy=False)
                except (av.FFmpegError, ValueError):
                    # It is damaged here, or changes its format.
                    resampler = None


def _after_silence(count: float, block: Samples) -> Iterator[Samples]:
    """Yield so many samples of silence, and the block. A negative count is cut from its start."""
    block = block[round(max(0, -count)) :]
    while count >= 1:
        yield np.zeros(round(min(count, _BLOCK)), np.int16)
        count -= _BLOCK
    if len(block):
        yield block


def at_speed(blocks: Iterable[Samples], speed: float) -> Iterator[Samples]:
    """Yield the sound faster or slower at its own pitch. `speed` is a power of two."""
    graph, clock = av.filter.Graph(), Fraction(1, RATE)
    # The filter goes no slower than a half, and skips sound at more than double.
    octaves = abs(round(math.log2(speed)))
    stages = [graph.add("atempo", "2" if speed > 1 else "0.5") for _ in range(octaves)]
    source = graph.add_abuffer(sample_rate=RATE, format="s16", layout="mono", time_base=clock)
    graph.link_nodes(source, *stages, graph.add("abuffersink")).configure()
    # Slowed down, its windows overlap, which brings each sound early.
    lead = np.zeros(max(0, round(_WINDOW * (1 - speed))), np.int16)
    for block in filter(len, chain([lead], blocks)):
        frame = av.AudioFrame.from_ndarray(block[None], "s16", "mono")
        frame.sample_rate = RATE
        graph.push(frame)
        with suppress(BlockingIOError):
            while isinstance(ready := graph.pull(), av.AudioFrame):
                yield ready.to_ndarray()[0].astype(np.int16, copy=False)
