"""Keeps two captures from holding one DirectShow number.

OpenCV files an open camera under the number that it had then, and plugging in another can give
that number to the new one. Opening it would show the first camera's pictures, and closing it would
stop them.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from eyesign.core.errors import SourceError

_MAKE_WAY_S = 5.0
_held: dict[int, threading.Event] = {}
_freed = threading.Condition()


@contextmanager
def holding(number: int, wanted: threading.Event) -> Iterator[None]:
    """`wanted` is set when another capture waits for the number."""
    with _freed:
        if number in _held:
            _held[number].set()
        if not _freed.wait_for(lambda: number not in _held, _MAKE_WAY_S):
            raise SourceError("eyesign already has this camera open")
        _held[number] = wanted
    try:
        yield
    finally:
        with _freed:
            del _held[number]
            _freed.notify_all()
