"""What other rooms are told, and when. People's names and pictures go only if the user asks."""

import math
from collections.abc import Collection, Iterator
from datetime import datetime

import numpy as np

from eyesign.core.journal.evidence import jpeg
from eyesign.core.monitor import beds
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.notifier import Notifier
from eyesign.core.monitor.recipients import Message
from eyesign.core.monitor.snapshot import Alert, Check, Topic
from eyesign.core.settings import Camera, Settings
from eyesign.core.system.clock import Clock
from eyesign.core.types import GapReason

_HEARTBEAT_EVERY_S = 30.0
_PROVE_EVERY_S = 120.0
# ntfy.sh takes 250 messages a day. Faults may use about 100, so that the rest are left for alerts.
_SAVED_UP, _EARNED_EVERY_S = 24, 1200.0
# They name no device, since people name those after themselves.
_COMPUTER_FAULTS: dict[str, str] = {
    Topic.SOUND: "The computer's loudspeaker is silent",
    Topic.POWER: "The computer's battery is nearly empty",
    Topic.PHONE: "The last listening phone has dropped out",
    Topic.WAKING: "No loudspeaker or phone is known to work",
}


class Messenger:
    """Sends each camera's alarms on. Only the alarm loop calls it, and the demo sends nothing."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock, self._notifier = settings, clock, Notifier()
        self._standing: set[int | str] = set()
        """The faults that other rooms take to hold: cameras' ids, and the computer's topics."""
        self._allowance, self._ticked = float(_SAVED_UP), clock.now()
        self._beaten = self._proved = -math.inf
        self._prepared: object = None

    def alert(self, camera: Camera, alert: Alert) -> None:
        if not camera.is_demo:
            where = context([camera], alert.moment, self._settings)
            picture = alert.eyes if self._settings.notify_with_picture else None
            fired = _fired(alert, self._settings.notify_with_name)
            self._notify(Message("eyesign alert", f"{fired} {where}", picture))

    def tick(self, monitors: list[CameraMonitor], now: float) -> None:
        earned, self._ticked = (now - self._ticked) / _EARNED_EVERY_S, now
        self._allowance = min(_SAVED_UP, self._allowance + earned)
        for monitor in monitors:
            if not monitor.camera.is_demo:
                self._remind(monitor, now)
        # Not before, since it would hold up the start of watching.
        if any(monitor.reason is not GapReason.STARTING for monitor in _real(monitors)):
            self._prepare(live(monitors), now)
        url = self._settings.heartbeat_url
        if url and _real(monitors) and now - self._beaten >= _HEARTBEAT_EVERY_S:
            self._beaten = now
            self._notifier.heartbeat(url)

    def computer(
        self, monitors: list[CameraMonitor], faults: Collection[str], due: Collection[str]
    ) -> None:
        """Tell of those of the computer's faults that are due."""
        for topic in due:
            if self._may_tell(topic, True):
                self._tell("eyesign may not wake you", _COMPUTER_FAULTS[topic], live(monitors))
        for over in self._standing.intersection(_COMPUTER_FAULTS).difference(faults):
            self._may_tell(over, False)

    def test(self) -> None:
        self._notify(test("This is the test alarm that you asked for.", self._settings))

    def checks(self) -> Iterator[Check]:
        return self._notifier.checks(self._settings.notify_urls, self._settings.heartbeat_url)

    def closing(self, monitors: list[CameraMonitor], by_hand: bool) -> None:
        if real := _real(monitors):
            self._tell("eyesign has stopped", "Not watching: eyesign was closed", real, not by_hand)

    def stop(self) -> None:
        self._notifier.stop()

    def _remind(self, monitor: CameraMonitor, now: float) -> None:
        if monitor.alarm.is_message_due(now):
            self._tell("eyesign alert", "The alert is repeated or unanswered", [monitor])
        raised = monitor.fault.raised
        waiting = raised and not monitor.fault.acknowledged
        over = not (raised or monitor.reason or monitor.finished)
        if (monitor.reason or not waiting) and monitor.fault.reminder.is_due(waiting, now):
            if self._may_tell(monitor.id, True):
                self._tell("eyesign cannot see", f"Not watching ({monitor.reason})", [monitor])
        elif over and monitor.id in self._standing and self._may_tell(monitor.id, False):
            self._tell("eyesign is watching again", "Watching again", [monitor], urgent=False)

    def _may_tell(self, fault: int | str, holds: bool) -> bool:
        """Return whether to tell that a fault `holds` or is over, and spend the allowance if so.

        A new fault is always told, but its repeats and its end may have to wait. So the last word
        on one that flaps is never that all is well.
        """
        if fault in self._standing and self._allowance < 1:
            return False
        self._allowance -= 1
        self._standing = self._standing | {fault} if holds else self._standing - {fault}
        return True

    def _prepare(self, watched: list[CameraMonitor], now: float) -> None:
        urls, relied_on = self._settings.notify_urls, self._settings.phones_only
        plan = (urls, relied_on, bool(watched))
        if plan != self._prepared or now - self._proved >= _PROVE_EVERY_S:
            self._prepared, self._proved = plan, now
            text = f"Alerts will come here, as checked {self._context(watched)}"
            proof = Message("eyesign is on", text, urgent=False) if watched else None
            self._notifier.prepare(urls, proof, insist=relied_on)

    def _context(self, about: list[CameraMonitor]) -> str:
        return context([monitor.camera for monitor in about], self._clock.wall(), self._settings)

    def _tell(self, title: str, text: str, about: list[CameraMonitor], urgent: bool = True) -> None:
        self._notify(Message(title, f"{text} {self._context(about)}", urgent=urgent))

    def _notify(self, message: Message) -> None:
        self._notifier.notify(self._settings.notify_urls, message)


def live(monitors: list[CameraMonitor]) -> list[CameraMonitor]:
    """Return those that watch a bed. Nobody sleeps by a video file."""
    return [monitor for monitor in _real(monitors) if not monitor.worker.is_file]


def _real(monitors: list[CameraMonitor]) -> list[CameraMonitor]:
    return [monitor for monitor in monitors if not monitor.finished and not monitor.camera.is_demo]


def context(cameras: list[Camera], moment: float, settings: Settings) -> str:
    called = dict.fromkeys(beds.in_messages(each, settings.notify_with_name) for each in cameras)
    # The time is in the text because a message may arrive long after it was sent.
    return f"at {datetime.fromtimestamp(moment):%H:%M:%S} ({', '.join(called)})"


def _fired(alert: Alert, with_name: bool) -> str:
    if not alert.sign:
        return "Strong eye closure"
    # A family may name a sign after the child, or after what ails them.
    return f"{alert.sign.name} (taught sign)" if alert.sign.name and with_name else "Taught sign"


def test(text: str, settings: Settings) -> Message:
    """Return a test message that is as urgent as an alert, and has a picture if an alert would."""
    shades = np.tile(np.arange(64, 192, dtype=np.uint8)[:, None], (64, 1, 3))
    return Message("eyesign", text, jpeg(shades) if settings.notify_with_picture else None)
