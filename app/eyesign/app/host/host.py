"""What the computer owes a running monitor: sound, phones, wakefulness, power and a supervisor."""

import math
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from eyesign.app.host import battery
from eyesign.app.host.awake import staying_awake
from eyesign.app.host.speaker import Speaker
from eyesign.app.host.supervisor import Supervisor
from eyesign.app.phone.unit import ParentUnit
from eyesign.app.services.monitoring import WatchOptions
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Notice

_ROUND_S = 1.0
_LOW_BATTERY = 20
_REMIND_S = 120.0


class Host:
    """`poll` is called many times a second, on the thread that runs Qt's events."""

    def __init__(self, monitor: MonitorService, options: WatchOptions) -> None:
        self.speaker, self.phones = Speaker(), ParentUnit(monitor, options.phone)
        self.warnings: list[Notice] = []
        """The monitor's and the computer's, the most urgent first."""
        self._monitor, self._new_events = monitor, monitor.subscribe()
        self._supervisor = Supervisor(sys.argv[1:], options.until) if options.supervised else None
        self._awake: ExitStack | None = None
        self._may_sleep = False
        self._device: str | None = None
        self._checked = self._warned = -math.inf

    def poll(self) -> None:
        if (now := self._monitor.clock.now()) - self._checked >= _ROUND_S:
            self._checked = now
            self._round(now)
        if tones := [event for event in self._new_events() if isinstance(event, Tone)]:
            self.speaker.play(tones)

    def close(self) -> None:
        self._stand(watching=False)
        self.phones.close()

    def _round(self, now: float) -> None:
        snapshot = self._monitor.snapshot
        self._stand(snapshot.is_watching)
        self.phones.update()
        self.warnings = [*self.phones.warnings(), *snapshot.warnings]
        percent = battery.percent_left() if snapshot.is_watching else None
        if snapshot.is_watching:
            self._check_sound_and_sleep()
        if percent is not None and percent > _LOW_BATTERY:
            # Modern Standby heeds no request to stay awake for long while on battery.
            self.warnings.append(
                Notice("On battery, this computer may go to sleep. Plug it in, with the lid open.")
            )
        self.phones.urgent = urgent = list(self._urgent(percent))
        if urgent:
            self.warnings = urgent + self.warnings
            if now - self._warned >= _REMIND_S and not snapshot.sound_pause_left_s:
                self._warned = now
                self._monitor.publish(Tone.FAULT)

    def _check_sound_and_sleep(self) -> None:
        device, before = self.speaker.device(), self._device
        self._device = device or before
        if device is None:
            self.warnings.append(Notice("There is no loudspeaker, so alerts will be silent."))
        elif before and device != before:
            moved = Notice("Sound now plays on {device}. Test it.", {"device": device})
            self._monitor.publish(moved)
        if device and (device != before or self.speaker.failed):
            self.speaker.probe()
        if device and self.speaker.failed:
            silent = Notice("{device} cannot be opened, so alerts will be silent.")
            self.warnings.insert(0, replace(silent, fields={"device": device}))
        if self._may_sleep:
            self.warnings.append(
                Notice("eyesign cannot keep this computer awake. Turn off its sleep timer.")
            )

    def _urgent(self, percent: float | None) -> Iterator[Notice]:
        if self._monitor.is_stalled:
            yield Notice("eyesign has stopped working and is not watching.")
        if percent is not None and percent <= _LOW_BATTERY:
            left = {"percent": round(percent)}
            yield Notice("The battery is down to {percent}%. Plug the computer in.", left)

    def _stand(self, watching: bool) -> None:
        if watching and not self._awake:
            self._awake = ExitStack()
            self._may_sleep = not self._awake.enter_context(staying_awake())
        elif self._awake and not watching:
            self._awake.close()
            self._awake = None
        ended = {camera.id for camera in self._monitor.snapshot.cameras if camera.finished}
        sources = [s for id, s in self._monitor.sources.items() if id not in ended]
        guarded = [source for source in sources if watching and not source.is_demo]
        if self._supervisor and not guarded:
            self._supervisor.dismiss()
        elif self._supervisor and not self._monitor.is_stalled:
            self._supervisor.beat(guarded)
