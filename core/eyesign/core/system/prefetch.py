"""Works ahead on a thread, through items that another thread uses in order."""

import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from queue import Queue
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def prefetched(items: Iterable[T], ahead: int, wait: bool = True) -> Iterator[Iterator[T]]:
    """Iterate on a thread: the same items in the same order, and then any exception.

    On leaving, the thread finishes the item that it is making. Without `wait`, it does that alone.
    """
    ready: Queue[tuple[T] | Exception | None] = Queue(ahead)
    stopping = threading.Event()

    def produce() -> None:
        try:
            for item in items:
                ready.put((item,))
                if stopping.is_set():
                    return
            ready.put(None)
        except Exception as error:
            ready.put(error)
        finally:
            if isinstance(items, Generator):
                items.close()

    def consume() -> Iterator[T]:
        while (got := ready.get()) is not None:
            if isinstance(got, Exception):
                raise got
            yield got[0]

    thread = threading.Thread(target=produce, name="prefetch", daemon=True)
    thread.start()
    try:
        yield consume()
    finally:
        stopping.set()
        # The thread puts at most one more, which must find room.
        while not ready.empty():
            ready.get()
        if wait:
            thread.join()
