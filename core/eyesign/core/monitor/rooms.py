"""Keeps other rooms told of each camera's alarms, until somebody answers them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from eyesign.core.monitor import messages
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.delivery import Message
from eyesign.core.monitor.messages import Reminder
from eyesign.core.monitor.notifier import Notifier
from eyesign.core.monitor.snapshot import Alert, Notice
from eyesign.core.settings import Settings
from eyesign.core.system.clock import Clock
from eyesign.core.types import GapReason

_HEARTBEAT_EVERY_S = 30.0


@dataclass
class _Told:
    alarm: Reminder = field(default_factory=Reminder)
    fault: Reminder = field(default_factory=Reminder)
    repeated: bool = False
    blind: bool = False


class OtherRooms:
    """Only the alarm loop calls its methods. The demo sends nothing."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock, self._notifier = settings, clock, Notifier()
        self._told: defaultdict[int, _Told] = defaultdict(_Told)
        self._beaten = -math.inf

    def alert(self, camera: CameraMonitor, alert: Alert, now: float) -> None:
        self._told[camera.id].alarm.told(now)
        context = messages.context([camera.source], alert.moment, self._settings)
        self._send(camera, messages.alert(context, alert.eyes, self._settings))

    def tick(self, cameras: list[CameraMonitor], now: float) -> None:
        for camera in cameras:
            self._remind(camera, self._told[camera.id], now)
        # Not before, since it would hold up the start of watching.
        if any(camera.reason is not GapReason.STARTING for camera in _real(cameras)):
            self._notifier.prepare(self._settings.notify_urls)
        url = self._settings.heartbeat_url
        if url and _real(cameras) and now - self._beaten >= _HEARTBEAT_EVERY_S:
            self._beaten = now
            self._notifier.heartbeat(url)

    def forget(self, id: int) -> None:
        self._told.pop(id, None)

    def warnings(self) -> Iterator[Notice]:
        return self._notifier.warnings([*self._settings.notify_urls, self._settings.heartbeat_url])

    def closing(self, cameras: list[CameraMonitor]) -> None:
        if real := _real(cameras):
            self._send(real[0], messages.closed(self._context(*real)))

    def stop(self) -> None:
        self._notifier.stop()

    def _remind(self, camera: CameraMonitor, told: _Told, now: float) -> None:
        alarm, fault = camera.alarm, camera.fault
        if told.alarm.is_due(alarm.since is not None, now) or alarm.repeated > told.repeated:
            self._send(camera, messages.unanswered(self._context(camera)))
        told.repeated = alarm.repeated
        waiting = fault.raised and not fault.acknowledged
        if (camera.reason or not waiting) and told.fault.is_due(waiting, now):
            told.blind = True
            self._send(camera, messages.fault(self._context(camera), camera.reason))
        elif told.blind and not (fault.raised or camera.reason or camera.finished):
            told.blind = False
            self._send(camera, messages.fault(self._context(camera), None))

    def _context(self, *cameras: CameraMonitor) -> str:
        sources = [camera.source for camera in cameras]
        return messages.context(sources, self._clock.wall(), self._settings)

    def _send(self, camera: CameraMonitor, message: Message) -> None:
        if not camera.source.is_demo:
            self._notifier.notify(self._settings.notify_urls, message)


def _real(cameras: list[CameraMonitor]) -> list[CameraMonitor]:
    return [camera for camera in cameras if not camera.finished and not camera.source.is_demo]
