"""The thread that raises alarms: watchdog, journal, tones and messages. It does no slow work."""

import logging
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes
from eyesign.core.journal.writer import JournalWriter
from eyesign.core.monitor import messages
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.notifier import Message, Notifier
from eyesign.core.monitor.snapshot import MonitorEvent, MonitorSnapshot, Notice
from eyesign.core.settings import Settings, SourceConfig
from eyesign.core.system.clock import Clock
from eyesign.core.types import GapReason

_TICK_S = 0.04
_WRITE_EVERY_S, _HEARTBEAT_EVERY_S = 2.0, 30.0
_SLEPT_S = 4.0
# With no window there is no button, so an alarm that nobody can acknowledge ends by itself.
_LAPSE_S = 120.0

Command = Callable[[], object]
Publish = Callable[[MonitorEvent], None]
log = logging.getLogger(__name__)


def attempt(command: Command, publish: Publish) -> None:
    """A command that fails is reported, and the watching goes on."""
    try:
        command()
    except EyesignError as error:
        publish(Notice(str(error)))
    except Exception as error:
        log.exception("A command failed")
        publish(Notice(f"Something went wrong inside eyesign ({type(error).__name__})."))


class AlarmLoop:
    """Other threads may read it, but change it only by putting its methods in `commands`."""

    def __init__(self, settings: Settings, publish: Publish, clock: Clock, latching: bool) -> None:
        self.snapshot = MonitorSnapshot(clock.now())
        self.commands: SimpleQueue[Command] = SimpleQueue()
        self.cameras: dict[int, CameraMonitor] = {}
        self.writer = JournalWriter()
        self.after_tick: list[threading.Event] = []
        self.thread = threading.Thread(target=self._run, name="alarms", daemon=True)
        self._settings, self._publish = settings, publish
        self._clock, self._latching = clock, latching
        self._notifier = Notifier()
        self._told: dict[int, tuple[bool, bool]] = {}
        self._written = self._beaten = self._sound_paused_until = -math.inf
        self._sound_pause_began = 0.0
        self._stopping = False

    def watch(self, id: int, source: SourceConfig, pipeline: Pipeline) -> None:
        if id in self.cameras:
            self.cameras[id].change(source, pipeline)
        else:
            self.cameras[id] = CameraMonitor(id, source, pipeline, self.writer, self._clock)

    def drop(self, id: int) -> None:
        self.cameras.pop(id).stop()
        self._told.pop(id, None)

    def tell(self, id: int, command: Callable[[CameraMonitor], None]) -> None:
        """A reader may name a camera that has gone since its last snapshot."""
        if id in self.cameras:
            command(self.cameras[id])

    def pause_sound(self, seconds: float) -> None:
        now, wall = self._clock.now(), self._clock.wall()
        if now >= self._sound_paused_until:
            if not seconds:
                return
            self._sound_pause_began = wall
        self._sound_paused_until = now + seconds
        began = self._sound_pause_began
        self.writer.later(partial(notes.save_pause, started=began, ended=wall + seconds))

    def stop(self) -> None:
        self._stopping = True

    def _run(self) -> None:
        ticked = self._clock.now()
        try:
            while not self._stopping:
                command = None
                with suppress(Empty):
                    command = self.commands.get(timeout=_TICK_S)
                    attempt(command, self._publish)
                now = self._clock.now()
                woke, ticked = now - ticked > _SLEPT_S, now
                self._tick(now, woke, commanded=command is not None)
                while self.after_tick:
                    self.after_tick.pop().set()
        except Exception:
            # The snapshot goes stale from here on, which its readers treat as a crash.
            log.exception("The alarm loop failed")
            for camera in self.cameras.values():
                camera.worker.stop()
            return
        self._shut_down()

    def _tick(self, now: float, woke: bool, commanded: bool) -> None:
        running = [camera for camera in self.cameras.values() if not camera.finished]
        alerts = [alert for camera in running for alert in camera.tick(now, woke, self._settings)]
        # An alert is on the disk before anybody sees it.
        ended = any(camera.finished for camera in running)
        if alerts or commanded or ended or now - self._written >= _WRITE_EVERY_S:
            self._written = now
            self.writer.write([camera.recorder.write for camera in running])
        for alert in alerts:
            self._publish(alert)
            if (camera := self.cameras[alert.camera_id]).alarm.ring(now):
                context = self._context(camera, alert.moment)
                self._notify(camera, messages.alert(context, alert.eyes, self._settings))
        if woke and running:
            self._publish(Notice("The computer was asleep, so nothing was watched for a while."))
        self._sound(now, Tone.FAULT if woke and running else None)
        for camera in running:
            self._tell_other_rooms(camera, now)
        real = any(not camera.source.is_demo for camera in running)
        if self._settings.heartbeat_url and real and now - self._beaten >= _HEARTBEAT_EVERY_S:
            self._beaten = now
            self._notifier.heartbeat(self._settings.heartbeat_url)
        cameras = tuple(camera.snapshot(now) for camera in self.cameras.values())
        pause_left_s = max(0.0, self._sound_paused_until - now)
        self.snapshot = MonitorSnapshot(now, cameras, pause_left_s, tuple(self._warnings(running)))

    def _warnings(self, running: list[CameraMonitor]) -> Iterator[Notice]:
        if cause := self.writer.problem:
            yield Notice("Logging has stopped, but alarms still sound. {cause}", {"cause": cause})
        urls = [*self._settings.notify_urls, self._settings.heartbeat_url]
        yield from (Notice(f"Sending {label} failed.") for label in self._notifier.failing(urls))
        yield from (Notice(c.clips.problem) for c in running if c.clips and c.clips.problem)

    def _sound(self, now: float, extra: Tone | None) -> None:
        for camera in self.cameras.values():
            if not self._latching and now - camera.alarm.latest > _LAPSE_S:
                camera.alarm.acknowledge()
        if now >= self._sound_paused_until:
            due = {alarm.due(now) for c in self.cameras.values() for alarm in (c.alarm, c.fault)}
            for tone in (tone for tone in Tone if tone in due or tone is extra):
                self._publish(tone)

    def _tell_other_rooms(self, camera: CameraMonitor, now: float) -> None:
        was_insistent, was_blind = self._told.get(camera.id, (False, False))
        insistent = camera.alarm.is_insistent(now) if self._latching else camera.alarm.repeated
        blind, context = camera.fault.raised, self._context(camera, self._clock.wall())
        self._told[camera.id] = (insistent, blind)
        if insistent and not was_insistent:
            self._notify(camera, messages.unanswered(context))
        if blind != was_blind and camera.reason is not GapReason.PAUSED and not camera.finished:
            self._notify(camera, messages.fault(context, camera.reason if blind else None))

    def _context(self, camera: CameraMonitor, moment: float) -> str:
        tile = list(self.cameras).index(camera.id) + 1
        return messages.context(camera.source.person, tile, moment, self._settings)

    def _notify(self, camera: CameraMonitor, message: Message) -> None:
        if not camera.source.is_demo:
            self._notifier.notify(self._settings.notify_urls, message)

    def _shut_down(self) -> None:
        self.pause_sound(0)
        for camera in self.cameras.values():
            camera.stop()
        self.writer.write([])
        self.writer.close()
        for camera in self.cameras.values():
            camera.join(1.5)
        self._notifier.stop()
