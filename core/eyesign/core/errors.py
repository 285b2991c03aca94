"""Failures that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class EyesignError(Exception):
    """Its message names the cause in plain words, and is shown without a traceback."""


class SourceError(EyesignError):
    """A camera, stream or file gives no usable video."""


class LoginError(SourceError):
    """A camera refused the user name or password. Cameras lock after about five such tries."""


class JournalError(EyesignError):
    """The journal cannot be read or written just now."""


class DamagedJournalError(JournalError):
    """The journal needs a repair."""


class RefusedError(EyesignError):
    """A change is not allowed just now. The message is fixed, so that it can be translated."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file and the cause if the system will not give its contents."""
    try:
        yield
    except OSError as error:
        raise EyesignError(f"Cannot read {path}: {error.strerror or error}") from error
