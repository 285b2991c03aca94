"""A small second process that sounds the fault tone and restarts watching if eyesign dies or hangs.

The watcher writes a byte to the supervisor's standard input every second, and says goodbye when it
stops on purpose. It also replaces a supervisor that has died, so that either can be lost.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

from eyesign.app.host import launcher

_BEAT, _GOODBYE = b".", b"x"
_HUNG_S = 15
_RETRY_S = 5


class Supervisor:
    """The watcher's end. `arguments` are those that would start the same watching again."""

    def __init__(self, arguments: list[str], until: float | None) -> None:
        deadline = [] if until is None else ["--until", str(until)]
        self._command = launcher.command("guard", *deadline, "--", str(os.getpid()), *arguments)
        self._process: subprocess.Popen[bytes] | None = None

    def beat(self) -> None:
        if self._process and self._process.poll() is not None:
            self.dismiss()
        with suppress(OSError):
            if self._process is None:
                self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE, bufsize=0)
            assert self._process.stdin
            self._process.stdin.write(_BEAT)

    def dismiss(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError, subprocess.TimeoutExpired):
                process.communicate(_GOODBYE, timeout=3)


def supervise(pid: int, arguments: list[str], until: float | None) -> None:
    # Ctrl-C reaches both processes, and it is the watcher that answers it.
    signal.signal(signal.SIGINT, lambda *_: None)
    if _dismissed(pid):
        return
    print("eyesign stopped unexpectedly. Starting it again.", file=sys.stderr, flush=True)
    while until is None or time.time() < until:
        left = [] if until is None else ["--duration", f"{until - time.time():.1f}"]
        watcher = subprocess.Popen(launcher.command(*arguments, *left), stdin=subprocess.DEVNULL)
        _sound_fault()
        if _took_over(watcher):
            return
        time.sleep(_RETRY_S)


def _dismissed(pid: int) -> bool:
    """Wait for the watcher to say goodbye or die. One that hangs is killed."""
    heard, ended = threading.Event(), threading.Event()

    def kill_when_silent() -> None:
        # Seconds are counted one by one, so that a night of sleep is not taken for a hang.
        silent_s = 0
        with suppress(psutil.Error):
            watcher = psutil.Process(pid)
            while not ended.wait(1):
                silent_s = 0 if heard.is_set() else silent_s + 1
                heard.clear()
                if silent_s >= _HUNG_S:
                    watcher.kill()

    threading.Thread(target=kill_when_silent, daemon=True).start()
    while (byte := sys.stdin.buffer.read(1)) == _BEAT:
        heard.set()
    ended.set()
    return byte == _GOODBYE


def _took_over(watcher: "subprocess.Popen[bytes]") -> bool:
    """Whether the new watcher has posted a supervisor of its own, or was closed on purpose."""
    for _ in range(10 * 4 * _HUNG_S):
        if watcher.poll() is not None:
            return watcher.returncode == 0
        with suppress(psutil.Error):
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

    application = offscreen_application()
    speaker = Speaker()
    speaker.play([Tone.FAULT])
    for _ in range(100):
        application.processEvents()
        time.sleep(0.02)
