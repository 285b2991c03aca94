"""Live watching with no window: alerts and changes of state are printed, a line each."""

import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from eyesign.app.host.host import Host
from eyesign.app.qt import offscreen_application
from eyesign.app.services import monitoring
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, MonitorEvent, Notice
from eyesign.core.monitor.states import State, state_for
from eyesign.core.system.dates import clock

_POLL_S = 0.05


def watch_headless(options: monitoring.WatchOptions) -> int:
    """Return the exit status: 1 if a file could not be read or a camera never gave a picture."""
    application, stopping = offscreen_application(), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    monitor = monitoring.start(options, latching=False)
    host, new_events = Host(monitor, options), monitor.subscribe()
    monitor.settled().wait()
    shown: dict[int, str] = {}
    warned: list[Notice] = []
    while True:
        application.processEvents()
        snapshot = monitor.snapshot
        host.poll()
        _announce(new_events())
        _announce([warning for warning in host.warnings if warning not in warned])
        warned = host.warnings
        for camera in snapshot.cameras:
            if (line := _describe(camera)) != shown.get(camera.id):
                shown[camera.id] = line
                _say(f"{camera.title}: {line}")
        if options.is_overdue or not snapshot.is_watching or stopping.wait(_POLL_S):
            break
    host.close()
    monitor.stop()
    _announce([late for late in new_events() if isinstance(late, Alert)])
    failed = [camera for camera in monitor.snapshot.cameras if camera.failed]
    for camera in failed:
        _say(f"{camera.name}: {camera.problem or 'no picture arrived'}", error=True)
    return int(bool(failed) or len(monitor.snapshot.cameras) < len(options.sources))


def _describe(camera: CameraSnapshot) -> str:
    if camera.finished:
        return "could not be watched to its end" if camera.problem else "finished"
    state = state_for(camera.reason)
    if state in (State.WATCHING, State.STARTING):
        return state
    return f"{state} ({camera.problem or camera.reason})"


def _announce(events: Iterable[MonitorEvent]) -> None:
    for event in events:
        if isinstance(event, Notice):
            _say(str(event), error=True)
        elif isinstance(event, Alert):
            _say(f"{event.title}: ALERT strong eye closure at {clock(event.start_s)}")


def _say(text: str, error: bool = False) -> None:
    # Output may go to a full disk or a closed pipe, and the alarms must outlast that.
    with suppress(OSError):
        stream = sys.stderr if error else sys.stdout
        print(f"{datetime.now():%H:%M:%S} {text}", file=stream, flush=True)
