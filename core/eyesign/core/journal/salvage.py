"""Copies every readable row of a damaged journal into a new one, and works out what was lost.

A row's table is told from its values, so no other page is needed to read it: neither the schema
nor the branches above it. The branches serve only to say what a lost page held.
"""

import io
import json
import sqlite3
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import NoneType
from typing import Any

import numpy as np

from eyesign.core.journal import events, recordings, schema
from eyesign.core.journal.database import Journal, explained
from eyesign.core.journal.pages import SCHEMA, Cell, Pages
from eyesign.core.journal.schema import MIGRATIONS
from eyesign.core.person import Eyes
from eyesign.core.records import Verdict
from eyesign.core.system.intervals import Cover, Interval
from eyesign.core.system.times import TimeDoubt, TimeSource
from eyesign.core.types import Event, EventKind, GapReason, Target

Key = list[Any]
"""A row's place in its table: its row id, or an event's recording, kind and start."""
Flaws = dict[int, list[Key | None]]
"""The pages of which some row could not be read, with each row's key, or None for those."""

_TYPES: dict[str, set[type]] = {
    "TEXT": {str},
    "INTEGER": {int},
    "INT": {int},
    "REAL": {int, float},
    "BLOB": {bytes},
}
_FIRST: Key = ["", "", 0]
_LAST: Key = ["\U0010ffff", "", 0]
LARGEST = 1e11
"""No sound number is as large. As a moment, it is in the year 5138."""


def _array(packed: bytes) -> object:
    return np.load(io.BytesIO(packed))


def _target(text: str) -> object:
    return Target.from_stored(json.loads(text))


def _archive(packed: bytes) -> object:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return [archive.read(name) for name in archive.namelist()]


# Each raises unless the value is sound. They also tell apart tables whose columns are alike.
CHECKS: dict[str, dict[str, Callable[[Any], object]]] = {
    "people": {"eyes": Eyes},
    # Before `lessons`, whose check would pass nobody's change that has a time.
    "changes": {"day": date.fromisoformat, "at": time.fromisoformat},
    "lessons": {"lesson": lambda text: text.startswith("{") and json.loads(text)},
    "recordings": {
        "settings": lambda text: json.loads(text or "{}"),
        "time_source": TimeSource,
        "time_doubt": TimeDoubt,
    },
    "events": {"kind": EventKind, "reason": GapReason, "sign_taught": date.fromisoformat},
    "marks": {"verdict": Verdict},
    "evidence": {"example": _array},
    "calm": {"example": _array},
    "traces": {"steps": zlib.decompress},
    "looks": {"rows": zlib.decompress},
    "moments": {"samples": _archive},
    "beds": {"aim": _target},
    "queue": {"aim": _target},
}


@dataclass
class Loss:
    tables: set[str | None] = field(default_factory=set)
    """Those that lost rows. None stands for a page whose table is not known."""
    stretches: list[Interval] = field(default_factory=list)
    """The moments between which events were lost. That time is now logged as unobserved."""


def salvage(damaged: Path, new: Path) -> Loss:
    """Write a sound journal at `new`. The damaged one is only read."""
    log = Path(f"{damaged}-wal")
    with (
        explained(),
        damaged.open("rb", buffering=0) as file,
        log.open("rb") if log.exists() else io.BytesIO() as log_file,
        Journal(new, reading=True) as journal,
    ):
        source = Pages(file, log_file)
        known = 0 < source.user_version <= len(MIGRATIONS)
        version = source.user_version if known else len(MIGRATIONS)
        journal.upgrade_to(version)
        # Rows come in the order of their pages, so a row may come before the one it refers to.
        journal.run("PRAGMA foreign_keys = OFF")
        with journal.transaction():
            flawed = _copy_rows(source, version, journal.connection)
            orphaned = _settle_orphans(journal)
        journal.upgrade_to(len(MIGRATIONS))
        with journal.transaction():
            loss = _loss(journal, source, version, flawed)
        loss.tables |= orphaned
        if source.has_strays() and not loss.tables:
            loss.tables.add(None)
        journal.migrate()
    return loss


def _table_of(values: list[Any], version: int) -> tuple[str | None, str]:
    """Return a row's table and the statement that inserts it, or None if the row is unsound."""
    if all(abs(value) < LARGEST for value in values if type(value) in (int, float)):
        for table, insert, checks in _fitting(tuple(map(type, values)), version):
            # A garbled value can make a parser raise anything.
            with suppress(Exception):
                for index, check in checks:
                    check(values[index])
                return table, insert
    return None, ""


@cache
def _fitting(types: tuple[type, ...], version: int) -> list[tuple[str, str, list[Any]]]:
    """Return each table that may have a row of these types, with its statement and its checks."""
    tables, found = schema.tables(version), []
    # A table with no check would take the rows of one that is like it, so those come last.
    for table in dict.fromkeys([*CHECKS, *tables]):
        # A row that was written before a column was added lacks it.
        widths = {len(schema.tables(n + 1).get(table, ())) for n in range(version)} - {0}
        pairs = list(zip(types, tables.get(table, ()), strict=False))
        if len(types) in widths and all(each in _allowed(column) for each, column in pairs):
            names = [name for _, (_, name, *_) in pairs]
            checks = [
                (index, check)
                for index, name in enumerate(names)
                if (check := CHECKS.get(table, {}).get(name)) and types[index] is not NoneType
            ]
            names += ["rowid"] * (table != "events")
            into = f"{table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
            found.append((table, f"INSERT OR IGNORE INTO {into}", checks))
    return found


def _allowed(column: Any) -> set[type]:
    _, _, kind, required, _, key = column
    if key and kind == "INTEGER" and not required:
        # It is the row id, which is stored apart.
        return {NoneType}
    return _TYPES[kind] if required or key else {*_TYPES[kind], NoneType}


def _key(cell: Cell, table: str | None) -> Key | None:
    if cell.values and table == "events":
        return cell.values[:3]
    return [cell.rowid] if cell.rowid else None


def _copy_rows(source: Pages, version: int, connection: sqlite3.Connection) -> Flaws:
    flawed, copies = Flaws(), []
    for page, cells in source:
        keys = list[Key | None]()
        for cell in cells:
            _, rowid, values = cell
            if values is None:
                continue
            table, insert = _table_of(values, version)
            key = _key(cell, table)
            if table == SCHEMA:
                source.roots[values[3]] = values[1]
            elif table and (rowid is None) == (table == "events"):
                connection.execute(insert, values if rowid is None else [*values, rowid])
            elif rowid is None and (copy := _table_of(values[:-1], version))[0] == "recordings":
                # An entry of `recordings_copy` is a recording and its row id.
                copies.append((copy[1], values))
            else:
                flawed[page], key = keys, None
            keys.append(key)
    for insert, values in copies:
        connection.execute(insert, values)
    return flawed


def _settle_orphans(journal: Journal) -> set[str | None]:
    """Make lost people anew, drop rows whose recording or note is lost, and return what was."""
    lost: set[str | None] = set()
    links = journal.run(
        f'SELECT t.name, k."from", k."table" FROM {SCHEMA} AS t, '
        "pragma_foreign_key_list(t.name) AS k WHERE t.type = 'table'"
    )
    for table, column, parent in links:
        key = "name" if parent == "people" else "id"
        orphans = f"FROM {table} WHERE {column} NOT IN (SELECT {key} FROM {parent})"
        orphans += f" AND {column} IS NOT NULL"
        remake = f"INSERT INTO people (name) SELECT DISTINCT {column} {orphans}"
        if journal.connection.execute(remake if key == "name" else f"DELETE {orphans}").rowcount:
            lost.add(parent)
    return lost


def _loss(journal: Journal, source: Pages, version: int, flawed: Flaws) -> Loss:
    def key_of(cell: Cell) -> Key | None:
        return _key(cell, _table_of(cell.values or [], version)[0])

    loss = Loss()
    kinds = dict(map(tuple, journal.run(f"SELECT name, type FROM {SCHEMA}"))) | {SCHEMA: "index"}
    missing = source.missing()
    for page in {*flawed, *missing}:
        table, low, high = source.place(page, key_of)
        if table == "events":
            loss.tables.add(table)
            keys = [low or _FIRST, *flawed.get(page, [None]), high or _LAST]
            for (m, before), (n, after) in pairwise((n, key) for n, key in enumerate(keys) if key):
                loss.stretches += _log_as_unobserved(journal, before, after) if n > m + 1 else []
        elif kinds.get(table) == "table":
            # If any row lies between its keys, a missing page was a branch, which holds none.
            query = f"SELECT 1 FROM {table} WHERE rowid > ? AND rowid <= ? LIMIT 1"
            between = (low[0] if low else 0, high[0] if high else LARGEST)
            if page in flawed or not journal.run(query, *between):
                loss.tables.add(table)
        # An index is made anew. Its entries are rows of no table, so its pages are all flawed.
        elif table not in kinds and page in missing:
            loss.tables.add(None)
    return loss


def _log_as_unobserved(journal: Journal, low: Key, high: Key) -> list[Interval]:
    """Cover the time of the events lost between two keys, so that it does not pass for calm."""
    between = "(recording, kind, start_s) > (?, ?, ?) AND (recording, kind, start_s) < (?, ?, ?)"
    survivors = f"SELECT 1 FROM events WHERE {between} AND reason IS NOT ? LIMIT 1"
    if journal.run(survivors, *low, *high, GapReason.LOG_DAMAGED):
        return []
    stretches = []
    for recording in recordings.everything(journal):
        for place in ([recording.id, kind] for kind in (EventKind.CLOSURE, EventKind.UNOBSERVED)):
            if low[:2] <= place <= high[:2]:
                start_s = low[2] if low[:2] == place else 0
                end_s = high[2] if high[:2] == place else recording.covered_s
                stretches.append((recording.started + start_s, recording.started + end_s))
                if recording.path:
                    recordings.outdate(journal, recording.id)
                found = events.detected(journal, recording)
                gaps = [(each.start_s, each.end_s) for each in found if each.reason]
                for hole in Cover(gaps).holes(start_s, end_s):
                    gap = Event(*hole, reason=GapReason.LOG_DAMAGED)
                    events.save(journal, recording.id, gap)
    return stretches
