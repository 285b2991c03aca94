"""The outbox: writes of live watching that the journal has not taken yet, kept as files.

Each run of eyesign numbers its entries. The journal keeps the last number that it has taken from
each run, in the same transaction, so any process may deliver the outbox and none does so twice.
"""

import heapq
import itertools
import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from eyesign.core.errors import DamagedJournalError, JournalError
from eyesign.core.journal import writes
from eyesign.core.journal.database import Journal, explained
from eyesign.core.records import Subject
from eyesign.core.system import atomic, paths

BATCH = 200
"""Entries in one file or transaction, so that a full disk wastes little work on each try."""
GARBLED = "outbox-entries"
"""Starts the name under which a file that cannot be read is set aside."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    run: str
    serial: int
    """From 1, with none left out."""
    write: str
    """As `writes.encode` gives it."""
    subject: Subject | None = None


@dataclass
class Delivery:
    """What went wrong in a delivery that the journal took."""

    refused: list[Subject] = field(default_factory=list)
    """Of entries that can never be stored. They have left the outbox."""
    incomplete: set[str] = field(default_factory=set)
    """Runs of which the journal lacks some entries."""
    unreadable: list[Path] = field(default_factory=list)


def folder() -> Path:
    return paths.home() / "outbox"


def save(entries: Sequence[Entry], started_ns: int) -> None:
    """Put consecutive entries of the run that started then on the disk."""
    folder().mkdir(mode=0o700, exist_ok=True)
    name = f"{started_ns:020}-{entries[0].run}-{entries[0].serial:012}.json"
    atomic.write(folder() / name, json.dumps(msgspec.to_builtins(entries)).encode())


def deliver(journal: Journal, held: Sequence[Entry] = (), into: Delivery | None = None) -> Delivery:
    """Store all that waits, and empty the outbox. Call it outside any transaction.

    `held` are entries of the caller's own run, on the disk or not. They come after other runs'.
    `into` learns what went wrong with the batches that were stored, even if a later one fails.
    """
    delivery = into or Delivery()
    with explained():
        files = sorted(folder().glob("*.json"))
        own = [path for path in files if held and held[0].run in path.name]
        others = [path for path in files if not (held and held[0].run in path.name)]
        merged = heapq.merge(_read(own, delivery), held, key=lambda entry: entry.serial)
        entries = itertools.chain(_read(others, delivery), merged)
        while batch := list(itertools.islice(entries, BATCH)):
            with journal.transaction():
                for entry in batch:
                    _store(journal, entry, delivery)
    # What cannot be removed now is passed over next time.
    with suppress(OSError):
        for path in files:
            path.unlink(missing_ok=True)
        atomic.remove_unfinished(folder())
    return delivery


def deliver_for_reading(journal: Journal) -> str:
    """Deliver if the journal can be written, and return in words what it still lacks."""
    try:
        delivery = deliver(journal)
    except DamagedJournalError:
        raise
    except JournalError as error:
        return f"Some entries of a watch still wait for the journal, and are left out. {error}."
    lost = delivery.refused or delivery.unreadable
    return "Some entries that waited for the journal could not be stored." if lost else ""


def _read(files: list[Path], delivery: Delivery) -> Iterator[Entry]:
    for path in files:
        try:
            yield from msgspec.convert(json.loads(path.read_bytes()), list[Entry])
        except FileNotFoundError:
            # Another process has just delivered it.
            pass
        except (ValueError, msgspec.ValidationError):
            delivery.unreadable.append(atomic.set_aside(path.replace(paths.home() / GARBLED)))


def _store(journal: Journal, entry: Entry, delivery: Delivery) -> None:
    rows = journal.run("SELECT serial FROM receipts WHERE run = ?", entry.run)
    taken = rows[0][0] if rows else 0
    if entry.serial <= taken:
        return
    if entry.serial > taken + 1:
        delivery.incomplete.add(entry.run)
    journal.run("INSERT OR REPLACE INTO receipts VALUES (?, ?)", entry.serial, entry.run)
    journal.run("SAVEPOINT entry")
    try:
        writes.apply(journal, entry.write)
    except Exception as error:
        orphan = isinstance(error.__cause__, sqlite3.IntegrityError)
        if isinstance(error, JournalError) and not orphan:
            raise
        # It would fail every time, and must not hold up all that comes after it.
        log.exception("The journal refused a write")
        journal.run("ROLLBACK TO entry")
        if entry.subject:
            delivery.refused.append(entry.subject)
        elif not orphan:
            delivery.incomplete.add(entry.run)
    journal.run("RELEASE entry")
