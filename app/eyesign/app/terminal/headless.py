"""Live watching with no window: alerts and changes of state are printed, a line each."""

import signal
import sys
import threading
import time
from contextlib import suppress
from datetime import datetime
from functools import partial

from eyesign.app.host.host import Vigil
from eyesign.app.host.supervisor import Guard
from eyesign.app.qt import offscreen_application
from eyesign.app.services.monitoring import Plan
from eyesign.core import settings
from eyesign.core.monitor.monitor import Station
from eyesign.core.monitor.snapshot import Alerted, State, Status, state_for
from eyesign.core.system.dates import clock
from eyesign.models import loading

_POLL_S = 0.05


def watch_headless(plan: Plan) -> int:
    """Return the exit status: 1 if a file could not be read or a camera never gave a picture."""
    application = offscreen_application()
    stored, notice = settings.load()
    if notice:
        _say(notice, error=True)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    station = Station(stored, partial(loading.equip, plan.method), latching=False)
    vigil = Vigil(station, Guard(sys.argv[1:], plan.until) if plan.guarded else None)
    channels = plan.resolve(stored)
    for channel in channels:
        station.watch(channel)
    station.settled().wait()
    shown: dict[str, str] = {}
    warned: list[str] = []
    while True:
        application.processEvents()
        statuses = [status for _, status in station.overview.watches]
        for item in vigil.poll():
            _announce(item)
        for warning in (warning for warning in vigil.warnings if warning not in warned):
            _say(warning, error=True)
        warned = vigil.warnings
        for status in statuses:
            if (line := _describe(status)) != shown.get(status.channel.address):
                shown[status.channel.address] = line
                _say(f"{status.title}: {line}")
        overdue = plan.until is not None and time.time() >= plan.until
        if overdue or all(status.finished for status in statuses) or stopping.wait(_POLL_S):
            break
    vigil.close()
    station.stop()
    for late in station.news:
        if isinstance(late, Alerted):
            _announce(late)
    return _exit_status(station, len(channels))


def _exit_status(station: Station, wanted: int) -> int:
    failed = len(station.overview.watches) < wanted
    for watch, status in station.overview.watches:
        if watch.feed.trouble if watch.feed.is_file else not watch.feed.has_delivered:
            failed = True
            _say(f"{status.channel.name}: {watch.feed.trouble or 'no picture arrived'}", error=True)
    return int(failed)


def _describe(status: Status) -> str:
    if status.finished:
        return "could not be watched to its end" if status.trouble else "finished"
    state = state_for(status.reason)
    if state in (State.WATCHING, State.STARTING):
        return state
    return f"{state} ({status.trouble or status.reason})"


def _announce(item: Alerted | str) -> None:
    if isinstance(item, str):
        _say(item, error=True)
    else:
        who = item.channel.person or item.channel.name
        _say(f"{who}: ALERT strong eye closure at {clock(item.start_s)}")


def _say(text: str, error: bool = False) -> None:
    # Output may go to a full disk or a closed pipe, and the alarms must outlast that.
    with suppress(OSError):
        print(
            f"{datetime.now():%H:%M:%S} {text}",
            file=sys.stderr if error else sys.stdout,
            flush=True,
        )
