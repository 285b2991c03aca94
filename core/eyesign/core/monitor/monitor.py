"""Watches over all the feeds from a thread of its own: watchdog, journal, alarms and messages."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue

from eyesign.core.detection.spec import PipelineLoader
from eyesign.core.errors import EyesignError
from eyesign.core.journal import clips, notes, recordings
from eyesign.core.journal.database import JournalError, set_aside_if_damaged
from eyesign.core.journal.writer import JournalWriter
from eyesign.core.monitor import messages
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.notifier import Message, Notifier
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, MonitorEvent
from eyesign.core.settings import MAX_FEEDS, Settings, SourceConfig
from eyesign.core.system.clock import Clock
from eyesign.core.types import GapReason

_TICK_S = 0.04
_WRITE_EVERY_S, _HEARTBEAT_EVERY_S, _PRUNE_EVERY_S = 2.0, 30.0, 60.0
_SLEPT_S = 4.0
# With no window there is no button, so an alarm that nobody can acknowledge ends by itself.
_LAPSE_S = 120.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MonitorSnapshot:
    """Replaced whole at every tick, so any thread may read it."""

    at: float
    watches: list[tuple[CameraMonitor, CameraSnapshot]] = field(default_factory=list)
    sound_pause_left_s: float = 0.0
    logging_problem: str | None = None
    other_problems: list[str] = field(default_factory=list)


class Monitor:
    """Its public methods may be called from any thread, and return at once."""

    def __init__(
        self,
        settings: Settings,
        load_pipeline: PipelineLoader,
        clock: Clock | None = None,
        latching: bool = True,
    ) -> None:
        self.settings, self.clock = settings, clock or Clock()
        self.snapshot = MonitorSnapshot(self.clock.now())
        self.news: deque[MonitorEvent] = deque(maxlen=200)
        self._load_pipeline, self._latching = load_pipeline, latching
        self._watches: dict[str, CameraMonitor] = {}
        self._orders: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._writer, self._notifier = JournalWriter(), Notifier()
        self._told: dict[CameraMonitor, tuple[bool, bool]] = {}
        self._done_at: dict[str, float] = {}
        self._sound_paused_until = -math.inf
        self._sound_pause_began = 0.0
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="station", daemon=True)
        self._thread.start()

    def watch(self, source: SourceConfig) -> None:
        """Start a feed or, if it is running, pick up its new person, aim, profile or lesson."""
        self._orders.put(partial(self._watch, source))

    def drop(self, address: str) -> None:
        self._orders.put(partial(self._drop, address))

    def acknowledge(self, watch: CameraMonitor) -> None:
        self._orders.put(watch.acknowledge)

    def pause_watching(self, watch: CameraMonitor, seconds: float) -> None:
        self._orders.put(partial(watch.pause, seconds))

    def pause_sound(self, seconds: float) -> None:
        self._orders.put(partial(self._pause_sound, seconds))

    def add_note(self, note: notes.Note) -> None:
        self._orders.put(partial(self._writer.later, partial(notes.add, note=note)))

    def settled(self) -> threading.Event:
        """Is set once all that was asked so far shows in the overview and the journal."""
        done = threading.Event()
        self._orders.put(done.set)
        return done

    def stop(self) -> None:
        """Finish the journal and wait for the threads, except any that a driver has hung."""
        self._orders.put(partial(setattr, self, "_stopping", True))
        self._thread.join(15)

    def _run(self) -> None:
        with suppress(JournalError):
            if notice := set_aside_if_damaged():
                self.news.append(notice)
        self._writer.later(partial(recordings.close_abandoned, now=self.clock.wall()))
        self._ticked = self.clock.now()
        try:
            while not self._stopping:
                ordered = self._obey()
                now = self.clock.now()
                woke, self._ticked = now - self._ticked > _SLEPT_S, now
                self._tick(now, woke, ordered)
        except Exception:
            # The overview goes stale from here on, which whoever shows it treats as a crash.
            log.exception("The station failed")
            return
        self._shut_down()

    def _obey(self) -> bool:
        try:
            order = self._orders.get(timeout=_TICK_S)
        except Empty:
            return False
        began = self.clock.now()
        try:
            order()
        except EyesignError as error:
            self.news.append(str(error))
        except Exception as error:
            log.exception("An order failed")
            self.news.append(f"Something went wrong inside eyesign ({type(error).__name__}).")
        # Loading a model can take seconds, and that is not sleep.
        self._ticked += self.clock.now() - began
        return True

    def _tick(self, now: float, woke: bool, ordered: bool) -> None:
        watches = list(self._watches.values())
        running = [watch for watch in watches if not watch.finished]
        alerts = [
            (watch, alert) for watch in running for alert in watch.tick(now, woke, self.settings)
        ]
        # An alert is on the disk before anybody sees it.
        ended = any(watch.finished for watch in running)
        if alerts or ordered or ended or self._is_time("write", now, _WRITE_EVERY_S):
            self._writer.write([watch.session.recorder.write for watch in running])
        for watch, alert in alerts:
            self._ring(watch, alert, now)
        if woke and running:
            self.news.append("The computer was asleep, so nothing was watched for a while.")
        self._sound(watches, now, Tone.FAULT if woke and running else None)
        for watch in running:
            self._tell_other_rooms(watch, now)
        self._keep_house(running, now)
        failing = self._notifier.failing([*self.settings.notify_urls, self.settings.heartbeat_url])
        self.snapshot = MonitorSnapshot(
            now,
            [(watch, watch.status(now)) for watch in watches],
            max(0.0, self._sound_paused_until - now),
            self._writer.problem,
            [f"Sending {label} failed." for label in failing]
            + [w.recorder.problem for w in running if w.recorder and w.recorder.problem],
        )

    def _ring(self, watch: CameraMonitor, alert: Alert, now: float) -> None:
        self.news.append(alert)
        if watch.alarm.ring(now):
            self._notify(watch, messages.alert(alert, self._tile(watch), self.settings))

    def _sound(self, watches: list[CameraMonitor], now: float, extra: Tone | None) -> None:
        for watch in watches:
            if not self._latching and now - watch.alarm.latest > _LAPSE_S:
                watch.alarm.acknowledge()
        if now >= self._sound_paused_until:
            due = {alarm.due(now) for watch in watches for alarm in (watch.alarm, watch.fault)}
            self.news.extend(tone for tone in Tone if tone in due or tone is extra)

    def _tell_other_rooms(self, watch: CameraMonitor, now: float) -> None:
        was_insistent, was_blind = self._told.get(watch, (False, False))
        insistent = watch.alarm.is_insistent(now) if self._latching else watch.alarm.repeated
        blind = watch.fault.raised
        self._told[watch] = (insistent, blind)
        context = (watch.source, self._tile(watch), self.clock.wall(), self.settings)
        if insistent and not was_insistent:
            self._notify(watch, messages.unanswered(*context))
        if blind != was_blind and watch.reason is not GapReason.PAUSED and not watch.finished:
            self._notify(watch, messages.fault(watch.reason if blind else None, *context))

    def _keep_house(self, running: list[CameraMonitor], now: float) -> None:
        url = self.settings.heartbeat_url
        real = any(not watch.source.is_demo for watch in running)
        if url and real and self._is_time("heartbeat", now, _HEARTBEAT_EVERY_S):
            self._notifier.heartbeat(url)
        # Defaults that stand in for damaged settings have clips off, and so delete nothing.
        if self.settings.clips and self._is_time("prune", now, _PRUNE_EVERY_S):
            with suppress(OSError):
                clips.prune(
                    self.clock.wall(), self.settings.clip_days, self.settings.clip_gigabytes
                )

    def _watch(self, source: SourceConfig) -> None:
        known = self._watches.get(source.address)
        if not known and len(self._watches) >= MAX_FEEDS:
            raise EyesignError(f"eyesign watches at most {MAX_FEEDS} feeds at a time.")
        pipeline = self._load_pipeline(source.person)
        if known:
            known.retune(source, pipeline)
        else:
            self._watches[source.address] = CameraMonitor(
                source, pipeline, self._writer, self.clock
            )

    def _drop(self, address: str) -> None:
        if watch := self._watches.pop(address, None):
            watch.stop()
            self._told.pop(watch, None)

    def _pause_sound(self, seconds: float) -> None:
        now, wall = self.clock.now(), self.clock.wall()
        if now >= self._sound_paused_until:
            if not seconds:
                return
            self._sound_pause_began = wall
        self._sound_paused_until = now + seconds
        began = self._sound_pause_began
        self._writer.later(partial(notes.save_pause, started=began, ended=wall + seconds))

    def _shut_down(self) -> None:
        self._pause_sound(0)
        for watch in self._watches.values():
            watch.stop()
        self._writer.write([])
        self._writer.close()
        for watch in self._watches.values():
            watch.join(1.5)
        self._notifier.stop()

    def _notify(self, watch: CameraMonitor, message: Message) -> None:
        if not watch.source.is_demo:
            self._notifier.notify(self.settings.notify_urls, message)

    def _tile(self, watch: CameraMonitor) -> int:
        return list(self._watches.values()).index(watch) + 1

    def _is_time(self, chore: str, now: float, every_s: float) -> bool:
        if now - self._done_at.get(chore, -math.inf) < every_s:
            return False
        self._done_at[chore] = now
        return True
