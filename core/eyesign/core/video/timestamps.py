"""Checks a video's timestamps against their neighbours and against its sound."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from statistics import median_low
from typing import TYPE_CHECKING, Any

import av

from eyesign.core.errors import SourceError

if TYPE_CHECKING:
    Packet = av.Packet[Any]
else:
    Packet = av.Packet

WILD_S = 24 * 3600
"""A clock that leaps further ahead than this has been set, and no time has passed."""

# Pictures are stored up to this many frames out of order, where their codec allows any.
_REORDER = 8
_JITTER_S = 0.5
_BEFORE, _AFTER, _MOST_HELD = 15, 60, 2000
# A shorter hole is only logged as unobserved.
_TOLD_S = 5.0
# A webcam's program may go on recording sound for a second after its last picture.
_OUTLASTS_S = 1.5
# No camera's frames are this close, for longer than the few that a network delivers at once.
_CROWDED_S, _MOST_CROWDED = 0.0035, 15


class Retimer:
    """Retimes a picture whose timestamp is out of step, and a clock that starts again."""

    def __init__(self, stream: av.VideoStream, frame_s: float) -> None:
        self._stream, self._frame_s = stream, frame_s
        self._tick_s = float(stream.time_base or 0)
        self._reorder = _REORDER if stream.codec_context.has_b_frames else 0
        self._slack_s = _JITTER_S + (self._reorder + 1) * frame_s
        self._strays = 0
        self._restarts: list[tuple[float, str]] = []
        self.claimed_s = 0.0
        """The latest timestamp as the file has it, which a header takes for the end."""

    @property
    def has_retimed(self) -> bool:
        return bool(self._strays or self._restarts)

    def steady(self, packets: Iterator[Packet]) -> Iterator[Packet]:
        """Yield the same packets. It reads ahead only where a timestamp is out of step."""
        ahead: deque[Packet | av.FFmpegError] = deque()
        before: deque[float] = deque(maxlen=_BEFORE)
        shift_s = 0.0
        while (packet := ahead.popleft() if ahead else next(packets, None)) is not None:
            if isinstance(packet, av.FFmpegError):
                raise packet
            if (given_s := self.stamp_s(packet)) is not None:
                self.claimed_s, time_s = max(self.claimed_s, given_s), given_s + shift_s
                if before and not -_JITTER_S <= time_s - before[-1] <= self._slack_s:
                    after = [each + shift_s for each in self._peek(ahead, packets)]
                    time_s, lasting = self._retimed(time_s, sorted(before), after)
                    shift_s = time_s - given_s if lasting else shift_s
                if ticks := round((time_s - given_s) / self._tick_s):
                    packet.pts = (packet.pts or 0) + ticks
                    packet.dts = None if packet.dts is None else min(packet.dts + ticks, packet.pts)
                before.append(time_s)
            yield packet

    def doubt(self, packets: Iterator[Packet], tick: Callable[[], object]) -> str | None:
        """Go through a whole file's steady packets, and say what is wrong with its clock."""
        first_s, reached_s, last_s, crowded, heard_s, sound_at_s = None, 0.0, 0.0, 0, 0.0, None
        faults: list[tuple[float, str]] = []
        track = next(iter(self._stream.container.streams.audio), None)
        with suppress(SourceError):
            for number, packet in enumerate(packets, 1):
                if packet.stream is track and packet.pts is not None and packet.time_base:
                    at_s = float(packet.pts * packet.time_base)
                    step_s, sound_at_s = 0 if sound_at_s is None else at_s - sound_at_s, at_s
                    # A recorder that pauses leaves a hole in the sound too.
                    paused = _JITTER_S < step_s < WILD_S
                    length_s = float((packet.duration or 0) * packet.time_base)
                    heard_s += step_s if paused else length_s or step_s * (0 < step_s < WILD_S)
                elif (time_s := self.stamp_s(packet)) is not None:
                    if first_s is None:
                        first_s = reached_s = time_s
                    if (hole_s := time_s - reached_s) > max(_TOLD_S, self._slack_s):
                        faults.append((reached_s, f"it leaps {hole_s:.1f} s with no picture"))
                    crowded = crowded + 1 if abs(time_s - last_s) < _CROWDED_S else 0
                    if crowded == _MOST_CROWDED:
                        faults.append((time_s, "it stands still while frames go on"))
                    reached_s, last_s = max(reached_s, time_s), time_s
                if not number % 1000:
                    tick()
        faults = sorted(faults + self._restarts)
        found = [f"at {at_s - (first_s or 0):.1f} s {fault}" for at_s, fault in faults[:2]]
        found += [f"there are {len(faults) - 2} more such places"] * (len(faults) > 2)
        if self._strays:
            strays = "frames out of step, which were timed by their neighbours"
            found.append(f"{strays}: {self._strays}")
        shown_s = reached_s - (first_s or 0) + self._frame_s
        if heard_s and abs(shown_s - heard_s) > max(_OUTLASTS_S, 0.01 * shown_s):
            found.append(f"the picture lasts {shown_s:.1f} s and the sound {heard_s:.1f} s")
        return "; ".join(found) or None

    def stamp_s(self, packet: Packet | av.FFmpegError) -> float | None:
        """Return the time of a picture's packet, and None for anything else."""
        if isinstance(packet, av.FFmpegError) or packet.stream is not self._stream:
            return None
        return None if packet.pts is None else packet.pts * self._tick_s

    def _peek(self, ahead: deque[Packet | av.FFmpegError], rest: Iterator[Packet]) -> list[float]:
        """Return the next timestamps. An error among them is kept for its turn."""
        stamps = [each for each in map(self.stamp_s, ahead) if each is not None]
        try:
            while len(stamps) < _AFTER and len(ahead) < _MOST_HELD:
                ahead.append(packet := next(rest))
                stamps += [] if (stamp_s := self.stamp_s(packet)) is None else [stamp_s]
        except StopIteration:
            pass
        except av.FFmpegError as error:
            ahead.append(error)
        return stamps

    def _retimed(
        self, time_s: float, before: list[float], after: list[float]
    ) -> tuple[float, bool]:
        """Return a frame's time after a jump, and whether the frames after it move with it."""
        floor_s = before[max(0, len(before) - 1 - self._reorder)] - _JITTER_S
        # The header's frame rate may be only that of its clock.
        due_s = before[-1] + median_low([b - a for a, b in pairwise(before)] or [self._frame_s])
        if time_s < floor_s:
            jumps = pairwise([time_s, *after])
            returns = any(a < floor_s <= b and b - a > self._slack_s for a, b in jumps)
        else:
            returns = sum(floor_s <= each < time_s for each in after) > self._reorder
        if returns:
            self._strays += 1
            return due_s, False
        if time_s < floor_s:
            self._restarts.append((due_s, "it goes back, and time may be missing there"))
        elif time_s - due_s > WILD_S:
            self._restarts.append((due_s, "it leaps over a day, which was left out"))
        else:
            return time_s, False
        return due_s, True
