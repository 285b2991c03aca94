"""A small second process that sounds the fault tone and restarts watching if eyesign dies or hangs.

Every second, the watcher writes a line with its cameras to the supervisor's standard input, and it
says goodbye when it stops on purpose. It also replaces a supervisor that has died, so that either
can be lost. Both outlive their terminal.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, replace
from typing import TYPE_CHECKING

import psutil

from eyesign.app.host import launcher
from eyesign.core import settings
from eyesign.core.settings import Camera
from eyesign.core.types import Target

if TYPE_CHECKING:
    from eyesign.app.services.monitoring import WatchOptions

CAMERAS_VARIABLE = "EYESIGN_HANDOVER"
"""Gives a supervisor or a restart its cameras, whose addresses may not be arguments."""
_GOODBYE = b"goodbye\n"
HUNG_S = 15
_RETRY_S = 5
_TELLING_S = 120


def outlive_terminal() -> None:
    """Ignore the closing of the terminal, here and in the processes that this one starts."""
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)


def line_of(cameras: Iterable[Camera]) -> str:
    return json.dumps([astuple(camera) for camera in cameras])


def cameras_in(line: str) -> list[Camera]:
    return [
        Camera(address, name, person, Target.from_stored(target), *naming)
        for address, name, person, target, *naming in json.loads(line or "[]")
    ]


def taking_over(options: "WatchOptions") -> "WatchOptions":
    """Return these options with the cameras of any eyesign that this one is to replace."""
    cameras = cameras_in(os.environ.pop(CAMERAS_VARIABLE, ""))
    return replace(options, cameras=cameras, aimed=True) if cameras else options


class Supervisor:
    """Keeps a supervisor process running, which would run this process's command again."""

    def __init__(self, until: float | None) -> None:
        deadline, this = [] if until is None else ["--until", str(until)], str(os.getpid())
        self._command = launcher.command("guard", *deadline, "--", this, *launcher.arguments())
        self._process: subprocess.Popen[bytes] | None = None
        self._told = ""

    def beat(self, cameras: Iterable[Camera]) -> None:
        if self._process and self._process.poll() is not None:
            self.dismiss()
        line = line_of(cameras)
        with suppress(OSError):
            if self._process is None:
                self._process, self._told = self._start(line), line
            assert self._process.stdin
            # An empty line means no change, so a supervisor that is held up fills no pipe.
            self._process.stdin.write(f"{'' if line == self._told else line}\n".encode())
            self._told = line

    def dismiss(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError, subprocess.TimeoutExpired):
                process.communicate(_GOODBYE, timeout=3)

    def _start(self, cameras: str) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            self._command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stderr=sys.stderr,
            # It knows them from its birth, since the watcher may die before it has written a line.
            env=os.environ | {CAMERAS_VARIABLE: cameras},
            # Windows ends every process of a console that is closed, so it gets one of its own.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def supervise(pid: int, arguments: list[str], until: float | None) -> None:
    # Ctrl-C reaches both processes, and it is the watcher that answers it.
    signal.signal(signal.SIGINT, lambda *_: None)
    if (cameras := left_behind(pid)) is None:
        return
    threading.Thread(target=_print_restart, daemon=True).start()
    threading.Thread(target=_tell_other_rooms, args=(cameras,)).start()
    environment = os.environ | {CAMERAS_VARIABLE: cameras}
    while until is None or time.time() < until:
        left = [] if until is None else ["--duration", f"{until - time.time():.1f}"]
        command = launcher.command(*arguments, *left)
        watcher = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment)
        _sound_fault()
        if _took_over(watcher):
            return
        time.sleep(_RETRY_S)


def left_behind(pid: int) -> str | None:
    """Wait for the watcher to die, and return its cameras; or for its goodbye.

    One that hangs is killed.
    """
    heard, ended = threading.Event(), threading.Event()

    def kill_when_silent() -> None:
        # Seconds are counted one by one, so that a night of sleep is not taken for a hang.
        silent_s = 0
        with suppress(psutil.Error):
            watcher = psutil.Process(pid)
            while not ended.wait(1):
                silent_s = 0 if heard.is_set() else silent_s + 1
                heard.clear()
                if silent_s >= HUNG_S:
                    watcher.kill()

    threading.Thread(target=kill_when_silent, daemon=True).start()
    cameras = os.environ.get(CAMERAS_VARIABLE, "")
    while (line := sys.stdin.buffer.readline()).endswith(b"\n") and line != _GOODBYE:
        cameras = line.decode().strip() or cameras
        heard.set()
    ended.set()
    return None if line == _GOODBYE else cameras


def _print_restart() -> None:
    """Say that it restarts, with no lock held: the terminal may be closed or paused."""
    if sys.stderr:
        with suppress(OSError):
            os.write(sys.stderr.fileno(), b"eyesign stopped unexpectedly. Starting it again.\n")


def _tell_other_rooms(cameras: str) -> None:
    from eyesign.core.monitor import messages
    from eyesign.core.monitor.notifier import Notifier
    from eyesign.core.monitor.recipients import Message

    stored = settings.load()[0]
    notifier, when = Notifier(), messages.context(cameras_in(cameras), time.time(), stored)
    text = f"eyesign stopped unexpectedly {when}, and is being restarted"
    notifier.notify(stored.notify_urls, Message("eyesign was restarted", text))
    notifier.stop(_TELLING_S)


def _took_over(watcher: "subprocess.Popen[bytes]") -> bool:
    """Return whether the new watcher has a supervisor of its own, or was closed on purpose."""
    for _ in range(10 * 4 * HUNG_S):
        if watcher.poll() is not None:
            return watcher.returncode == 0
        # On Windows, asking about a process that is just ending can raise a plain OSError.
        with suppress(psutil.Error, OSError):
            children = psutil.Process(watcher.pid).children(recursive=True)
            if any("guard" in child.cmdline() for child in children):
                return True
        time.sleep(0.1)
    # It is running, but with nothing to watch. Its window says so.
    return True


def _sound_fault() -> None:
    from eyesign.app.host.speaker import Speaker
    from eyesign.app.qt import offscreen_application
    from eyesign.core.monitor.alarms import Tone

    offscreen_application()
    speaker = Speaker()
    speaker.play([Tone.FAULT], settings.load()[0].alarm_volume)
    speaker.finish()
