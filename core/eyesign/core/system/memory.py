"""Keeps a process's memory from creeping up."""

import ctypes
import sys
from contextlib import suppress

# M_ARENA_MAX, M_MMAP_THRESHOLD and M_TRIM_THRESHOLD.
_MALLOC_OPTIONS = {-8: 1, -3: 32 * 2**20, -1: 128 * 2**20}


def reuse_memory() -> None:
    """Have glibc keep freed memory in one pool, from which any thread may take it.

    Left alone it keeps a pool for each thread, so that every new file or reconnected camera adds to
    the total, and it has the system clear new pages for each large picture.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):
            for option, value in _MALLOC_OPTIONS.items():
                ctypes.CDLL(None).mallopt(option, value)
