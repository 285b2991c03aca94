"""The one way in to live watching: commands go in, and its health and events come out."""

import itertools
import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from eyesign.core import settings as stored
from eyesign.core.detection.pipeline import PipelineLoader
from eyesign.core.journal import clips, evidence, places, recordings
from eyesign.core.journal.database import look_up
from eyesign.core.monitor import bedtime, face_clips
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.loop import AlarmLoop, Command, attempt
from eyesign.core.monitor.marks import Mark, Marks
from eyesign.core.monitor.replay import AlertReplay
from eyesign.core.monitor.roster import Roster
from eyesign.core.monitor.snapshot import Check, Health, MonitorEvent
from eyesign.core.records import COMPUTER
from eyesign.core.settings import Camera, Settings
from eyesign.core.system.clock import Clock
from eyesign.core.types import EventKind, Frame, Trace, TrackedFace
from eyesign.core.video.sources import place_of

_PRUNE_EVERY_S = 60.0
_ROUND_S = 2.0
_STALLED_S = 5.0
_EVENTS_KEPT = 200


class MonitorService:
    """Watches cameras. Any thread may call it, and commands return at once.

    Those that load models or save settings wait their turn on a thread of their own, so that they
    delay no alarm. Unless `latching`, alarms end by themselves.
    """

    def __init__(
        self, settings: Settings, load: PipelineLoader, clock: Clock, latching: bool = True
    ) -> None:
        self.settings, self.clock = settings, clock
        self.closed_by_hand = False
        """Somebody has agreed to stop watching, so the news of that need wake nobody."""
        self._events: deque[tuple[int, MonitorEvent]] = deque(maxlen=_EVENTS_KEPT)
        self._serials, self._events_lock = itertools.count(1), threading.Lock()
        self._loop = AlarmLoop(settings, self.publish, clock, latching)
        self.writer = self._loop.writer
        self.writer.put(recordings.close_abandoned, clock.wall())
        self.marks = Marks(self._loop.monitors, self.writer)
        self._roster = Roster(settings, load, clock, self._loop, self.publish)
        self._chores: SimpleQueue[Command | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._do_chores, name="chores", daemon=True)
        self._thread.start()

    def health(self) -> Health:
        """Return how the cameras, the log and the computer are doing. Every screen shows this."""
        health = self._loop.health.with_checks([*self._loop.host_checks, *self.writer.checks()])
        stale = bool(health.cameras) and self.clock.awake() - self._loop.ticked_awake > _STALLED_S
        return health.as_stalled() if stale or self._loop.failed else health

    def report(self, host_checks: Sequence[Check]) -> None:
        """Take in what the host has found of the computer and its ways of waking."""
        self._loop.host_checks = host_checks

    def bedtime(self) -> Health:
        """Answer "Ready for tonight?"."""
        return bedtime.check(self.health(), self.settings.heard)

    def test_alarm(self) -> None:
        """Ring in 30 s, by every way that a real alarm would."""
        self._loop.ask(self._loop.start_test)

    def heard(self, keys: Iterable[str] | None) -> None:
        """End the test alarm, and record the ways by which it was heard. None only ends it."""
        check = self.bedtime()
        if keys is not None:
            if check.test_in_s != 0:
                return
            self.settings.heard = bedtime.record(check.ways, keys)
            self._chores.put(partial(stored.save, self.settings))
        self._loop.ask(self._loop.test.end)

    @property
    def cameras(self) -> Mapping[int, Camera]:
        """By camera id. Addresses hold passwords, so these are for this computer's eyes only."""
        return {id: each.camera for id, each in self._roster.wanted.items()}

    def subscribe(self) -> Callable[[], list[MonitorEvent]]:
        """Return a reader, which gives the events that it has not had, of the latest 200."""
        had = 0

        def read() -> list[MonitorEvent]:
            nonlocal had
            with self._events_lock:
                new = [pair for pair in self._events if pair[0] > had]
            had = new[-1][0] if new else had
            return [event for _, event in new]

        return read

    def publish(self, event: MonitorEvent) -> None:
        with self._events_lock:
            self._events.append((next(self._serials), event))

    def picture(self, id: int) -> tuple[Frame | None, TrackedFace | None]:
        """Return a camera's newest frame, and the face that was last followed in it."""
        monitor = self._loop.monitors.get(id)
        return (monitor.worker.latest, monitor.tracked) if monitor else (None, None)

    def replay(self, id: int) -> AlertReplay | None:
        """Return the seconds around a camera's latest alert, answered or not, from memory."""
        monitor = self._loop.monitors.get(id)
        return monitor.replayer.latest if monitor else None

    def recent(self, id: int) -> tuple[Trace, list[tuple[float, float]], float]:
        """Return a camera's latest steps and episodes, and the time that they reach."""
        if monitor := self._loop.monitors.get(id):
            trace = np.array(list(monitor.trace), evidence.TRACE)
            episodes = [
                (each.origin_s + episode.start_s, each.origin_s + episode.end_s)
                for each in monitor.recordings
                for episode in each.episodes(0)
            ]
            return trace, episodes, monitor.until_s
        return np.zeros(0, evidence.TRACE), [], 0.0

    def watch(self, camera: Camera, aimed: bool = False) -> None:
        """Watch it this once or, if it is watched already, pick up its profile and lesson anew.

        If `aimed`, its target has just been chosen. Otherwise its person's last one there is used.
        """
        self._chores.put(partial(self._roster.watch, camera, aimed))

    def add_camera(self, camera: Camera, aimed: bool = False) -> None:
        """Watch it in place of videos that have ended, and again at the next start."""
        for each in self.health().cameras:
            if each.finished and not each.alerts:
                self.remove_camera(each.id)
        self.watch(camera, aimed)
        self._chores.put(partial(self._roster.remember, camera.address))

    def change_camera(self, id: int, **changes: Any) -> None:
        """Give it another `person` or `target`."""
        if camera := self.cameras.get(id):
            changed = camera.of(changes.get("person", camera.person))
            self.add_camera(replace(changed, **changes), "target" in changes)

    def name_bed(self, address: str, name: str) -> None:
        """Rename a bed while watching goes on. `beds.checked` tells whether the name will do."""
        self._chores.put(partial(self._roster.name_bed, address, name))

    def remove_camera(self, id: int) -> None:
        self._chores.put(partial(self._roster.remove, id))

    def person_changed(self, name: str, new_name: str | None) -> None:
        """Take up their new profile or name. A new name of None means that they were deleted."""
        self._chores.put(partial(self._roster.person_changed, name, new_name))

    def acknowledge(self, *ids: int, by: str = COMPUTER, only: EventKind | None = None) -> None:
        """Answer these cameras' alarms. With `only`, a late answer is not spent on another kind."""
        for id in ids:
            self._loop.ask_camera(id, CameraMonitor.acknowledge, by, only)

    def set_latching(self, latching: bool) -> None:
        self._loop.latching = latching

    def pause_watching(self, id: int, seconds: float) -> None:
        self._loop.ask_camera(id, CameraMonitor.pause, seconds)

    def pause_sound(self, seconds: float) -> None:
        self._loop.ask(self._loop.pause_sound, seconds)

    def bed_of(self, camera: Camera) -> str:
        """Return what a camera's bed was called when it was last watched."""
        return (look_up(places.names) or {}).get(place_of(camera.address), camera.name)

    def mark_sign(self, id: int) -> Mark | None:
        """Mark "That was the sign", which takes a moment. None if the face was not seen."""
        return None if self.health().stalled else self.marks.mark(id)

    def settled(self) -> threading.Event:
        """Return an event that is set once all that was asked shows in `health` and the journal."""
        done = threading.Event()
        self._chores.put(partial(self._settle, done))
        return done

    def stop(self, wait_s: float = 30) -> None:
        """Finish the journal and wait for the threads, except any that a driver has hung."""
        self._chores.put(None)
        self._thread.join(wait_s)

    def _settle(self, done: threading.Event) -> None:
        attempt(self._roster.reconcile, self.publish)
        self._loop.ask(self._loop.settle, done)
        if self._loop.failed:
            done.set()

    def _do_chores(self) -> None:
        settings, writer = self.settings, self.writer
        pruned = thinned = -math.inf
        while True:
            if settings.may_prune and self.clock.now() - pruned >= _PRUNE_EVERY_S:
                pruned = self.clock.now()
                with suppress(OSError):
                    clips.prune(self.clock.wall(), settings.clip_days, settings.clip_gigabytes)
            with suppress(Empty):
                if (chore := self._chores.get(timeout=_ROUND_S)) is None:
                    break
                attempt(chore, self.publish)
            attempt(self._roster.reconcile, self.publish)
            monitors = list(self._loop.monitors.values())
            attempt(partial(face_clips.keep, monitors, settings, writer), self.publish)
            if settings.may_prune_moments and self.clock.now() - thinned >= _PRUNE_EVERY_S:
                thinned = self.clock.now()
                attempt(
                    partial(face_clips.prune, self.clock.wall(), settings, writer), self.publish
                )
        self._loop.ask(self._loop.stop, self.closed_by_hand)
        self._loop.thread.join()
        self.writer.stop()
        self._roster.release()
