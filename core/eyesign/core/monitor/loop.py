"""The thread that raises alarms. It runs the cameras that are wanted, and does no slow work."""

import logging
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from eyesign.core.detection.alarm_rules import RuleCounter
from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes
from eyesign.core.monitor.alarms import COMPUTER_GRACE_S, COMPUTER_REPEAT_S, AlarmTest, Tone
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.messages import Messenger, live
from eyesign.core.monitor.snapshot import Check, Grade, Health, Notice, Publish, Topic
from eyesign.core.monitor.wanted import WantedCamera
from eyesign.core.monitor.writer import Writer
from eyesign.core.settings import Settings
from eyesign.core.system.clock import Clock
from eyesign.core.types import GapReason

_TICK_S = 0.04
_LOG_EVERY_S = 2.0
# Two ticks this far apart mean that the computer slept, or that eyesign stalled.
_INTERRUPTED_S = 4.0
# These faults of the computer sound for as long as they last. The others sound once.
_REPEATED = (Topic.POWER, Topic.WAKING)

Command = Callable[[], object]
log = logging.getLogger(__name__)


def attempt(command: Command, publish: Publish) -> None:
    """Run a command. One that fails is reported, and the watching goes on."""
    try:
        command()
    except EyesignError as error:
        publish(Notice(str(error)))
    except Exception as error:
        log.exception("A command failed")
        publish(Notice(f"Something went wrong inside eyesign ({type(error).__name__})."))


class AlarmLoop:
    """Ticks every camera. Other threads change it only by passing its methods to `ask`."""

    def __init__(self, settings: Settings, publish: Publish, clock: Clock, latching: bool) -> None:
        self.health = Health()
        """As of the last tick, and as far as the loop itself can tell."""
        self.monitors: dict[int, CameraMonitor] = {}
        self.writer = Writer(publish, clock, lambda: bool(self._running()))
        self.latching = latching
        """Somebody can answer an alarm, so it waits for them. Any thread may set it."""
        self.host_checks: Sequence[Check] = ()
        """Any thread may replace them."""
        self.test = AlarmTest()
        self.failed = False
        self.ticked_awake = clock.awake()
        """When the last tick began, by the clock that stands still in sleep."""
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._settling: list[threading.Event] = []
        self._settings, self._publish, self._clock = settings, publish, clock
        self._rooms = Messenger(settings, clock)
        self._faults: dict[Topic, float] = {}
        """The computer's own, such as a muted loudspeaker, each with when it next sounds."""
        self._counters: defaultdict[str | None, RuleCounter] = defaultdict(RuleCounter)
        """By person. Their count of squeezes outlasts a change of camera."""
        self._logged = self._sound_paused_until = -math.inf
        self._sound_pause_began = 0.0
        self._stopping = self._by_hand = False
        self.thread = threading.Thread(target=self._run, name="alarms", daemon=True)
        self.thread.start()

    def ask(self, method: Callable[..., object], *arguments: object) -> None:
        """Have the loop's thread call this before its next tick."""
        self._commands.put(partial(method, *arguments))

    def ask_camera(self, id: int, method: Callable[..., object], *arguments: object) -> None:
        """Likewise for a method of `CameraMonitor`, unless that camera has gone by then."""
        self.ask(lambda: id in self.monitors and method(self.monitors[id], *arguments))

    def reconcile(self, wanted: Mapping[int, WantedCamera]) -> None:
        """Stop, start and change cameras until those that run are those that are wanted."""
        for id in self.monitors.keys() - wanted.keys():
            monitor = self.monitors.pop(id)
            monitor.stop()
            monitor.end_alarm()
        for id, each in wanted.items():
            counter = self._counters[each.pipeline.person.name]
            counter.recall(each.earlier)
            if id in self.monitors:
                self.monitors[id].change(each, counter)
            else:
                outlets = (self.writer, self._clock, self._publish, self._rooms.alert)
                self.monitors[id] = CameraMonitor(id, each, counter, *outlets)
            self.monitors[id].restore_alarm(self.latching)

    def pause_sound(self, seconds: float) -> None:
        now, wall = self._clock.now(), self._clock.wall()
        if now >= self._sound_paused_until:
            if not seconds:
                return
            self._sound_pause_began = wall
        self._sound_paused_until = now + seconds
        self.writer.put(notes.save_pause, self._sound_pause_began, wall + seconds)

    def start_test(self) -> None:
        """Have the test alarm ring soon. A pause of the sound ends, as it would have to."""
        self.pause_sound(0)
        self.test.start(self._clock.now())

    def settle(self, done: threading.Event) -> None:
        """Set the event once the next tick is in `health`, and was offered to the journal."""
        self._settling.append(done)

    def stop(self, by_hand: bool) -> None:
        self._stopping, self._by_hand = True, by_hand

    def _run(self) -> None:
        ticked = self._clock.now()
        try:
            while not self._stopping:
                with suppress(Empty):
                    attempt(self._commands.get(timeout=_TICK_S), self._publish)
                now, awake = self._clock.now(), self._clock.awake()
                passed_s, awake_s = now - ticked, awake - self.ticked_awake
                ticked, self.ticked_awake = now, awake
                cause = GapReason.ASLEEP if awake_s < passed_s / 2 else GapReason.TOO_SLOW
                self._tick(now, cause if passed_s > _INTERRUPTED_S else None)
                while self._settling:
                    self.writer.flush(self._settling.pop())
        except Exception:
            log.exception("The alarm loop failed")
            self.failed = True
            for monitor in self.monitors.values():
                monitor.worker.stop()
            while self._settling:
                self._settling.pop().set()
            return
        self._shut_down()

    def _tick(self, now: float, interruption: GapReason | None) -> None:
        """Tick each camera, sound the alarms that are due, and renew `health`."""
        running, monitors = self._running(), list(self.monitors.values())
        for monitor in monitors:
            monitor.tick(now, interruption, self._settings, self.latching)
        if self._settling or now - self._logged >= _LOG_EVERY_S:
            self._logged = now
            for monitor in self._running():
                monitor.log()
        if running and interruption is GapReason.ASLEEP:
            self._publish(Notice("The computer was asleep, so nothing was watched for a while."))
        elif running and interruption:
            self._publish(Notice("eyesign stalled for a while, and may have missed something."))
        due = {self._test_tone(monitors, now), self._computer_tone(monitors, now)}
        if now >= self._sound_paused_until:
            due |= {alarm.due(now) for c in monitors for alarm in (c.alarm, c.fault)}
            due.add(Tone.FAULT if running and interruption else None)
            for tone in (tone for tone in Tone if tone in due):
                self._publish(tone)
        self._rooms.tick(monitors, now)
        snapshots = tuple(monitor.snapshot(now) for monitor in monitors)
        pause_left_s = max(0.0, self._sound_paused_until - now)
        missed = tuple(key for key, loudness in self._settings.heard.items() if not loudness)
        checks, in_s = tuple(self._checks(running)), self.test.left_s(now)
        self.health = Health(snapshots, pause_left_s, checks, test_in_s=in_s, missed=missed)

    def _test_tone(self, monitors: list[CameraMonitor], now: float) -> Tone | None:
        if self.test.left_s(now) is not None and any(c.alarm.episodes for c in monitors):
            # Nobody must take a real alarm for the test.
            self.test.end()
            self._publish(Notice("The test has stopped. This alarm is a real one."))
        if (tone := self.test.due(now)) is Tone.CHIME:
            self._rooms.test()
        return tone

    def _computer_tone(self, monitors: list[CameraMonitor], now: float) -> Tone | None:
        """Tell other rooms of the computer's own faults, and return any tone that is due."""
        checks = self.health.with_checks(self.host_checks).checks if live(monitors) else ()
        faults = [each.topic for each in checks if each.grade is Grade.FAULT]
        self._faults = {each: self._faults.get(each, now + COMPUTER_GRACE_S) for each in faults}
        due = [each for each, then in self._faults.items() if now >= then]
        for each in due:
            self._faults[each] = now + COMPUTER_REPEAT_S if each in _REPEATED else math.inf
        self._rooms.computer(monitors, faults, due)
        # The phones' server sounds for a phone that has dropped out.
        return Tone.FAULT if set(due) - {Topic.PHONE} else None

    def _running(self) -> list[CameraMonitor]:
        return [monitor for monitor in list(self.monitors.values()) if not monitor.finished]

    def _checks(self, running: list[CameraMonitor]) -> Iterator[Check]:
        yield from self._rooms.checks()
        warnings = [each for monitor in running for each in monitor.wanted.warnings()]
        warnings += [Notice(c.clips.problem) for c in running if c.clips and c.clips.problem]
        # Two cameras may watch one person.
        for words in {str(each): each for each in warnings}.values():
            yield Check(Topic.OTHER, Grade.TO_DO, words)

    def _shut_down(self) -> None:
        self.pause_sound(0)
        monitors = list(self.monitors.values())
        self._rooms.closing(monitors, self._by_hand)
        for monitor in monitors:
            if monitor.finished and not self.latching:
                monitor.end_alarm()
            monitor.stop()
        for monitor in monitors:
            monitor.join(1.5)
        self._rooms.stop()
