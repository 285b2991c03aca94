"""Live watching with no window: alerts and changes of state are printed, a line each."""

import signal
import sys
import threading
import time
from contextlib import suppress
from datetime import datetime
from functools import partial

from eyesign.app.host.host import Host
from eyesign.app.host.supervisor import Supervisor
from eyesign.app.qt import offscreen_application
from eyesign.app.services.monitoring import WatchOptions
from eyesign.core import settings
from eyesign.core.monitor.monitor import Monitor
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, State, state_for
from eyesign.core.system.dates import clock
from eyesign.models import loading

_POLL_S = 0.05


def watch_headless(options: WatchOptions) -> int:
    """Return the exit status: 1 if a file could not be read or a camera never gave a picture."""
    application = offscreen_application()
    stored, notice = settings.load()
    if notice:
        _say(notice, error=True)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    monitor = Monitor(stored, partial(loading.load_pipeline, options.config), latching=False)
    host = Host(monitor, Supervisor(sys.argv[1:], options.until) if options.supervised else None)
    sources = options.resolve(stored)
    for source in sources:
        monitor.watch(source)
    monitor.settled().wait()
    shown: dict[str, str] = {}
    warned: list[str] = []
    while True:
        application.processEvents()
        statuses = [status for _, status in monitor.snapshot.watches]
        for item in host.poll():
            _announce(item)
        for warning in (warning for warning in host.warnings if warning not in warned):
            _say(warning, error=True)
        warned = host.warnings
        for status in statuses:
            if (line := _describe(status)) != shown.get(status.source.address):
                shown[status.source.address] = line
                _say(f"{status.title}: {line}")
        overdue = options.until is not None and time.time() >= options.until
        if overdue or all(status.finished for status in statuses) or stopping.wait(_POLL_S):
            break
    host.close()
    monitor.stop()
    for late in monitor.news:
        if isinstance(late, Alert):
            _announce(late)
    return _exit_status(monitor, len(sources))


def _exit_status(monitor: Monitor, wanted: int) -> int:
    failed = len(monitor.snapshot.watches) < wanted
    for watch, status in monitor.snapshot.watches:
        if watch.feed.problem if watch.feed.is_file else not watch.feed.has_delivered:
            failed = True
            _say(f"{status.source.name}: {watch.feed.problem or 'no picture arrived'}", error=True)
    return int(failed)


def _describe(status: CameraSnapshot) -> str:
    if status.finished:
        return "could not be watched to its end" if status.problem else "finished"
    state = state_for(status.reason)
    if state in (State.WATCHING, State.STARTING):
        return state
    return f"{state} ({status.problem or status.reason})"


def _announce(item: Alert | str) -> None:
    if isinstance(item, str):
        _say(item, error=True)
    else:
        who = item.source.person or item.source.name
        _say(f"{who}: ALERT strong eye closure at {clock(item.start_s)}")


def _say(text: str, error: bool = False) -> None:
    # Output may go to a full disk or a closed pipe, and the alarms must outlast that.
    with suppress(OSError):
        print(
            f"{datetime.now():%H:%M:%S} {text}",
            file=sys.stderr if error else sys.stdout,
            flush=True,
        )
