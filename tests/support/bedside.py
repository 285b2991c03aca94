"""A monitor with a fake webcam, on a clock that the test turns by hand."""

import itertools
import math
import threading
from contextlib import contextmanager, nullcontext
from functools import partial
from queue import Queue
from types import SimpleNamespace

import cv2
import numpy as np

from eyesign.app.services.pipelines import for_watching
from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline, ProfileError
from eyesign.core.journal import events, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.monitor.service import MonitorService
from eyesign.core.settings import Camera, Settings
from eyesign.core.system.clock import Clock
from eyesign.core.video import cameras
from support.running import wait_until


class HandClock(Clock):
    def __init__(self):
        self.time, self.offset = 1000.0, 1_780_000_000.0
        self._slept = (math.inf, 0.0)

    def now(self):
        return self.time

    def awake(self):
        woke, asleep_s = self._slept
        return self.time - (asleep_s if self.time >= woke else 0)

    def jump(self, seconds, asleep):
        self._slept = (self.time + seconds, seconds * asleep)
        self.time += seconds

    def wall(self):
        return self.time + self.offset


class Device:
    """What stands behind `cv2.VideoCapture`. A stalled one simply never answers a read."""

    def __init__(self, name, number):
        self.info = SimpleNamespace(index=number, name=name, path=f"usb:{name}")
        self.source = Camera(f"camera:usb:{name}", name)
        self.plugged, self.openings = True, 0
        self.captures = []

    def deliver(self, bgr):
        """Returns once the frame has been taken in."""
        capture = self.captures[-1]
        capture.waiting.clear()
        capture.frames.put(bgr)
        wait_until(lambda: capture.waiting.is_set() or capture not in self.captures)

    def unplug(self):
        self.plugged = False
        for capture in self.captures:
            capture.waiting.clear()
            capture.frames.put(None)
        self.captures = []


class Capture:
    def __init__(self, devices, number, _backend):
        self.frames, self.waiting = Queue(), threading.Event()
        self.device = next((d for d in devices if d.plugged and d.info.index == number), None)
        if self.device:
            self.device.openings += 1
            self.device.captures.append(self)

    def isOpened(self):
        return self.device is not None

    def set(self, *_):
        return True

    def grab(self):
        self.waiting.set()
        self.grabbed = self.frames.get()
        return self.grabbed is not None

    def retrieve(self):
        return True, self.grabbed

    def release(self):
        if self.device and self in self.device.captures:
            self.device.captures.remove(self)


class Bedside:
    fps, frames_per_sync = 15, 4

    def __init__(self, patch, settings=None, load_pipeline=None):
        self.devices, self.clock = [], HandClock()
        self.settings = settings or Settings()
        patch.setattr(cv2, "VideoCapture", partial(Capture, self.devices))
        patch.setattr(cameras, "_BACKEND", cv2.CAP_V4L2)
        patch.setattr(
            cameras, "enumerate_cameras", lambda _: [d.info for d in self.devices if d.plugged]
        )
        self._load = load_pipeline or partial(for_watching, PipelineConfig())
        self.monitor = MonitorService(self.settings, self._reporting_pipeline, self.clock)
        self._new_events, self._scored_at = self.monitor.subscribe(), 0
        self._noise = np.random.default_rng(0)

    def _reporting_pipeline(self, name):
        """A pipeline asks for the next frame once it has handed on every step of the last."""

        def reported(frames):
            for frame in frames:
                yield frame
                self._scored_at = self.clock.time

        class Reporting(Pipeline):
            def track(self, frames, target):
                return super().track(reported(frames), target)

        try:
            return Reporting(**vars(self._load(name)))
        except ProfileError as error:
            error.stand_in = Reporting(**vars(error.stand_in))
            raise

    def plug_in(self, name="Cot", person="Aiko"):
        device = Device(name, len(self.devices))
        self.devices.append(device)
        self.monitor.watch(Camera(device.source.address, name, person))
        self.sync()
        return device

    def status(self, device):
        return next(c for c in self.monitor.health().cameras if c.name == device.info.name)

    def play(self, device, images, seconds=None, noisy=True, scored=True):
        """Show 30 fps `images` to the camera, once or to and fro for some seconds."""
        shown = images[:: 30 // self.fps]
        if seconds is not None:
            shown = itertools.islice(
                itertools.cycle(shown + shown[::-1]), round(seconds * self.fps)
            )
        self.show(device, shown, noisy, scored)

    def show(self, device, images, noisy=True, scored=True):
        """One after the other, at `fps`."""
        for count, image in enumerate(images, 1):
            bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
            if noisy:
                bgr[::7, ::7] ^= self._noise.integers(2, size=bgr[::7, ::7].shape, dtype=np.uint8)
            wait_until(lambda: device.captures and device.captures[-1].waiting.is_set())
            with self._loop_held() if scored and self.fps < 2 else nullcontext():
                self.clock.time += 1 / self.fps
                device.deliver(bgr)
                wait_until(lambda: not scored or self._scored_at >= self.clock.time)
            if count % self.frames_per_sync == 0:
                self.sync()
        self.sync()

    @contextmanager
    def _loop_held(self):
        """A tick between a long turn of the clock and its frame would blame something else."""
        held, free = threading.Event(), threading.Event()
        self.monitor._loop.ask(lambda: held.set() or free.wait(90))
        assert held.wait(90)
        try:
            yield
        finally:
            free.set()

    def idle(self, seconds, step_s=0.25):
        for _ in range(round(seconds / step_s)):
            self.clock.time += step_s
            self.sync()

    def sync(self):
        assert self.monitor.settled().wait(90)

    def events(self):
        self.sync()
        return self._new_events()

    def log(self):
        self.sync()
        with Journal() as journal:
            return [
                (recording, events.reviewed(journal, recording))
                for recording in recordings.everything(journal)
            ]

    def unobserved_s(self, reason):
        return sum(
            i.end_s - i.start_s for _, found in self.log() for i in found if i.reason is reason
        )

    def close(self):
        for device in self.devices:
            device.unplug()
        self.monitor.stop()
