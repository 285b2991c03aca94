"""From what a user typed or picked to a camera's streams, and the one that suits the face."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import LoginError, SourceError
from eyesign.core.face.geometry import pose_of
from eyesign.core.face.quality import Advice, advice_for
from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, GapReason, SourceKind, TrackedFace
from eyesign.core.video import addresses, devices, onvif, sources
from eyesign.core.video.devices import Device, Stream
from eyesign.core.video.network.tls import CertificateError

# Another stream must show the face this much larger than is needed, so that the choice is steady.
_MARGIN = 1.25
_FULL_HD = 1920 * 1080
_MIN_RATE_HZ = 10
# Beds may be watched meanwhile, and they come first.
_SHOWN_EVERY_S, _TRACKED_EVERY_S = 0.09, 0.2
_JUDGED_FRAMES = 10
_REOPEN_S, _STALLED_S = 1.0, 3.0
REFUSALS = (LoginError, CertificateError)
"""After one of these, no stream of the camera may be tried or watched."""


def streams_at(typed: str, user: str, password: str, found: Device | None = None) -> list[Stream]:
    """Return the streams at an address. Asking a camera for them takes seconds."""
    address, user = devices.tidied(typed), user.strip()
    if device := found or devices.device_at(address):
        try:
            return onvif.streams_of(device, user, password)
        except onvif.NoOnvifError:
            if "://" not in address or device.path != devices.SERVICE:
                raise
            # Some cameras give their video there. With no port it is more often their web page.
            if not (device.port or _gives_video(addresses.with_login(address, user, password))):
                raise
    return [Stream(addresses.with_login(sources.source_for(address).address, user, password))]


def _gives_video(url: str) -> bool:
    with suppress(SourceError), closing(sources.open_frames(url, Clock())) as frames:
        return bool(next(frames))
    return False


def first_choice(streams: list[Stream]) -> Stream:
    """Choose a stream before a face is seen: the smallest that shows a bed from afar."""
    ranked = _by_size(streams)
    return next((each for each in ranked if each.width * each.height >= _FULL_HD), ranked[-1])


def suiting(streams: list[Stream], shown: Stream, face: TrackedFace | None) -> Stream:
    """Choose the smallest stream that shows the face well enough. `shown` has the face."""
    if not face:
        return first_choice(streams)

    def is_enough(stream: Stream) -> bool:
        # A small stream may be squeezed into another shape.
        scale = min(stream.width / shown.width, stream.height / shown.height)
        points = face.face.points * (1 if stream.url == shown.url else scale / _MARGIN)
        return Advice.CLOSER not in advice_for(
            replace(face, face=replace(face.face, points=points))
        )

    ranked = _by_size(streams)
    return next((each for each in ranked if each.width and is_enough(each)), ranked[-1])


def _by_size(streams: list[Stream]) -> list[Stream]:
    """Sort by size. An unknown size counts as largest: it is usually the main stream."""
    quick = [each for each in streams if not 0 < each.rate_hz < _MIN_RATE_HZ]
    unknown = [each for each in quick or streams if not each.width]
    known = [each for each in quick or streams if each.width]
    return sorted(known, key=lambda each: each.width * each.height) + unknown[:1]


class Viewfinder:
    """Shows whichever of some streams suits the face, with no alarm and no log.

    It starts by itself, on two threads. Any thread may read its fields.
    """

    def __init__(self, streams: list[Stream], config: PipelineConfig) -> None:
        self.stream = first_choice(streams)
        self.frame: Frame | None = None
        """None while `stream` is being opened."""
        self.seen: TrackedFace | GapReason | None = None
        """The typical face of the last two seconds or so, or why there was none."""
        self.error: Exception | None = None
        self._working = {each.url: each for each in streams}
        self._better: Stream | None = None
        self._config, self._over = config, threading.Event()
        # A camera may keep the first waiting. The second must leave MediaPipe before Python ends.
        for job, daemon in ((self._capture, True), (self._track, False)):
            threading.Thread(target=self._run, args=[job], name="viewfinder", daemon=daemon).start()

    @property
    def has_stalled(self) -> bool:
        """Whether `frame` is old, though the stream has not yet been given up on."""
        return (frame := self.frame) is not None and Clock().now() - frame.time_s > _STALLED_S

    def stop(self) -> None:
        self._over.set()

    def _run(self, job: Callable[[], None]) -> None:
        try:
            while not self._over.is_set() and threading.main_thread().is_alive():
                job()
        except Exception as error:
            self.error = error
            self.stop()

    def _capture(self) -> None:
        """Show one stream until it fails, or until a better one is known."""
        if self._better:
            self.frame, self.seen, self.stream, self._better = None, None, self._better, None
        before = self.frame
        try:
            with closing(sources.open_frames(self.stream.url, Clock())) as frames:
                for frame in frames:
                    if self._over.is_set() or self._better:
                        return
                    self._keep(frame)
        except REFUSALS:
            raise
        except SourceError:
            if self.frame is not before:
                # One that gave pictures, and then fell behind or broke off, is opened again.
                self._over.wait(_REOPEN_S)
            elif before or len(self._working) == 1:
                raise
            else:
                # Cameras list streams that are switched off.
                del self._working[self.stream.url]
                self.stream = first_choice(list(self._working.values()))

    def _keep(self, frame: Frame) -> None:
        if not self.frame or abs(frame.time_s - self.frame.time_s) >= _SHOWN_EVERY_S:
            # What a camera says of its sizes is not always so.
            frame = replace(frame, source=SourceKind.CAMERA)
            height, width = frame.grey.shape
            self.stream = replace(self.stream, width=width, height=height)
            self._working[self.stream.url] = self.stream
            self.frame = frame

    def _track(self) -> None:
        """Follow the face in one stream, until another would suit it better."""
        if not next(self._new_frames(), None):
            return
        pipeline = pipeline_for(self._config, None)
        # Each frame is timed as the next step, so that it gives one sample.
        steps = (replace(f, time_s=n / pipeline.rate_hz) for n, f in enumerate(self._new_frames()))
        with closing(pipeline.track(steps)) as samples:
            while judged := [sample.seen for sample in islice(samples, _JUDGED_FRAMES)]:
                face = seen if isinstance(seen := _typical(judged), TrackedFace) else None
                best = suiting(list(self._working.values()), self.stream, face)
                if best.url != self.stream.url:
                    self._better = best
                    return
                self.seen = seen

    def _new_frames(self) -> Iterator[Frame]:
        last = None
        while not self._over.wait(_TRACKED_EVERY_S) and threading.main_thread().is_alive():
            if not self._better and (frame := self.frame) and frame is not last:
                yield (last := frame)


def _typical(seen: list[TrackedFace | GapReason]) -> TrackedFace | GapReason:
    faces = [each for each in seen if isinstance(each, TrackedFace)]
    faces.sort(key=lambda each: pose_of(each.face.points).span)
    return faces[len(faces) // 2] if faces else seen[-1]
