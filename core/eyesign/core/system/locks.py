"""A lock between copies of eyesign, which the system takes back from one that dies."""

import os
import sqlite3
from contextlib import suppress

from eyesign.core.system import paths


class LockedError(Exception):
    def __init__(self, pid: int) -> None:
        self.pid = pid


class Lock:
    """It is a write lock on an empty database, which works alike on every system.

    A folder that cannot be written gives no lock and no error: watching matters more.
    """

    def __init__(self, name: str) -> None:
        self._connection: sqlite3.Connection | None = None
        with suppress(OSError, sqlite3.Error):
            self._path = paths.home() / f"{name}.lock"
            if not self._path.exists():
                self._path.touch(mode=0o600)
            connection = sqlite3.connect(self._path, timeout=0.2, isolation_level=None)
            try:
                connection.executescript(
                    "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; "
                    f"PRAGMA user_version = {os.getpid()}; BEGIN IMMEDIATE"
                )
                self._connection = connection
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    [pid] = connection.execute("PRAGMA user_version").fetchone()
                    raise LockedError(pid) from None
            finally:
                if not self._connection:
                    connection.close()

    def release(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
            with suppress(OSError):
                self._path.unlink()
