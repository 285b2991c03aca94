"""Makes this system refuse, as Windows does, to delete or rename a file that is open."""

import os
from functools import partial
from pathlib import Path

import psutil


def lock_open_files(patch):
    """Returns the list of files that have been refused."""
    refused = []

    def guarded(action, path, *rest, **options):
        touched = [os.stat(path, dir_fd=options.get("dir_fd"), follow_symlinks=False)]
        if action is not unlink:
            touched += [each.stat() for each in Path(path).rglob("*")]
        for file in psutil.Process().open_files():
            if any(_is(file.fd, each) for each in touched):
                refused.append(file.path)
                raise PermissionError(13, "It is being used by another process", file.path)
        return action(path, *rest, **options)

    unlink = os.unlink
    if os.name == "posix":
        for name in ("unlink", "rename", "replace"):
            patch.setattr(os, name, partial(guarded, getattr(os, name)))
    return refused


def _is(descriptor, file):
    try:
        return os.path.samestat(os.fstat(descriptor), file)
    except OSError:
        return False
