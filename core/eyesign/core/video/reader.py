"""Reads a video file from start to end, and says so when part of it cannot be read."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, Self, cast

import av

from eyesign.core.errors import SourceError
from eyesign.core.types import Frame, GapReason
from eyesign.core.video import hevc
from eyesign.core.video.decoding import (
    BLANK,
    BOUNDED_PROBE,
    DecodedPicture,
    check_size,
    share_decoding,
)
from eyesign.core.video.timestamps import Retimer

# Headers are often wrong by a few frames.
_SHORTFALL_S = 0.5
_FASTEST_USUAL_FPS = 61
_MOST_REORDERED = 16
_NO_TIMESTAMPS = cast(int, av.format.Flags.no_timestamps.value)
# A stream that claims more is giving the rate of its clock, not of its frames.
MAX_FPS = 240
ASSUMED_FPS = 25.0


class CutShortError(SourceError):
    """The file ends before its header says that it should. What came before was read."""

    def __init__(self, read_s: float, promised_s: float) -> None:
        super().__init__(
            f"the file is incomplete: it ends after {read_s:.1f} s of about {promised_s:.1f} s"
        )
        self.promised_s = promised_s


class VideoReader:
    """An open video file. Times count from its first frame.

    `fps` is the frame rate of a raw stream. Any other file keeps its own times. In one that is
    known to be `retimed` on the way, seeking reads from the start, since its index would mislead.
    """

    def __init__(self, path: Path, fps: float | None = None, retimed: bool = False) -> None:
        self.path, self.retimed = path, retimed
        self._container = open_container(path)
        try:
            self._stream = _video_stream(self._container)
        except SourceError:
            self.close()
            raise
        self._tick = self._stream.time_base or Fraction(0)
        self.format = self._container.format.name
        self._aspect = self._stream.sample_aspect_ratio
        self.is_raw = bool(self._container.format.flags & _NO_TIMESTAMPS)
        """It is a bare run of pictures, with no times."""
        self.is_raw |= self.format.endswith("_pipe")
        # Other codecs may predict from a frame that they mark as disposable.
        is_honest = self._stream.codec_context.name == "h264" or hevc.has_one_layer(self._stream)
        self._may_skip = is_honest and self.format != "avi" and not self.is_raw
        stated = self._stream.codec_context.framerate if self.is_raw else self._stream.guessed_rate
        self.states_rate = not self.is_raw or 0 < (stated or 0) <= MAX_FPS
        usual = float(stated if stated and self.states_rate else ASSUMED_FPS)
        self.fps = fps if fps and self.is_raw else usual
        self._frame_s = 1 / self.fps
        self._retimer = Retimer(self._stream, self._frame_s)
        self._late_s = _into_first_second_s(path, self._frame_s) if self.format == "dhav" else 0.0
        self._origin_s: float | None = None
        self._landing = False
        self._bytes_read = 0
        self._last_s: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    @property
    def duration_s(self) -> float | None:
        """The length that the header promises, if it does."""
        if self.format == "avi" and self._stream.frames and self._stream.time_base:
            # FFmpeg shrinks an AVI file's duration to fit what is left of it.
            return float(self._stream.frames * self._stream.time_base)
        if self._container.duration is None or self.is_raw:
            return None
        duration_s: float = self._container.duration / av.time_base
        if self.format.startswith(("matroska", "asf", "nut")) or self._counts_from_zero():
            # These store the time at which the file ends, not its length.
            duration_s -= max(0, self.first_timestamp_s)
        return max(0.0, duration_s - self._late_s)

    @property
    def pixels(self) -> int:
        return self._stream.width * self._stream.height

    @property
    def tags(self) -> dict[str, str]:
        """The file's metadata and its video's, by names in small letters."""
        both = self._stream.metadata | self._container.metadata
        return {key.lower(): value for key, value in both.items()}

    @property
    def first_timestamp_s(self) -> float:
        return (self._container.start_time or 0) / av.time_base + self._late_s

    @property
    def speed(self) -> float:
        """How fast it plays against life, where Android says: under 1 for slow motion."""
        try:
            captured = float(self.tags["com.android.capture.fps"])
        except (KeyError, ValueError):
            return 1.0
        speed = float(self._stream.average_rate or self.fps) / captured if captured > 0 else 1.0
        # In dim light a phone films at fewer frames a second than it was set to.
        return speed if speed > 2 or (speed < 0.6 and captured > _FASTEST_USUAL_FPS) else 1.0

    def measure_s(self) -> float:
        """Measure the length of a file whose header gives none. This uses the reader up."""
        count, end_s = 0, 0.0
        with suppress(SourceError):
            for packet in self._packets():
                if packet.stream is self._stream and packet.size:
                    count += 1
                    if packet.pts is not None and packet.time_base and not self.is_raw:
                        stamp_s = float(packet.pts * packet.time_base) - self.first_timestamp_s
                        end_s = max(end_s, stamp_s + self._frame_s)
        return end_s or count * self._frame_s

    def check_clock(self, tick: Callable[[], object]) -> tuple[str | None, bool]:
        """Return what is wrong with its timestamps, and whether it is retimed. This uses it up."""
        doubt = None if self.is_raw else self._retimer.doubt(self._packets(), tick)
        return doubt, self._retimer.has_retimed

    @property
    def end_s(self) -> float:
        """When the latest frame that was read ends."""
        return 0.0 if self._last_s is None else self._last_s + self._frame_s

    def frames(
        self, start_s: float | None = None, slot_of: Callable[[float], int] | None = None
    ) -> Iterator[Frame]:
        """Yield every frame to the end, from the last keyframe at or before `start_s`.

        With `slot_of`, only one frame of each slot of time is sure to come.
        Raises `CutShortError` after the last frame of an incomplete file.
        """
        packets = self._packets()
        if start_s is not None and (self.is_raw or self.retimed):
            packets = self._wound_to(start_s)
        elif start_s is not None:
            self._seek(start_s)
        decode = hevc.checked_decoding(self._stream)
        damaged, decoded, reached_s = False, False, 0.0
        served: deque[int] = deque(maxlen=_MOST_REORDERED)
        for packet in packets:
            if packet.pts is not None and (tick_s := packet.time_base) and not self.is_raw:
                reached_s = max(reached_s, (packet.pts + (packet.duration or 0)) * float(tick_s))
            # A seek may land between keyframes, where nothing can be decoded.
            self._landing = self._landing and not (
                packet.stream is self._stream and packet.is_keyframe
            )
            if packet.stream is not self._stream or self._landing:
                continue
            # Frames that others are predicted from are stored first, so they serve their slots.
            time_s = self._skippable_s(packet)
            slot = slot_of(time_s) if slot_of and time_s is not None else None
            self._stream.codec_context.skip_frame = "NONREF" if slot in served else "DEFAULT"
            if slot is not None:
                served.append(slot)
            try:
                pictures = decode(packet)
            except av.FFmpegError:
                damaged = True
                if self._origin_s is not None or packet.is_keyframe:
                    yield Frame(self._time_of_lost(packet), BLANK, GapReason.DAMAGED)
                continue
            for picture, is_corrupt in pictures:
                check_size(picture.width, picture.height)
                decoded = True
                self._bytes_read = max(self._bytes_read, (packet.pos or 0) + packet.size)
                # Later pictures are predicted from a damaged one until the next keyframe.
                damaged = is_corrupt or (damaged and not picture.key_frame)
                fault = GapReason.DAMAGED if damaged else None
                shown = DecodedPicture(picture, self._aspect)
                yield Frame(self._time_of(picture), shown, fault, shown.key)
            damaged = damaged or packet.is_corrupt
        if not decoded:
            raise SourceError("none of its pictures can be decoded: it is damaged or incomplete")
        reached_s = max(reached_s, self._retimer.claimed_s)
        # Sound may outlast the picture, so the promise is checked against every track.
        reached_s = max(self.end_s, reached_s - (self._container.start_time or 0) / av.time_base)
        if self._promised_s() > reached_s + _SHORTFALL_S:
            raise CutShortError(self.end_s, self._promised_s())

    def _counts_from_zero(self) -> bool:
        """Return whether this is an MP4 in fragments, with the clock of a longer one."""
        if not self.format.startswith("mov") or self.first_timestamp_s <= _SHORTFALL_S:
            return False
        entries, time_base = self._stream.index_entries, self._stream.time_base
        if not len(entries) or not time_base:
            return False
        last_s = float(entries[len(entries) - 1].timestamp * time_base)
        stated_s = (self._container.duration or 0) / av.time_base
        return abs(stated_s - last_s) < abs(stated_s + self.first_timestamp_s - last_s)

    def _promised_s(self) -> float:
        # A transport stream has no header, and its video may give way to another or to zeros.
        size = self._container.size or 0
        if self.format == "mpegts" and 0 < self._bytes_read < 0.8 * size:
            return max(self.duration_s or 0, self.end_s * size / self._bytes_read)
        return self.duration_s or 0

    def _skippable_s(self, packet: "av.Packet[Any]") -> float | None:
        """Return its picture's time, if FFmpeg can be trusted to skip only what nothing needs."""
        if not self._may_skip or packet.pts is None or self._origin_s is None:
            return None
        return self._stamp_s(packet.pts) - self._origin_s

    def _packets(self) -> Iterator["av.Packet[Any]"]:
        try:
            packets = self._container.demux()
            yield from packets if self.is_raw else self._retimer.steady(packets)
        except av.FFmpegError as error:
            promised_s = self._promised_s()
            if promised_s > self.end_s:
                raise CutShortError(self.end_s, promised_s) from error
            raise SourceError(f"reading stopped at {self.end_s:.1f} s: {error.strerror}") from error

    def _wound_to(self, time_s: float) -> Iterator["av.Packet[Any]"]:
        """Seek with no index, by passing over the packets from the file's start."""
        if self._origin_s is None:
            next(self.frames())
        self.close()
        self._container = open_container(self.path)
        self._stream = _video_stream(self._container)
        self._retimer, self._last_s = Retimer(self._stream, self._frame_s), None
        packets, held = self._packets(), list["av.Packet[Any]"]()
        for number, packet in enumerate(each for each in packets if each.stream is self._stream):
            stamp_s = number * self._frame_s if self.is_raw else self._retimer.stamp_s(packet)
            if (stamp_s or 0) - (self._origin_s or 0) > time_s + 1e-5:
                return chain(held, [packet], packets)
            if packet.is_keyframe:
                held = []
                self._last_s = (number - 1) * self._frame_s if number and self.is_raw else None
            held.append(packet)
        return iter(held)

    def _seek(self, time_s: float) -> None:
        if self._origin_s is None:
            next(self.frames())
        # After a seek, Dahua's frames are timed wrongly until their clock's next second.
        time_s = max(0.0, time_s - 1) if self.format == "dhav" else time_s
        # Some containers land after the place asked for, so back off until one does not.
        for lead_s in (0, 2, 10, 60, time_s + 1):
            target = round(
                ((self._origin_s or 0) + time_s - lead_s) / (self._stream.time_base or 1)
            )
            self._jump(target)
            try:
                landed = next(self.frames())
            except SourceError:
                continue
            if landed.time_s <= time_s + 1e-6:
                break
        self._jump(target)

    def _jump(self, target: int) -> None:
        try:
            self._container.seek(max(0, target), stream=self._stream)
        except av.FFmpegError as error:
            raise SourceError("this kind of file can only be read from its start") from error
        self._last_s, self._landing = None, True

    def _stamp_s(self, ticks: int) -> float:
        stamp_s = ticks * self._tick.numerator / self._tick.denominator
        early = self._late_s and stamp_s < int(self.first_timestamp_s) + 1
        return stamp_s + (self._late_s if early else 0)

    def _time_of_lost(self, packet: "av.Packet[Any]") -> float:
        if self.is_raw:
            self._last_s = self.end_s
        if self.is_raw or packet.dts is None or packet.pts is None or not self._tick:
            return self._last_s or 0.0
        if self._origin_s is None:
            self._origin_s = self._stamp_s(packet.pts)
        # Packets arrive in decoding order, so only that time is sure not to overtake a picture.
        time_s = self._stamp_s(packet.dts) - self._origin_s
        self._last_s = max(time_s, self._last_s or 0.0)
        return self._last_s

    def _time_of(self, picture: av.VideoFrame) -> float:
        # AVI stores no presentation times, and FFmpeg's guesses at them come out of order.
        ticks = picture.dts if self.format == "avi" else picture.pts
        if self.is_raw or ticks is None or not self._tick:
            time_s = self.end_s
            self._origin_s = self._origin_s or 0.0
        else:
            stamp_s = self._stamp_s(ticks)
            if self._origin_s is None:
                self._origin_s = stamp_s
            time_s = stamp_s - self._origin_s
        self._last_s = time_s if self._last_s is None else max(time_s, self._last_s)
        return self._last_s


def open_container(path: Path) -> av.container.InputContainer:
    try:
        with path.open("rb") as file:
            head = file.read(12)
    except OSError as error:
        raise SourceError(f"cannot be opened: {(error.strerror or '').lower()}") from error
    if not head:
        raise SourceError("the file is empty")
    try:
        # An absolute path is never taken for a URL, and a playlist may not reach the network.
        options = {"protocol_whitelist": "file", **BOUNDED_PROBE}
        return av.open(str(path.absolute()), options=options, metadata_errors="ignore")
    except av.FFmpegError as error:
        if head[4:8] == b"ftyp":
            raise SourceError(
                "the file is incomplete: recording or copying stopped before its index was written"
            ) from error
        raise SourceError("it is not a video, or its beginning is damaged") from error


def _into_first_second_s(path: Path, frame_s: float) -> float:
    """Return how far into a second a Dahua file starts. FFmpeg leaves that as a false hole."""
    with suppress(av.FFmpegError), open_container(path) as container:
        packets = islice(container.demux(video=0), MAX_FPS)
        stamps = [p.pts * p.time_base for p in packets if p.pts is not None and p.time_base]
        for stamp, following in pairwise(stamps):
            if following == stamps[0] + 1:
                return max(0.0, float(following - stamp) - frame_s)
    return 0.0


def _video_stream(container: av.container.InputContainer) -> av.VideoStream:
    kind = container.format.name
    # FFmpeg would play a text file as a film of its lines.
    if kind in ("tty", "bin"):
        raise SourceError("it is not a video")
    if kind == "image2" or (
        kind.endswith("_pipe") and not container.name.endswith(("mjpeg", "mjpg"))
    ):
        raise SourceError("it is a photo, not a video")
    cover = av.stream.Disposition.attached_pic
    streams = [stream for stream in container.streams.video if not stream.disposition & cover]
    if not streams:
        raise SourceError("it holds no video" + (", only sound" if container.streams.audio else ""))
    stream = streams[0]
    if stream.codec_context is None:
        raise SourceError("its video is in a format that eyesign cannot decode")
    check_size(stream.width, stream.height)
    # Otherwise the decoder paints over damage without a word. H.264's marks it, and would then
    # also drop the sound frames to which many cameras add a note that is cut short.
    if stream.codec_context.name != "h264":
        stream.codec_context.options = {"err_detect": "explode"}
    share_decoding(stream)
    return stream
