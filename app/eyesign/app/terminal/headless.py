"""Live watching with no window: alerts and changes of state are printed, a line each."""

import math
import signal
import threading
from collections.abc import Iterable
from functools import cache

from PySide6.QtGui import QWindow

from eyesign.app.host.host import Host
from eyesign.app.host.supervisor import outlive_terminal, taking_over
from eyesign.app.phone.unit import usable_phones
from eyesign.app.present import status, strings
from eyesign.app.qt import collected_here, offscreen_application
from eyesign.app.services import monitoring
from eyesign.app.terminal.invitation import Invitation
from eyesign.app.terminal.printer import WHICH_FACE_ADVICE, Printer
from eyesign.core import settings
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, MonitorEvent, Notice
from eyesign.core.monitor.states import State, state_for
from eyesign.core.person import Rule
from eyesign.core.system.dates import clock
from eyesign.core.types import GapReason
from eyesign.core.video.network import tls

_POLL_S = 0.05
# Once a phone has answered a video's last alarm, this is left for the tap on real or false.
_VERDICT_S = 15.0
_AWAITED = Notice("The video has ended. Its alarm waits to be acknowledged on a phone.")
_REFUSED_ADVICE = (
    "Correct the login in its address, with %25 for a % in the password. "
    "It is tried less and less often, since cameras lock."
)
_ANSWERS: dict[GapReason | None, str] = {
    GapReason.WHICH_FACE: f"{WHICH_FACE_ADVICE}, or tap the face on a paired phone",
    GapReason.EYES_STILL: "If this is your child and not a toy, tap the face on a paired phone",
}


def watch_headless(options: monitoring.WatchOptions) -> int:
    """Watch, and return the exit status: 1 if a source failed, or the journal lacks something."""
    stopping, printer = threading.Event(), Printer()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    outlive_terminal()
    options = taking_over(options)
    # It must be known from the start, or an alarm that the last run left would be let go.
    stored = settings.load()[0]
    remote = bool(stored.mqtt_url and stored.mqtt_commands)
    latching = remote or bool(usable_phones(options.phone, stored))
    monitor, application = monitoring.start(options, latching), offscreen_application()
    host, new_events, started = Host(monitor, options), monitor.subscribe(), monitor.settled()
    lines = _Lines(printer, monitor)
    invitation = Invitation(host.phones, monitor, printer, headless=True)
    stay_until = -math.inf

    @cache
    def close() -> bool:
        """Stop watching, and return whether it had broken down."""
        stopping.set()
        stalled = monitor.health().stalled
        host.close()
        monitor.stop()
        return stalled

    # Windows tells only windows that it shuts down, and ends the program straight after this.
    application.aboutToQuit.connect(close)
    hidden = QWindow()
    hidden.create()
    with collected_here():
        while True:
            application.processEvents()
            if stopping.is_set():
                break
            host.poll()
            settled, health = started.is_set(), monitor.health()
            monitor.set_latching(remote or bool(host.phones.phones))
            invitation.poll()
            awaited = bool(host.phones.phones) and any(camera.alerts for camera in health.cameras)
            stay_until = monitor.clock.now() + _VERDICT_S if awaited else stay_until
            needed = health.is_watching or monitor.clock.now() < stay_until
            over = settled and (options.is_overdue or not needed)
            if over or not invitation.is_awaited:
                lines.announce(new_events())
                lines.warn([*health.warnings, *[_AWAITED] * (awaited and not health.is_watching)])
                for camera in health.cameras:
                    lines.show(camera)
            if over or stopping.wait(_POLL_S):
                break
    application.aboutToQuit.disconnect(close)
    broken = close()
    lines.announce(new_events())
    cameras = monitor.health().cameras
    failures = [f"{c.name}: {c.problem or 'no picture arrived'}" for c in cameras if c.failed]
    failures += monitoring.unstored_lines(monitor)
    failures += ["eyesign stopped working. Details are in eyesign.log in its folder."] * broken
    for failure in failures:
        printer.say(failure, error=True)
    printer.close()
    return int(bool(failures) or len(cameras) < len(options.cameras))


class _Lines:
    """Prints what is new."""

    def __init__(self, printer: Printer, monitor: MonitorService) -> None:
        self._say, self._monitor = printer.say, monitor
        self._said: dict[tuple[int, str], str] = {}
        """The latest words on each camera and subject."""
        self._warned: list[Notice] = []

    def announce(self, events: Iterable[MonitorEvent]) -> None:
        for event in events:
            if isinstance(event, Notice):
                self._say(str(event), error=True)
            elif isinstance(event, Alert) and event.sounds:
                name = self._name(event.camera_id, event.title)
                self._say(f"{name}: ALERT {_fired(event)} at {clock(event.start_s)}")
            elif isinstance(event, Alert):
                held = f"{_fired(event)} at {clock(event.start_s)} held back by the alarm rule"
                name = self._name(event.camera_id, event.title)
                self._say(f"{name}: {held}", error=True)

    def warn(self, warnings: list[Notice]) -> None:
        self.announce([warning for warning in warnings if warning not in self._warned])
        self._warned = warnings

    def show(self, camera: CameraSnapshot) -> None:
        def is_new(subject: str, words: str, usual: str = "") -> bool:
            before = self._said.get((camera.id, subject), usual)
            self._said[camera.id, subject] = words or before
            return words not in ("", before)

        name, reason = self._name(camera.id, camera.title), camera.reason
        if is_new("rule", rule := status.what_sounds(camera.rule), status.what_sounds(Rule())):
            self._say(f"{name}: {rule}.", error=True)
        if is_new("delay", delay := status.delay(camera)):
            self._say(f"{name}: {delay}.", error=True)
        if not is_new("state", line := _describe(camera)):
            return
        self._say(f"{name}: {line}")
        if camera.problem and camera.problem in line and camera.retry_in_s is not None:
            self._say(f"{name}: {_REFUSED_ADVICE}", error=True)
        if tls.CHANGED in line:
            self._say(f"{name}: If it was reset or replaced, run `eyesign trust`.", error=True)
        advice = _ANSWERS.get(reason) or strings.remedy(reason)
        if is_new(str(reason), advice):
            self._say(f"{name}: {reason}. {advice}.", error=True)

    def _name(self, id: int, title: str) -> str:
        """Return a line's name. Scripts look for the plain address, so it is seldom numbered."""
        sources = self._monitor.cameras
        source = sources.get(id)
        if not source or source.person or source.chosen:
            return title
        return title if [s.name for s in sources.values()].count(source.name) > 1 else source.name


def _describe(camera: CameraSnapshot) -> str:
    if camera.finished:
        return "could not be watched to its end" if camera.problem else "finished"
    state = state_for(camera.reason)
    if state in (State.WATCHING, State.STARTING):
        return state
    return f"{state} ({camera.problem or camera.reason})"


def _fired(news: Alert) -> str:
    return f"taught sign {news.sign.name}".strip() if news.sign else "strong eye closure"
