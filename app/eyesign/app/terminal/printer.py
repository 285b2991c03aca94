"""Writes to the terminal: lines while watching, and a bar for long work."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from queue import Full, Queue
from typing import TextIO

WHICH_FACE_ADVICE = "Say where the bed is with --area, such as --area 0 0 0.5 1 for the left half"
_WAITING = 10_000


class Printer:
    """Prints on a thread of its own, so that a paused terminal or a full pipe delays no alarm."""

    def __init__(self) -> None:
        self._lines: Queue[tuple[str, TextIO | None] | None] = Queue(_WAITING)
        self._thread = threading.Thread(target=self._run, name="printer", daemon=True)
        self._thread.start()

    def say(self, text: str, error: bool = False) -> None:
        line = f"{datetime.now():%H:%M:%S} {text}\n"
        with suppress(Full):
            self._lines.put_nowait((line, sys.stderr if error else sys.stdout))

    def close(self) -> None:
        """Wait until all is printed."""
        self._lines.put(None)
        self._thread.join()

    def _run(self) -> None:
        for line, stream in iter(self._lines.get, None):
            # Output may go to a full disk or a closed pipe.
            with suppress(OSError):
                if stream:
                    stream.write(line)
                    stream.flush()


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Show a bar, if there is a terminal, and yield what moves it to a share."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    errors, shared = Console(stderr=True, soft_wrap=True), sys.stdout.isatty()
    with Progress(console=errors, transient=True, redirect_stdout=shared) as bar:
        task = bar.add_task(title, total=1)
        yield lambda done: bar.update(task, completed=done)
