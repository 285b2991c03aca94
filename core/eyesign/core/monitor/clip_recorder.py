"""Saves a clip of each live episode, with the seconds before and after it."""

import threading
from collections import deque
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from queue import Empty, Full, Queue

import av
import cv2
import numpy as np
from av.container import OutputContainer

from eyesign.core.journal import clips
from eyesign.core.journal.evidence import image_of, jpeg
from eyesign.core.types import Event, Frame

_FRAME_S = 1 / 16
_LONGEST_SIDE = 1280
# An episode is known a moment after it starts, so a little more than the margin is held.
_HELD_S = clips.MARGIN_S + 2
_MILLISECOND = Fraction(1, 1000)


class ClipRecorder:
    """Holds one camera's last seconds as JPEGs, and writes clips on a thread of its own."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._frames: Queue[Frame] = Queue(16)
        self._offered_s = -1.0
        self._wanted: tuple[str, float, Event] | None = None
        self._begun_s = self._saved_s = -1.0
        self._held: deque[tuple[float, bytes]] = deque()
        self._clip: OutputContainer | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="clips", daemon=True)
        self._thread.start()

    def offer(self, frame: Frame) -> None:
        if frame.time_s - self._offered_s >= _FRAME_S:
            self._offered_s = frame.time_s
            with suppress(Full):
                self._frames.put_nowait(frame)

    def cover(self, recording_id: str, origin_s: float, episode: Event) -> None:
        """Make sure of a clip around this episode, whose times count from `origin_s`."""
        self._wanted = (recording_id, origin_s, episode)

    def stop(self) -> None:
        self._stopping.set()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    def _run(self) -> None:
        while not (self._stopping.is_set() and self._frames.empty()):
            with suppress(Empty):
                self._hold(self._frames.get(timeout=0.1))
            try:
                self._save()
            except (OSError, av.FFmpegError) as error:
                self.problem, self._wanted = f"A clip could not be saved: {error.strerror}", None
                self._close()
        self._close()

    def _hold(self, frame: Frame) -> None:
        height, width = frame.image.shape[:2]
        scale = min(1.0, _LONGEST_SIDE / max(height, width))
        size = (int(width * scale) // 2 * 2, int(height * scale) // 2 * 2)
        small = np.asarray(cv2.resize(frame.image, size), np.uint8)
        self._held.append((frame.time_s, jpeg(small)))
        while self._held[0][0] < frame.time_s - _HELD_S:
            self._held.popleft()

    def _save(self) -> None:
        if not (wanted := self._wanted) or not self._held:
            return
        recording_id, origin_s, episode = wanted
        from_s = origin_s + episode.start_s - clips.MARGIN_S - _FRAME_S
        until_s = origin_s + episode.end_s + clips.MARGIN_S + _FRAME_S
        if self._clip and Path(self._clip.name).parent.name != recording_id:
            self._close()
        if not self._clip and self._saved_s >= until_s - _FRAME_S:
            return
        for time_s, picture in list(self._held):
            if time_s > until_s:
                self._saved_s = time_s
                self._close()
                return
            if time_s >= from_s and (not self._clip or time_s > self._saved_s):
                if not self._clip:
                    self._begun_s = time_s
                    self._clip = _opened(clips.path_for(recording_id, time_s - origin_s))
                _encode(self._clip, time_s - self._begun_s, picture)
                self._saved_s, self.problem = time_s, None

    def _close(self) -> None:
        clip, self._clip = self._clip, None
        if clip:
            # What reached the disk plays without its ending.
            with suppress(OSError, av.FFmpegError), clip:
                clip.mux(clip.streams.video[0].encode())


def _opened(path: Path) -> OutputContainer:
    """Begin a Matroska file of short clusters, flushed as they are made, for a crash to spare."""
    for folder in (path.parent.parent, path.parent):
        folder.mkdir(mode=0o700, exist_ok=True)
    path.touch(mode=0o600)
    flushing = {"cluster_time_limit": "300", "flush_packets": "1"}
    clip = av.open(str(path), "w", container_options=flushing)
    options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "24", "g": "30"}
    codec = clip.add_stream("h264", rate=15, options=options).codec_context
    codec.time_base, codec.thread_count = _MILLISECOND, 1
    return clip


def _encode(clip: OutputContainer, time_s: float, picture: bytes) -> None:
    stream, frame = clip.streams.video[0], av.VideoFrame.from_ndarray(image_of(picture), "rgb24")
    if not stream.codec_context.is_open:
        stream.height, stream.width = frame.height, frame.width
    frame.pts, frame.time_base = round(time_s * 1000), _MILLISECOND
    clip.mux(stream.encode(frame))
