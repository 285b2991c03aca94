"""Shows a stream and finds the face in it, without watching: no alarm and no log."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import LoginError, SourceError
from eyesign.core.face.geometry import pose_of
from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, GapReason, SourceKind, TrackedFace
from eyesign.core.video import streams

# Beds may be watched meanwhile, and they come first.
_SHOWN_EVERY_S, _TRACKED_EVERY_S = 0.09, 0.2
_JUDGED_FRAMES = 10
_REOPEN_S, _STALLED_S = 1.0, 3.0


class Viewfinder:
    """It starts by itself, on two threads. Any thread may read its fields."""

    def __init__(self, url: str, config: PipelineConfig) -> None:
        self.frame: Frame | None = None
        self.seen: TrackedFace | GapReason | None = None
        """The typical face of the last two seconds or so, or why there was none."""
        self.error: Exception | None = None
        self._url, self._config, self._over = url, config, threading.Event()
        # A camera may keep the first waiting. The second must leave MediaPipe before Python ends.
        for job, daemon in ((self._capture, True), (self._track, False)):
            threading.Thread(
                target=self._run, args=(job,), name="viewfinder", daemon=daemon
            ).start()

    @property
    def has_stalled(self) -> bool:
        """`frame` is no longer the present, though the stream has not yet been given up on."""
        return self.frame is not None and Clock().now() - self.frame.time_s > _STALLED_S

    def stop(self) -> None:
        self._over.set()

    def _run(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            self.error = error
            self.stop()

    def _capture(self) -> None:
        while not self._over.is_set():
            before = self.frame
            try:
                with closing(streams.stream_frames(self._url, Clock())) as frames:
                    for frame in frames:
                        if self._over.is_set():
                            return
                        self._keep(frame)
            except SourceError as error:
                # One that gave pictures, and then fell behind or broke off, is opened again.
                if self.frame is before or isinstance(error, LoginError):
                    raise
            self._over.wait(_REOPEN_S)

    def _keep(self, frame: Frame) -> None:
        if not self.frame or abs(frame.time_s - self.frame.time_s) >= _SHOWN_EVERY_S:
            # A stream's converter is for one thread.
            image = frame.image
            self.frame = replace(frame, convert=lambda: image, source=SourceKind.CAMERA)

    def _track(self) -> None:
        if not next(self._new_frames(), None):
            return
        pipeline = pipeline_for(self._config, None)
        # Each frame is timed as the next step, so that it gives one sample.
        steps = (replace(f, time_s=n / pipeline.rate_hz) for n, f in enumerate(self._new_frames()))
        with closing(pipeline.track(steps)) as samples:
            while seen := [sample.seen for sample in islice(samples, _JUDGED_FRAMES)]:
                self.seen = _typical(seen)

    def _new_frames(self) -> Iterator[Frame]:
        last = None
        while not self._over.wait(_TRACKED_EVERY_S) and threading.main_thread().is_alive():
            if (frame := self.frame) and frame is not last:
                yield (last := frame)


def _typical(seen: list[TrackedFace | GapReason]) -> TrackedFace | GapReason:
    faces = [each for each in seen if isinstance(each, TrackedFace)]
    faces.sort(key=lambda each: pose_of(each.face.points).span)
    return faces[len(faces) // 2] if faces else seen[-1]
