"""Plays a monitor's tones, serves its phones, watches the power and keeps it supervised."""

import math
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace

from eyesign.app.host import autostart, power, windows
from eyesign.app.host.local_line import LocalLine
from eyesign.app.host.speaker import Speaker
from eyesign.app.host.supervisor import Supervisor
from eyesign.app.phone.unit import ParentUnit
from eyesign.app.services.home_assistant import HomeAssistant
from eyesign.app.services.monitoring import WatchOptions, keep_addresses
from eyesign.core.monitor.alarms import COMPUTER_REPEAT_S, Tone
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Check, Grade, Health, Notice, Topic, Way
from eyesign.core.settings import Camera, Settings
from eyesign.core.system import paths

_ROUND_S = 1.0
_ROOM_GB = 1
# While an alarm waits, each tone is this many per cent louder than the last.
_LOUDER = 15


def _disk_checks() -> Iterator[Check]:
    """Say whether there is room for the log. A folder that has gone is the writer's to report."""
    with suppress(OSError):
        free_gb = shutil.disk_usage(paths.home()).free / 1e9
        about = {"free": f"{free_gb:.1f}"}
        if free_gb >= _ROOM_GB:
            yield Check(Topic.DISK, Grade.FINE, Notice("{free} GB is free for the log.", about))
        else:
            words = Notice("Only {free} GB is free for the log. Delete some files.", about)
            yield Check(Topic.DISK, Grade.TO_DO, words)


def computer_checks(speaker: Speaker, settings: Settings, may_sleep: bool = False) -> list[Check]:
    updates = (Check(Topic.POWER, Grade.TO_DO, each) for each in windows.warnings())
    return [speaker.check(settings), power.check(may_sleep), *updates, *_disk_checks()]


class Host:
    """Serves one monitor. Call `poll` many times a second, on the thread of Qt's events."""

    def __init__(
        self, monitor: MonitorService, options: WatchOptions, speaker: Speaker | None = None
    ) -> None:
        self.speaker, self.phones = speaker or Speaker(), ParentUnit(monitor, options.phone)
        self._monitor, self._new_events = monitor, monitor.subscribe()
        self.home_assistant = HomeAssistant(monitor)
        self._options = options
        self._supervisor = Supervisor(options.until) if options.supervised else None
        self._awake: ExitStack | None = None
        self._may_sleep = False
        self._device: str | None = None
        self._risen = 0
        self._line = LocalLine(monitor)
        self._checked = self._warned = -math.inf

    def poll(self) -> None:
        self.home_assistant.poll()
        if (now := self._monitor.clock.now()) - self._checked >= _ROUND_S:
            self._checked = now
            self._round(now)
        tones = [event for event in self._new_events() if isinstance(event, Tone)]
        self._sound(tones, self._monitor.health())

    def close(self) -> None:
        """Stop serving. An end to watching that nobody asked for, as at a shutdown, sounds."""
        health = self._monitor.health()
        self._stay_awake(False)
        self._stay_running(Health())
        self.phones.close()
        self._line.close()
        self.home_assistant.close()
        asked = self._monitor.closed_by_hand or self._options.is_overdue
        if self._guarded(health) and not (asked or health.sound_pause_left_s):
            # The system allows a few seconds, so other rooms are told while the tone plays.
            self._monitor.stop(wait_s=0)
            self._sound([Tone.FAULT], health)
            self.speaker.finish()

    def _round(self, now: float) -> None:
        health = self._monitor.health()
        self._stay_awake(health.is_watching)
        self._stay_running(health)
        self.phones.update()
        checks = computer_checks(self.speaker, self._monitor.settings, self._may_sleep)
        hub = (Check(Topic.NOTIFICATION, Grade.TO_DO, w) for w in self.home_assistant.warnings())
        self._monitor.report([*checks, *self._phone_checks(), *hub])
        device, before = self.speaker.device(), self._device
        self._device = device or before
        if health.is_watching and before and self._device != before:
            self._monitor.publish(
                Notice("Sound now plays on {device}. Test it.", {"device": device})
            )
        due = now - self._warned >= COMPUTER_REPEAT_S and not health.sound_pause_left_s
        if health.stalled and due:
            self._warned = now
            self._monitor.publish(Tone.FAULT)

    def _sound(self, tones: list[Tone], health: Health) -> None:
        """Play them, ever louder while nobody answers, unless the phones are to ring alone."""
        settings = self._monitor.settings
        faulty = any(check.grade is Grade.FAULT for check in health.checks)
        if not (faulty or any(camera.trouble for camera in health.cameras)):
            self._risen = 0
        if tones and (health.stalled or not (settings.phones_only and health.can_wake)):
            self.speaker.play(tones, min(100, settings.alarm_volume + self._risen))
            self._risen += _LOUDER

    def _phone_checks(self) -> Iterator[Check]:
        grade = Grade.FAULT if self.phones.dropped else Grade.TO_DO
        for words in self.phones.warnings():
            yield Check(Topic.PHONE, grade, replace(words, local=True))
        for phone in self.phones.phones:
            about, listens = {"name": phone.name}, phone in self.phones.listening
            grade, words = Grade.FINE, Notice("{name} is listening.", about)
            if not listens:
                grade = Grade.NOTE
                words = Notice("{name} is not listening. Open its page and turn sound on.", about)
            yield Check(Topic.PHONE, grade, words, Way.of(phone.id, phone.name, listens))

    def _stay_awake(self, watching: bool) -> None:
        if watching and not self._awake:
            self._awake = ExitStack()
            self._may_sleep = not self._awake.enter_context(power.staying_awake())
        elif self._awake and not watching:
            self._awake.close()
            self._awake, self._may_sleep = None, False

    def _guarded(self, health: Health) -> list[Camera]:
        ended = {camera.id for camera in health.cameras if camera.finished}
        wanted = self._monitor.cameras if health.is_watching else {}
        return [each for id, each in wanted.items() if id not in ended and not each.is_demo]

    def _stay_running(self, health: Health) -> None:
        """Have the cameras watched again after a crash, a hang or a restart of Windows."""
        guarded = self._guarded(health)
        if health.is_watching:
            # A start at log-in would open the same window a second time.
            twice = not sys.argv[1:] and autostart.is_on()
            restart = bool(guarded) and self._options.until is None and not twice
            if restart and sys.platform == "win32":
                keep_addresses(guarded, self._monitor.settings)
            windows.keep_watching(restart=restart)
        if self._supervisor and not guarded:
            self._supervisor.dismiss()
        elif self._supervisor and not health.stalled:
            self._supervisor.beat(guarded)
