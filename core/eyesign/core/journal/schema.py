"""The journal's tables. A released migration is never edited: a change is a new one at the end.

Columns that end in `_s` are seconds from a recording's start. Moments are Unix times.
"""

import sqlite3
from contextlib import closing
from functools import cache
from typing import Any

_PERSON = "REFERENCES people ON UPDATE CASCADE ON DELETE CASCADE"
_RECORDING = "recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE"
_NAMESAKE = """NOT live AND path IS NOT NULL AND name IN (
    SELECT name FROM recordings WHERE NOT live GROUP BY name HAVING count(DISTINCT path) > 1)"""

MIGRATIONS: list[list[str]] = [
    [
        """CREATE TABLE people (
            name TEXT PRIMARY KEY,
            eyes TEXT NOT NULL DEFAULT 'both',
            sensitivity INTEGER NOT NULL DEFAULT 0)""",
        f"""CREATE TABLE lessons (
            id INTEGER PRIMARY KEY,
            person TEXT NOT NULL {_PERSON},
            model TEXT NOT NULL,
            lesson TEXT NOT NULL)""",
        f"""CREATE TABLE recordings (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            person TEXT {_PERSON},
            started REAL NOT NULL,
            live INTEGER NOT NULL,
            path TEXT,
            model TEXT NOT NULL,
            settings TEXT NOT NULL,
            covered_s REAL NOT NULL,
            length_s REAL NOT NULL,
            owner TEXT,
            problem TEXT,
            updated REAL NOT NULL)""",
        f"""CREATE TABLE events (
            {_RECORDING},
            kind TEXT NOT NULL,
            start_s REAL NOT NULL,
            end_s REAL NOT NULL,
            peak_score REAL,
            reason TEXT,
            acknowledged REAL,
            PRIMARY KEY (recording, kind, start_s)) WITHOUT ROWID""",
        f"""CREATE TABLE evidence (
            {_RECORDING},
            start_s REAL NOT NULL,
            before BLOB,
            during BLOB,
            example BLOB,
            PRIMARY KEY (recording, start_s))""",
        f"""CREATE TABLE calm (
            {_RECORDING},
            slot INTEGER NOT NULL,
            time_s REAL NOT NULL,
            example BLOB NOT NULL,
            PRIMARY KEY (recording, slot))""",
        f"""CREATE TABLE traces (
            {_RECORDING},
            start_s REAL NOT NULL,
            steps BLOB NOT NULL,
            PRIMARY KEY (recording, start_s))""",
        f"""CREATE TABLE marks (
            id TEXT PRIMARY KEY,
            {_RECORDING},
            anchor_start_s REAL NOT NULL,
            anchor_end_s REAL NOT NULL,
            start_s REAL NOT NULL,
            end_s REAL NOT NULL,
            verdict TEXT,
            note TEXT NOT NULL,
            added INTEGER NOT NULL,
            example_source TEXT,
            example BLOB)""",
        "CREATE INDEX marks_by_recording ON marks (recording)",
        f"""CREATE TABLE notes (
            person TEXT {_PERSON},
            moment REAL NOT NULL,
            care TEXT NOT NULL,
            text TEXT NOT NULL)""",
        "CREATE TABLE sound_pauses (started REAL PRIMARY KEY, ended REAL NOT NULL)",
        f"CREATE TABLE outputs (stem TEXT PRIMARY KEY, video TEXT NOT NULL, {_RECORDING})",
        f"""CREATE TABLE queue (
            path TEXT PRIMARY KEY,
            person TEXT {_PERSON},
            aim TEXT,
            problem TEXT)""",
    ],
    [
        "CREATE TABLE cameras (place TEXT PRIMARY KEY, number INTEGER NOT NULL)",
        f"""CREATE TABLE beds (
            person TEXT NOT NULL {_PERSON},
            place TEXT NOT NULL,
            aim TEXT NOT NULL,
            PRIMARY KEY (person, place))""",
        f"CREATE TABLE alarms ({_RECORDING} UNIQUE, place TEXT NOT NULL)",
        "ALTER TABLE events ADD COLUMN acknowledged_by TEXT",
    ],
    [
        "ALTER TABLE notes RENAME TO first_notes",
        f"""CREATE TABLE notes (
            id TEXT PRIMARY KEY,
            person TEXT {_PERSON},
            moment REAL NOT NULL,
            care TEXT NOT NULL,
            text TEXT NOT NULL,
            bed TEXT,
            deleted INTEGER NOT NULL DEFAULT 0)""",
        """INSERT INTO notes (id, person, moment, care, text)
            SELECT lower(hex(randomblob(16))), * FROM first_notes""",
        "DROP TABLE first_notes",
        "CREATE INDEX notes_by_moment ON notes (moment)",
        f"""CREATE TABLE earlier_notes (
            note TEXT NOT NULL REFERENCES notes ON DELETE CASCADE,
            replaced REAL NOT NULL,
            person TEXT {_PERSON},
            moment REAL NOT NULL,
            care TEXT NOT NULL,
            text TEXT NOT NULL,
            bed TEXT)""",
        "CREATE INDEX earlier_notes_by_note ON earlier_notes (note)",
        f"""CREATE TABLE handovers (
            person TEXT {_PERSON},
            moment REAL NOT NULL,
            text TEXT NOT NULL,
            bed TEXT)""",
        f"""CREATE TABLE changes (
            person TEXT {_PERSON},
            day TEXT NOT NULL,
            text TEXT NOT NULL)""",
        "ALTER TABLE people ADD COLUMN alarm_rules TEXT",
        "ALTER TABLE cameras ADD COLUMN name TEXT",
        "ALTER TABLE events ADD COLUMN held_back INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE events ADD COLUMN sounded_s REAL",
        "ALTER TABLE recordings ADD COLUMN time_source TEXT",
        "ALTER TABLE recordings ADD COLUMN time_doubt TEXT",
        "ALTER TABLE recordings ADD COLUMN follows TEXT",
        "CREATE INDEX recordings_by_follows ON recordings (follows)",
        "ALTER TABLE queue ADD COLUMN fps REAL",
    ],
    [
        "ALTER TABLE marks ADD COLUMN asked INTEGER NOT NULL DEFAULT 0",
        f"""CREATE TABLE looks (
            {_RECORDING},
            start_s REAL NOT NULL,
            end_s REAL NOT NULL,
            rows BLOB NOT NULL,
            PRIMARY KEY (recording, start_s))""",
        f"""CREATE TABLE moments (
            id TEXT PRIMARY KEY,
            {_RECORDING},
            from_s REAL NOT NULL,
            to_s REAL NOT NULL,
            start_s REAL NOT NULL,
            end_s REAL NOT NULL,
            night TEXT,
            source TEXT,
            look BLOB,
            unusual REAL,
            score REAL,
            samples BLOB NOT NULL)""",
        "CREATE INDEX moments_by_recording ON moments (recording)",
        "CREATE INDEX moments_by_night ON moments (night)",
    ],
    [
        # No query needs it. Without this second copy, a damaged page of recordings would take
        # with it all their events, which hold neither a person nor a moment.
        """CREATE INDEX recordings_copy ON recordings (
            id, name, person, started, live, path, model, settings, covered_s, length_s, owner,
            problem, updated, time_source, time_doubt, follows)""",
    ],
    [
        # In this order, salvage cannot take its rows for those of `cameras`.
        "CREATE TABLE receipts (serial INTEGER NOT NULL, run TEXT PRIMARY KEY)",
        "ALTER TABLE alarms ADD COLUMN from_s REAL NOT NULL DEFAULT 0",
    ],
    [
        "ALTER TABLE notes ADD COLUMN dose TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE notes ADD COLUMN on_duty TEXT",
        "ALTER TABLE earlier_notes ADD COLUMN dose TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE events ADD COLUMN on_duty TEXT",
        "ALTER TABLE changes ADD COLUMN at TEXT",
        "CREATE TABLE duties (started REAL PRIMARY KEY, ended REAL NOT NULL, name TEXT NOT NULL)",
        "ALTER TABLE events ADD COLUMN sign TEXT",
        "ALTER TABLE events ADD COLUMN sign_taught TEXT",
        "ALTER TABLE lessons ADD COLUMN unasked INTEGER NOT NULL DEFAULT 1",
        # Files of one name get their folder before it, and where that is not enough, their path.
        f"""UPDATE recordings SET name = replace(substr(path, 1 + length(rtrim(
            substr(path, 1, length(path) - length(name) - 1),
            replace(replace(path, '/', ''), '\\', '')))), '\\', '/') WHERE {_NAMESAKE}""",
        f"UPDATE recordings SET name = path WHERE {_NAMESAKE}",
    ],
]


@cache
def tables(version: int) -> dict[str, list[Any]]:
    """Return each table of a journal of this version, with the rows of its `PRAGMA table_info`."""
    with closing(sqlite3.connect(":memory:")) as model:
        for migration in MIGRATIONS[:version]:
            model.executescript(";".join(migration))
        own = model.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        names = ["sqlite_master", *(name for (name,) in own)]
        return {name: model.execute(f"PRAGMA table_info({name})").fetchall() for name in names}
