"""What is kept about a camera between nights: its number, name, beds and unanswered alarm.

A place stands for a camera's address, which may hold a password and so is never stored here.
"""

import json

from eyesign.core.journal import events, notes, people
from eyesign.core.journal.database import Journal
from eyesign.core.person import caseless
from eyesign.core.types import EventKind, Target, TaughtSign

VIDEOS = "videos"
"""The one place of all video files, as far as beds go."""

EpisodeKey = tuple[str, float]
"""An episode's recording, and the moment at which it began."""

_EVENT = (
    "kind = ?1 AND recording = ?2 "
    "AND abs(start_s + (SELECT started FROM recordings WHERE id = ?2) - ?3) < 0.001"
)


def numbers(journal: Journal) -> dict[str, int]:
    return dict(map(tuple, journal.run("SELECT place, number FROM cameras")))


def names(journal: Journal) -> dict[str, str]:
    """Return each place's name: the user's choice or, until then, a stream's `scheme://host`."""
    return dict(map(tuple, journal.run("SELECT place, name FROM cameras WHERE name IS NOT NULL")))


def chosen_names(journal: Journal) -> dict[str, str]:
    return {place: name for place, name in names(journal).items() if is_chosen(name)}


def is_chosen(name: str) -> bool:
    """Return whether a bed's name is the user's choice, and not a stream's address."""
    return "://" not in name


def name_key(name: str) -> str:
    """Fold a bed's name, so that case, spacing and full-width digits make no other."""
    return "".join(caseless(name).split())


def save_camera(journal: Journal, place: str, number: int, name: str | None, rename: bool) -> None:
    """Store a camera's first number, and its name if it has none or is to be renamed.

    The name is taken from any other camera that has it, as when one replaces another.
    """
    journal.run("INSERT OR IGNORE INTO cameras (place, number) VALUES (?, ?)", place, number)
    known = names(journal)
    if rename or place not in known:
        for other in known:
            if name and name_key(known[other]) == name_key(name):
                journal.run("UPDATE cameras SET name = NULL WHERE place = ?", other)
        journal.run("UPDATE cameras SET name = ? WHERE place = ?", name, place)


def move(journal: Journal, former: str, place: str) -> None:
    """Give a place all that is kept under another, except what it has already."""
    for table in ("cameras", "beds", "alarms"):
        journal.run(f"UPDATE OR IGNORE {table} SET place = ? WHERE place = ?", place, former)
        journal.run(f"DELETE FROM {table} WHERE place = ?", former)


def target_of(journal: Journal, name: str | None, place: str) -> Target | None:
    """Return where this person was last said to be in the pictures of this place."""
    person = people.find(journal, name or "")
    query = "SELECT aim FROM beds WHERE person = ? AND place = ?"
    rows = journal.run(query, person and person.name, place)
    return Target.from_stored(json.loads(rows[0]["aim"]), remembered=True) if rows else None


def save_target(journal: Journal, name: str | None, place: str, target: Target) -> None:
    if name := people.named(journal, name).name:
        row = (name, place, target.to_json())
        journal.run("INSERT OR REPLACE INTO beds VALUES (?, ?, ?)", *row)


def raise_alarm(journal: Journal, place: str, recording_id: str, start_s: float) -> None:
    """Note that a recording's episodes wait for an answer, from the first that is given here."""
    query = "INSERT OR IGNORE INTO alarms SELECT id, ?, ? FROM recordings WHERE id = ?"
    journal.run(query, place, start_s, recording_id)


def end_alarm(journal: Journal, place: str) -> None:
    journal.run("DELETE FROM alarms WHERE place = ?", place)


def answer_alarm(
    journal: Journal, place: str, episodes: list[EpisodeKey], moment: float, by: str
) -> None:
    """End the alarm, and log the answer on its own episodes. Earlier ones stay unanswered."""
    end_alarm(journal, place)
    for episode in episodes:
        _answer(journal, EventKind.CLOSURE, episode, moment, by)


def raise_fault(journal: Journal, gap: EpisodeKey, sounded_s: float) -> None:
    """Log that a gap has raised an alarm."""
    query = f"UPDATE events SET sounded_s = ?4 WHERE {_EVENT} AND sounded_s IS NULL"
    journal.run(query, EventKind.UNOBSERVED, *gap, sounded_s)


def answer_fault(journal: Journal, gap: EpisodeKey, moment: float, by: str) -> None:
    _answer(journal, EventKind.UNOBSERVED, gap, moment, by)


def _answer(journal: Journal, kind: EventKind, key: EpisodeKey, moment: float, by: str) -> None:
    answer = "acknowledged = ?4, acknowledged_by = ?5, on_duty = ?6"
    query = f"UPDATE events SET {answer} WHERE {_EVENT} AND acknowledged IS NULL"
    journal.run(query, kind, *key, moment, by, next(iter(notes.on_duty(journal, moment)), None))


def unanswered(journal: Journal, place: str) -> dict[EpisodeKey, TaughtSign | None]:
    """Return the episodes that wait for an answer, in order, each with its taught sign."""
    rows = journal.run(
        "SELECT id, started + start_s, sign, sign_taught FROM alarms "
        "JOIN recordings ON id = alarms.recording JOIN events ON events.recording = id "
        "WHERE place = ? AND kind = 'closure' AND acknowledged IS NULL AND NOT held_back "
        "AND start_s >= from_s ORDER BY 2",
        place,
    )
    return {(id, moment): events.sign_of(name, day) for id, moment, name, day in rows}
