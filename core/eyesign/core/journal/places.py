"""What is kept about a camera between nights: its number, name, beds and unanswered alarm.

A place stands for a camera's address, which may hold a password and so is never stored here.
"""

import json

from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.types import Target

VIDEOS = "videos"
"""The one place of all video files, as far as beds go."""


def numbers(journal: Journal) -> dict[str, int]:
    return dict(map(tuple, journal.run("SELECT place, number FROM cameras")))


def save_number(journal: Journal, place: str, number: int) -> None:
    journal.run("INSERT OR IGNORE INTO cameras (place, number) VALUES (?, ?)", place, number)


def names(journal: Journal) -> dict[str, str]:
    """By place: the name that the user chose or, until then, a stream's `scheme://host`."""
    return dict(map(tuple, journal.run("SELECT place, name FROM cameras WHERE name IS NOT NULL")))


def chosen_names(journal: Journal) -> dict[str, str]:
    return {place: name for place, name in names(journal).items() if is_chosen(name)}


def is_chosen(name: str) -> bool:
    return "://" not in name


def save_name(journal: Journal, place: str, name: str | None) -> None:
    journal.run("UPDATE cameras SET name = ? WHERE place = ?", name, place)


def target_of(journal: Journal, name: str | None, place: str) -> Target | None:
    """Where this person was last said to be in the pictures of this place."""
    person = people.find(journal, name or "")
    query = "SELECT aim FROM beds WHERE person = ? AND place = ?"
    rows = journal.run(query, person and person.name, place)
    return Target.from_stored(json.loads(rows[0]["aim"])) if rows else None


def save_target(journal: Journal, name: str | None, place: str, target: Target) -> None:
    if person := people.find(journal, name or ""):
        row = (person.name, place, target.to_json())
        journal.run("INSERT OR REPLACE INTO beds VALUES (?, ?, ?)", *row)


def raise_alarm(journal: Journal, recording_id: str, place: str) -> None:
    query = "INSERT OR IGNORE INTO alarms SELECT id, ? FROM recordings WHERE id = ?"
    journal.run(query, place, recording_id)


def end_alarm(journal: Journal, place: str) -> None:
    journal.run("DELETE FROM alarms WHERE place = ?", place)


def unanswered(journal: Journal, place: str) -> list[tuple[str, float]]:
    """The recording and the moment of each squeeze that waits for an answer, in order."""
    rows = journal.run(
        "SELECT id, started + start_s FROM alarms JOIN recordings ON id = alarms.recording "
        "JOIN events ON events.recording = id "
        "WHERE place = ? AND kind = 'closure' AND acknowledged IS NULL AND NOT held_back "
        "ORDER BY 2",
        place,
    )
    return [(recording_id, moment) for recording_id, moment in rows]
