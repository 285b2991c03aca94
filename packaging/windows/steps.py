"""The installer's steps that need Python.

check        Exits with 1 and prints the cause if this copy cannot run on this computer.
find FOLDER  Exits with 0 if a program in the folder is running.
stop FOLDER  Ends those programs.
"""

import importlib
import os
import pkgutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

_NOT_IMPORTED = {"eyesign.app.__main__", "eyesign.models.trackers.fan"}


def check():
    """This also compiles what eyesign imports, so that its first start is no slower than others."""
    try:
        for name in ("eyesign.core", "eyesign.models", "eyesign.app"):
            for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
                if module.name not in _NOT_IMPORTED:
                    importlib.import_module(module.name)
    except Exception as error:
        print(ascii(error))
        return False
    return True


def program_of(process):
    try:
        return process.exe()
    except (psutil.AccessDenied, OSError):
        return (process.cmdline() or [""])[0]


def running(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and Path(program_of(process)).is_relative_to(folder):
                found.append(process)
    return found


def find(folder):
    return bool(running(folder))


def stop(folder):
    """The watcher and its supervisor each replace the other, so it looks until none is left."""
    for _ in range(50):
        if not (found := running(folder)):
            return True
        for process in found:
            with suppress(psutil.Error, OSError):
                process.kill()
        time.sleep(0.2)
    return False


if __name__ == "__main__":
    step = {"check": check, "find": find, "stop": stop}[sys.argv[1]]
    sys.exit(not step(*sys.argv[2:]))
