"""The thread that raises alarms: watchdog, journal, tones and messages. It does no slow work."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes, people
from eyesign.core.journal.database import Journal
from eyesign.core.journal.writer import JournalWriter
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.rooms import OtherRooms
from eyesign.core.monitor.sieves import Sieves
from eyesign.core.monitor.signs import Signs
from eyesign.core.monitor.snapshot import Alert, MonitorEvent, MonitorSnapshot, Notice, Squeeze
from eyesign.core.settings import Settings, SourceConfig
from eyesign.core.system import dates
from eyesign.core.system.clock import Clock

_TICK_S = 0.04
_WRITE_EVERY_S = 2.0
# At the end, a locked journal is given this many more tries.
_LAST_TRIES = 6
_UNSTORED_KEPT = 5000
_SLEPT_S = 4.0
# With neither a window nor a phone, nobody can acknowledge an alarm, so it ends by itself.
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
    """Other threads may read it, but change it only by passing its methods to `ask`."""

    def __init__(self, settings: Settings, publish: Publish, clock: Clock, latching: bool) -> None:
        self.snapshot = MonitorSnapshot(clock.now())
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self.cameras: dict[int, CameraMonitor] = {}
        self.writer = JournalWriter(lambda news: publish(Notice(news)))
        # Any command makes the loop write at once.
        self.signs = Signs(self.cameras, partial(self.ask, lambda: None))
        self.standing: tuple[Notice, ...] = ()
        """Warnings from the roster, which may replace them from its own thread."""
        self.latching = latching
        """Somebody can answer an alarm, so it waits for them. Any thread may set it."""
        self.failed = False
        self.after_tick: list[threading.Event] = []
        self.thread = threading.Thread(target=self._run, name="alarms", daemon=True)
        self._settings, self._publish, self._clock = settings, publish, clock
        self._rooms = OtherRooms(settings, clock)
        self._sieves = Sieves(self.writer, clock)
        self._unstored: deque[tuple[str, float]] = deque(maxlen=_UNSTORED_KEPT)
        self._written = self._sound_paused_until = -math.inf
        self._sound_pause_began = 0.0
        self._stopping = False

    def ask(self, method: Callable[..., object], *arguments: object) -> None:
        self._commands.put(partial(method, *arguments))

    def watch(self, id: int, source: SourceConfig, pipeline: Pipeline) -> None:
        sieve = self._sieves.of(pipeline.person)
        if id in self.cameras:
            self.cameras[id].change(source, pipeline, sieve)
        else:
            self.cameras[id] = CameraMonitor(id, source, pipeline, sieve, self.writer, self._clock)
        self._sieves.recall(pipeline.person)

    def restore_alarm(self, id: int, squeezes: list[Squeeze]) -> None:
        if self.latching or self._clock.wall() - squeezes[-1][1] <= _LAPSE_S:
            self.cameras[id].alerter.restore(squeezes)
            about = {
                "name": self.cameras[id].source.title,
                "time": f"{dates.local(squeezes[0][1]):%Y-%m-%d %H:%M:%S}",
            }
            self._publish(Notice("{name}: the alarm of {time} was never answered.", about))
        else:
            self.cameras[id].alerter.end()

    def drop(self, id: int) -> None:
        camera = self.cameras.pop(id)
        self._stop(camera)
        camera.alerter.end()
        self._rooms.forget(id)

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
                    command = self._commands.get(timeout=_TICK_S)
                    attempt(command, self._publish)
                now = self._clock.now()
                woke, ticked = now - ticked > _SLEPT_S, now
                self._tick(now, woke, commanded=command is not None)
                while self.after_tick:
                    self.after_tick.pop().set()
        except Exception:
            # The snapshot goes stale from here on, which its readers treat as a crash.
            log.exception("The alarm loop failed")
            self.failed = True
            for camera in self.cameras.values():
                camera.worker.stop()
            while self.after_tick:
                self.after_tick.pop().set()
            return
        self._shut_down()

    def _tick(self, now: float, woke: bool, commanded: bool) -> None:
        running = [camera for camera in self.cameras.values() if not camera.finished]
        for camera in running:
            camera.tick(now, woke, self._settings)
        news = [each for camera in running for each in camera.alerter.take_news()]
        # An alert is on the disk before anybody sees it.
        ended = any(camera.finished for camera in running)
        if news or commanded or ended or now - self._written >= _WRITE_EVERY_S:
            self._written = now
            self._unstored.extend((each.title, each.moment) for each in news)
            self._write(running)
        for each in news:
            self._publish(each)
            camera = self.cameras[each.camera_id]
            if isinstance(each, Alert) and camera.alarm.ring(now):
                self._rooms.alert(camera, each, now)
        if woke and running:
            self._publish(Notice("The computer was asleep, so nothing was watched for a while."))
        self._sound(now, Tone.FAULT if woke and running else None)
        self._rooms.tick(list(self.cameras.values()), now)
        cameras = tuple(camera.snapshot(now) for camera in self.cameras.values())
        pause_left_s = max(0.0, self._sound_paused_until - now)
        warnings, unstored = tuple(self._warnings(running)), tuple(self._unstored)
        self.snapshot = MonitorSnapshot(now, cameras, pause_left_s, warnings, unstored)

    def _stop(self, camera: CameraMonitor) -> None:
        camera.stop()
        for held in camera.alerter.take_news():
            self._unstored.append((held.title, held.moment))
            self._publish(held)

    def _write(self, running: list[CameraMonitor]) -> None:
        follow = partial(self._follow_rules, running)
        self.writer.write([*(camera.recorder.write for camera in running), follow])
        if not self.writer.problem:
            self._unstored.clear()
            if self.signs.unstored:
                self.writer.write([self.signs.write])

    def _follow_rules(self, running: list[CameraMonitor], journal: Journal) -> None:
        """A rule may be changed in another eyesign's window, which then says that it is in use."""
        for camera in running:
            rules = people.alarm_rules_of(journal, camera.person.name)
            if rules and rules != camera.alerter.rules:
                camera.alerter.rules = rules
                self._sieves.recall(camera.person)

    def _warnings(self, running: list[CameraMonitor]) -> Iterator[Notice]:
        if cause := self.writer.problem:
            yield Notice("Logging has stopped, but alarms still sound. {cause}", {"cause": cause})
        yield from self.standing
        for name in dict.fromkeys(c.source.title for c in running if c.alerter.rules.unreadable):
            yield Notice(
                "The alarm rule of {name} cannot be read, so every squeeze sounds. "
                "Set it again on the People page.",
                {"name": name},
            )
        yield from self._rooms.warnings()
        yield from (Notice(c.clips.problem) for c in running if c.clips and c.clips.problem)

    def _sound(self, now: float, extra: Tone | None) -> None:
        for camera in self.cameras.values():
            if not self.latching and camera.alarm.count and now - camera.alarm.latest > _LAPSE_S:
                camera.alerter.end()
        if now >= self._sound_paused_until:
            due = {alarm.due(now) for c in self.cameras.values() for alarm in (c.alarm, c.fault)}
            for tone in (tone for tone in Tone if tone in due or tone is extra):
                self._publish(tone)

    def _shut_down(self) -> None:
        self.pause_sound(0)
        self._rooms.closing(list(self.cameras.values()))
        for camera in self.cameras.values():
            if camera.finished and not self.latching:
                camera.alerter.end()
            self._stop(camera)
        for _ in range(_LAST_TRIES):
            self._write([])
            if not self.writer.problem:
                break
        self.writer.close()
        marked = [(mark.title, mark.moment) for mark in self.signs.unstored if not mark.undone]
        self.snapshot = replace(self.snapshot, unstored=(*self._unstored, *marked))
        for camera in self.cameras.values():
            camera.join(1.5)
        self._rooms.stop()
