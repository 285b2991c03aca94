"""Opens, migrates and guards the journal's file."""

import logging
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

import msgspec

from eyesign.core.errors import DamagedJournalError, JournalError
from eyesign.core.journal.schema import MIGRATIONS
from eyesign.core.system import paths

T = TypeVar("T")
JOURNAL = "journal.sqlite"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# "eyes" in ASCII. It tells a journal from any other SQLite file.
_APPLICATION_ID = 0x65796573
# Reading waits for no writer, only for a program that has locked the whole file.
_LOOK_UP_S = 0.1


def journal_path() -> Path:
    return paths.private(paths.home() / JOURNAL)


def identity(path: Path | None = None) -> tuple[int, int] | None:
    """Return what tells the journal's file from one that replaces it, or None if there is none."""
    with suppress(OSError):
        status = (path or journal_path()).stat()
        return status.st_dev, status.st_ino
    return None


class Journal:
    """One thread's connection. `wait_s` is how long it waits for another writer.

    One that is only for `reading` needs no write lock, so it leaves an old schema as it is.
    """

    def __init__(self, path: Path | None = None, wait_s: float = 10, reading: bool = False) -> None:
        with explained():
            self.path = path or journal_path()
            # SQLite gives its side files the permissions of this one.
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self.identity, self._changes = identity(self.path), 0
            self.connection = sqlite3.connect(self.path, timeout=wait_s, isolation_level=None)
        self.connection.row_factory = sqlite3.Row
        try:
            self.version = version_of(self.connection)
            """As it was found. 0 is an empty file."""
            # Some builds of SQLite sync a write-ahead log only at its checkpoints.
            self.run("PRAGMA synchronous = FULL")
            # On macOS a plain fsync leaves a commit in the drive's cache, for a power cut to lose.
            self.run("PRAGMA fullfsync = ON")
            # Deleted rows are overwritten, and the write-ahead log keeps no tail of old pages.
            self.run("PRAGMA secure_delete = ON")
            self.run("PRAGMA journal_size_limit = 0")
            if not reading:
                self.migrate()
            self.run("PRAGMA foreign_keys = ON")
        except JournalError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        fit = [storable(value) if isinstance(value, str) else value for value in values]
        with explained():
            rows = self.connection.execute(sql, fit).fetchall()
        if not self.connection.in_transaction and self._changes != self.connection.total_changes:
            self._changes = self.connection.total_changes
            # SQLite would go on writing to a file that was deleted or set aside.
            if identity(self.path) != self.identity:
                raise JournalError("The journal was deleted or replaced meanwhile. Try again")
        return rows

    def read(self, record: type[T], sql: str, *values: object) -> list[T]:
        """Return a query's rows as records, whose fields take the columns of the same names."""
        rows = self.run(sql, *values)
        with explained():
            return [msgspec.convert(dict(row), record, strict=False) for row in rows]

    def put(self, table: str, row: Mapping[str, object], keeping: Collection[str] = ()) -> None:
        """Insert a row or, if its key is there, update all its columns but those in `keeping`."""
        changes = ", ".join(f"{name} = excluded.{name}" for name in row if name not in keeping)
        self.run(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
            f"ON CONFLICT DO {f'UPDATE SET {changes}' if changes else 'NOTHING'}",
            *row.values(),
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. A transaction that is opened inside another is part of it."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self.connection.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make every read inside see the journal as the first did. It holds up no writer."""
        self.run("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Take back what is written inside, where it can be read until then."""
        with self.transaction():
            self.run("SAVEPOINT trial")
            yield
            self.run("ROLLBACK TO trial")

    def upgrade_to(self, version: int) -> None:
        if version_of(self.connection) < version:
            with self.transaction():
                # Read again under the lock: another copy may have been starting too.
                for migration in MIGRATIONS[version_of(self.connection) : version]:
                    for statement in migration:
                        self.run(statement)
                self.run(f"PRAGMA user_version = {version}")
                self.run(f"PRAGMA application_id = {_APPLICATION_ID}")

    def migrate(self) -> None:
        """Bring the file to the latest schema, in WAL mode."""
        self.upgrade_to(len(MIGRATIONS))
        try:
            self.run("PRAGMA journal_mode = WAL")
        except JournalError:
            # This switch does not wait for locks. The copy that holds one will make it.
            self.run("SELECT count(*) FROM people")


def look_up(read: Callable[[Journal], T]) -> T | None:
    """Return what `read` finds in the journal, or None if it cannot be read just now."""
    with (
        suppress(JournalError, ValueError, OSError),
        Journal(wait_s=_LOOK_UP_S, reading=True) as journal,
    ):
        return read(journal)
    return None


def storable(text: str) -> str:
    """Replace what SQLite would refuse: bytes of a file's name that are no text."""
    return text.encode(errors="replace").decode()


def decoded(decode: Callable[[bytes], T], blob: bytes) -> T | None:
    """Decode a blob, or return None if it is garbled. They are too many to check beforehand."""
    try:
        return decode(blob)
    except Exception:
        logging.getLogger(__name__).warning("A damaged row was passed over", exc_info=True)
        return None


def version_of(connection: sqlite3.Connection) -> int:
    """Return a journal's schema version, or 0 for an empty file."""
    with explained():
        version, application, tables = connection.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_user_version, pragma_application_id"
        ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise DamagedJournalError("The journal file belongs to another program")
    if version > len(MIGRATIONS):
        raise JournalError("The journal was written by a newer eyesign. Please update this one")
    return int(version)


@contextmanager
def explained() -> Iterator[None]:
    """Turn the errors of SQLite and of the disk into a `JournalError`."""
    try:
        yield
    except msgspec.ValidationError as error:
        raise DamagedJournalError(f"The journal is damaged ({error})") from error
    except (sqlite3.DatabaseError, UnicodeDecodeError, OSError) as error:
        if isinstance(error, UnicodeDecodeError) or str(error).startswith("Could not decode"):
            # SQLite's own message quotes the text, which may be a note.
            raise DamagedJournalError("The journal is damaged (its text is garbled)") from error
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            raise DamagedJournalError(f"The journal is damaged ({error})") from error
        raise JournalError(f"The journal cannot be used: {error}") from error
