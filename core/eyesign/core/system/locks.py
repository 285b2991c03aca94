"""Locks between copies of eyesign, which the system takes back from one that dies."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from eyesign.core.system import paths

if TYPE_CHECKING:
    from filelock import BaseFileLock


def waiting_for(name: str) -> "BaseFileLock":
    """Return a lock that a `with` statement waits for. Any thread may release it."""
    # It brings asyncio, which most commands would load for nothing.
    from filelock import FileLock

    return FileLock(paths.home() / f"{name}.lock", mode=0o600, thread_local=False)


def take(name: str) -> "BaseFileLock | None":
    """Take a lock at once, or raise `TimeoutError` if another process has it.

    A folder that cannot be written gives no lock and no error: watching matters more.
    """
    lock = None
    try:
        lock = waiting_for(name)
        holder(name).touch(mode=0o600)
        lock.acquire(timeout=0.2)
        holder(name).write_text(str(os.getpid()))
    except TimeoutError:
        raise
    except OSError:
        pass
    return lock


def holder(name: str) -> Path:
    """Return the file with the id of a lock's process. Windows lets nobody read the lock's own."""
    return paths.home() / f"{name}.pid"
