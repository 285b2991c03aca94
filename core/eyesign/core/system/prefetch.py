"""Works ahead on a thread, through items that another thread uses in order."""

import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from queue import Queue
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def prefetched(
    items: Iterable[T], ahead: int, batch: int = 1, wait: bool = True
) -> Iterator[Iterator[T]]:
    """Iterate on a thread: the same items in the same order, and then any exception.

    They are handed over a `batch` at a time, since threads that take turns often are slow.
    On leaving, the thread finishes the item that it is making. Without `wait`, it does that alone.
    """
    ready: Queue[tuple[list[T], Exception | None]] = Queue(max(1, ahead // batch))
    stopping = threading.Event()

    def produce() -> None:
        made: list[T] = []
        ending: Exception = StopIteration()
        try:
            for item in items:
                made.append(item)
                if len(made) == batch:
                    ready.put((made, None))
                    made = []
                if stopping.is_set():
                    return
        except Exception as error:
            ending = error
        finally:
            if isinstance(items, Generator):
                items.close()
        if not stopping.is_set():
            ready.put((made, ending))

    def consume() -> Iterator[T]:
        ending = None
        while ending is None:
            made, ending = ready.get()
            yield from made
        if not isinstance(ending, StopIteration):
            raise ending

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
