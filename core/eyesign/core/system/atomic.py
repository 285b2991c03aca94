"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO

from eyesign.core.errors import EyesignError
from eyesign.core.system import paths, removal

SCRATCH = "eyesign-scratch-"
# A file that is half written for this long was left by a crash.
_UNFINISHED_S = 60


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a private temporary path, whose file takes `path`'s place if all goes well."""
    try:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        os.close(handle)
        temporary = Path(name)
        try:
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise EyesignError(f"Cannot write {path}: {error.strerror or error}") from error


def write(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that replaces `path`. It has no name till it is done, so a kill leaves none."""
    try:
        with tempfile.TemporaryFile(dir=path.parent) as file:
            yield file
            file.seek(0)
            with replacing(path) as temporary, temporary.open("wb") as named:
                shutil.copyfileobj(file, named, 2**20)
    except OSError as error:
        raise EyesignError(f"Cannot write {path}: {error.strerror or error}") from error


def remove_unfinished(folder: Path) -> None:
    """Delete the temporary files that a crash left in the middle of `replacing`."""
    for path in folder.glob(".????????.part"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _UNFINISHED_S:
                path.unlink()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder inside eyesign's own, which is private and on the same disk."""
    folder = Path(tempfile.mkdtemp(prefix=SCRATCH, dir=paths.home()))
    try:
        yield folder
    finally:
        removal.remove([folder])


def set_aside(path: Path) -> Path:
    """Rename a damaged file so that nothing overwrites it, and return its new path."""
    return path.rename(path.with_name(f"{path.name}.damaged-{datetime.now():%Y%m%d-%H%M%S-%f}"))
