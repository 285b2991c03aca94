"""What the computer owes a running station: sound, wakefulness, power and a guard."""

import math
from contextlib import ExitStack

import psutil
import wakepy

from eyesign.app.host.speaker import Speaker
from eyesign.app.host.supervisor import Supervisor
from eyesign.app.qt import tr
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.monitor import Monitor
from eyesign.core.monitor.snapshot import Alert

_ROUND_S = 1.0
_STALLED_S = 5.0
_LOW_BATTERY = 20
_REMIND_S = 120.0


class Host:
    """`poll` is called many times a second, on the thread that runs Qt's events."""

    def __init__(self, monitor: Monitor, supervisor: Supervisor | None) -> None:
        self.speaker = Speaker()
        self.warnings: list[str] = []
        """Conditions that hold right now."""
        self._monitor, self._supervisor = monitor, supervisor
        self._awake: ExitStack | None = None
        self._may_sleep = False
        self._device: str | None = None
        self._checked = self._warned = -math.inf

    @property
    def stalled(self) -> bool:
        """The station has stopped, so nothing that it last said can be believed."""
        snapshot = self._monitor.snapshot
        return bool(snapshot.watches) and self._monitor.clock.now() - snapshot.at > _STALLED_S

    def poll(self) -> list[Alert | str]:
        """Play the station's tones, and return the rest of its news."""
        news = [self._monitor.news.popleft() for _ in range(len(self._monitor.news))]
        now = self._monitor.clock.now()
        if now - self._checked >= _ROUND_S:
            self._checked = now
            news += self._round(now)
        if tones := [item for item in news if isinstance(item, Tone)]:
            self.speaker.play(tones)
        return [item for item in news if not isinstance(item, Tone)]

    def close(self) -> None:
        self._stand(watching=False)

    def _round(self, now: float) -> list[Tone | str]:
        snapshot = self._monitor.snapshot
        watching = any(not status.finished for _, status in snapshot.watches)
        self._stand(watching)
        news: list[Tone | str] = []
        self.warnings = list(snapshot.other_problems)
        if snapshot.logging_problem:
            stopped = tr("Logging has stopped, but alarms still sound. {cause}")
            self.warnings.insert(0, stopped.format(cause=snapshot.logging_problem))
        if not watching:
            return news
        device, before = self.speaker.device(), self._device
        self._device = device or before
        if device is None:
            self.warnings.append(tr("There is no loudspeaker, so alerts will be silent."))
        elif before and device != before:
            news.append(tr("Sound now plays on {device}. Test it.").format(device=device))
        if self._may_sleep:
            self.warnings.append(
                tr("eyesign cannot keep this computer awake. Turn off its sleep timer.")
            )
        if urgent := self._urgent():
            self.warnings = urgent + self.warnings
            if now - self._warned >= _REMIND_S and not snapshot.sound_pause_left_s:
                self._warned = now
                news.append(Tone.FAULT)
        return news

    def _urgent(self) -> list[str]:
        urgent = [tr("eyesign has stopped working and is not watching.")] if self.stalled else []
        battery = psutil.sensors_battery()
        if battery and battery.power_plugged is False and battery.percent <= _LOW_BATTERY:
            low = tr("The battery is down to {percent}%. Plug the computer in.")
            urgent.append(low.format(percent=round(battery.percent)))
        return urgent

    def _stand(self, watching: bool) -> None:
        if watching and not self._awake:
            self._awake = ExitStack()
            mode = self._awake.enter_context(wakepy.keep.running(on_fail="pass"))
            self._may_sleep = not mode.active
        elif self._awake and not watching:
            self._awake.close()
            self._awake = None
        if self._supervisor and not watching:
            self._supervisor.dismiss()
        elif self._supervisor and not self.stalled:
            self._supervisor.beat()
