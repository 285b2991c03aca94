"""Knows a video file by its content, and knows when it is still being written."""

import hashlib
import math
import time
from functools import lru_cache
from pathlib import Path

_BLOCK, _BLOCKS = 1 << 20, 64
# A file that was written to this recently may still be arriving.
_SETTLED_S = 2.0

FileState = tuple[int, float] | None


def fingerprint(path: Path, size: int | None = None) -> str:
    """Hash the first `size` bytes, or all. Of over 64 MB, only evenly spread blocks are read."""
    size = path.stat().st_size if size is None else size
    digest = hashlib.sha256()
    stride = max(_BLOCK, math.ceil(size / _BLOCKS))
    with path.open("rb") as file:
        for offset in [*range(0, size, stride), max(0, size - _BLOCK)]:
            file.seek(offset)
            digest.update(file.read(min(_BLOCK, size - offset)))
    return f"{digest.hexdigest()[:24]}-{size}"


def still_holds(path: Path, earlier: str) -> bool:
    """Return whether the file is there, with that fingerprint. A recorder uses its names again."""
    try:
        return _remembered(path, state_of(path)) == earlier
    except OSError:
        return False


@lru_cache(256)
def _remembered(path: Path, _state: FileState) -> str:
    return fingerprint(path)


def grew_from(path: Path, earlier: str) -> bool:
    """Return whether the file begins with all that an earlier fingerprint was taken of."""
    return fingerprint(path, int(earlier.rpartition("-")[2])) == earlier


def state_of(path: Path) -> FileState:
    """Return its size and date, or None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime


def size_of(path: Path) -> int:
    """Return its size, or 0 if it is not there."""
    return state[0] if (state := state_of(path)) else 0


def changed_since(path: Path, state: FileState) -> bool:
    """Return whether the file differs from `state`. One that was just written is given a moment."""
    if state and state_of(path) == state and 0 <= (age_s := time.time() - state[1]) < _SETTLED_S:
        time.sleep(_SETTLED_S - age_s)
    return state_of(path) != state
