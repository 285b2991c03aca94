"""Finds damage in the journal, and replaces it with a new one that has all its readable rows."""

import sqlite3
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from eyesign.core.errors import DamagedJournalError, JournalError
from eyesign.core.journal import schema
from eyesign.core.journal.database import Journal, explained, identity, journal_path, version_of
from eyesign.core.journal.salvage import CHECKS, LARGEST, Loss, salvage
from eyesign.core.system import dates, locks
from eyesign.core.system.atomic import scratch_folder, set_aside
from eyesign.core.system.intervals import Cover
from eyesign.core.system.removal import patiently

# Nearly all of a journal's size. Their blobs are checked as they are read.
_BULKY = ("evidence", "calm", "traces", "looks")
_CONTENTS: dict[str | None, str] = {
    "events": "episodes and unobserved stretches",
    "recordings": "recordings, with their episodes",
    "marks": "verdicts",
    "notes": "care notes",
    "earlier_notes": "earlier wordings of care notes",
    "handovers": "handover notes",
    "changes": "dated changes",
    "sound_pauses": "sound pauses",
    "duties": "who was on duty",
    "people": "people's settings (check them on the People page)",
    "lessons": "teaching (check it on the People page)",
    **dict.fromkeys(["cameras", "beds"], "beds' names and areas"),
    **dict.fromkeys(["evidence", "moments"], "pictures of the eyes"),
    **dict.fromkeys(["traces", "calm", "looks"], "the detector's scores and measures"),
    "alarms": "alarms that waited for an answer",
    "receipts": "the count of what was logged while watching",
    "queue": "videos waiting to be analysed",
}
_NAMED_STRETCHES = 3


def check(connection: sqlite3.Connection) -> None:
    """Raise `DamagedJournalError` unless every page, column and value is sound. It is slow."""
    check_pages(connection)
    with explained():
        for table, columns in schema.tables(version_of(connection)).items():
            if table not in _BULKY and not _is_sound(connection, table, columns):
                raise DamagedJournalError("The journal is damaged")


def check_pages(connection: sqlite3.Connection) -> None:
    """Like `check`, but it reads no value and no entry of an index."""
    with explained():
        # SQLite's own check passes a column whose name was garbled.
        whole = all(
            {each[1] for each in columns}
            <= {each[1] for each in connection.execute(f"PRAGMA table_info({table})")}
            for table, columns in schema.tables(version_of(connection)).items()
        )
        if not whole or connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise DamagedJournalError("The journal is damaged")


def _is_sound(connection: sqlite3.Connection, table: str, columns: list[Any]) -> bool:
    """Return whether a table agrees with its indexes, and a repair would keep all its rows."""
    if connection.execute(f"PRAGMA integrity_check({table})").fetchone()[0] != "ok":
        return False
    texts = [name for _, name, kind, *_ in columns if kind == "TEXT"]
    wrong = [f"typeof({name}) = 'blob'" for name in texts]
    wrong += [
        f"{name} NOT BETWEEN -{LARGEST} AND {LARGEST}"
        for _, name, kind, *_ in columns
        if kind in ("INTEGER", "REAL")
    ]
    # A lesson that cannot be read has a warning of its own, which names its person.
    checks = {} if table == "lessons" else CHECKS.get(table, {})
    query = f"SELECT DISTINCT {', '.join([' OR '.join(wrong), *texts])} FROM {table}"
    for is_wrong, *values in connection.execute(query):
        try:
            for name, value in zip(texts, values, strict=True):
                if name in checks and value is not None:
                    checks[name](value)
        except (ValueError, TypeError, LookupError):
            return False
        if is_wrong:
            return False
    return True


def is_damaged() -> bool:
    try:
        with Journal() as journal:
            check(journal.connection)
    except DamagedJournalError:
        return True
    return False


def repair_if_damaged() -> str | None:
    """Replace the journal if it is damaged, and return the notice of that."""
    return repair() if is_damaged() else None


def repair() -> str:
    """Replace the journal with one that has its readable rows, and return what to tell the user.

    It takes seconds on a large journal. The damaged file is kept beside the new one.
    """
    with explained():
        path = journal_path()
        damaged = identity(path)
        with locks.waiting_for("repair"), scratch_folder() as scratch:
            if identity(path) != damaged:
                return "The journal was damaged, and another eyesign has just replaced it."
            with ExitStack() as stack:
                # Whatever another eyesign wrote from now on would be left behind.
                with suppress(JournalError):
                    stack.enter_context(Journal(reading=True)).run("BEGIN IMMEDIATE")
                loss = salvage(path, scratch / path.name)
            kept = _swap(path, scratch / path.name)
    return (
        f"The journal was damaged, so a new one was started. {_carried_over()} {_lost(loss)} "
        f"The old one is kept as {kept}"
    )


def _swap(path: Path, new: Path) -> Path:
    # Another thread may be reading it, and Windows renames no open file.
    kept = patiently(partial(set_aside, path))
    for suffix in ("-wal", "-shm"):
        if (side := Path(f"{path}{suffix}")).exists():
            patiently(partial(side.rename, f"{kept}{suffix}"))
    patiently(partial(new.replace, path))
    return kept


def _carried_over() -> str:
    with Journal() as journal:
        [(people, episodes, notes)] = journal.run(
            "SELECT (SELECT count(*) FROM people), (SELECT count(*) FROM events WHERE kind = "
            "'closure'), (SELECT count(*) FROM notes WHERE NOT deleted)"
        )
    return (
        "All that could be read was carried over "
        f"(people: {people:,}, episodes: {episodes:,}, care notes: {notes:,})."
    )


def _lost(loss: Loss) -> str:
    if not loss.tables:
        return "Nothing was lost."
    kinds = sorted({_CONTENTS.get(table, "rows of an unknown kind") for table in loss.tables})
    text = f"Some of these were lost: {'; '.join(kinds)}."
    if spans := Cover(loss.stretches).spans:
        when = [
            " to ".join(dates.date_and_time(moment) for moment in span)
            for span in spans[:_NAMED_STRETCHES]
        ]
        more = len(spans) - len(when)
        when += [f"{more} more"] * bool(more)
        text += f" The time that they covered now counts as unobserved: {', '.join(when)}."
    return text
