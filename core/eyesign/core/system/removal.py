"""Deleting and moving files that may be open, which Windows refuses to do."""

import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

# A virus scanner or another thread holds a file only for a moment. No longer is waited, since the
# alarm loop may be the caller.
_PATIENCE_S = 0.5
_RETRY_S = 0.05


def remove(paths: Iterable[Path]) -> list[Path]:
    """Delete these files and folders as far as possible, and return those that are left."""
    left, until = list(paths), time.monotonic() + _PATIENCE_S
    while (left := [path for path in left if not _removed(path)]) and time.monotonic() < until:
        time.sleep(_RETRY_S)
    return left


def patiently(move: Callable[[], Path]) -> Path:
    """Rename a file, and try again for a moment while it is open."""
    until = time.monotonic() + _PATIENCE_S
    while time.monotonic() < until:
        with suppress(PermissionError):
            return move()
        time.sleep(_RETRY_S)
    return move()


def _removed(path: Path) -> bool:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
        return not path.exists()
    return False
