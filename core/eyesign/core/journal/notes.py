"""What caregivers did: care notes and sound pauses."""

from dataclasses import dataclass
from enum import StrEnum

from eyesign.core.journal import people
from eyesign.core.journal.database import Journal


class Care(StrEnum):
    FEEDING = "feeding"
    SUCTION = "suction"
    TURNING = "turning"
    MEDICINE = "medicine"
    OTHER = "other"


@dataclass(frozen=True)
class Note:
    person: str | None
    moment: float
    care: Care
    text: str = ""


def add(journal: Journal, note: Note) -> None:
    name = people.named(journal, note.person).name
    journal.run("INSERT INTO notes VALUES (?, ?, ?, ?)", name, note.moment, note.care, note.text)


def between(journal: Journal, start: float, end: float) -> list[Note]:
    rows = journal.run(
        "SELECT * FROM notes WHERE moment >= ? AND moment < ? ORDER BY moment", start, end
    )
    return [Note(person, moment, Care(care), text) for person, moment, care, text in rows]


def save_pause(journal: Journal, started: float, ended: float) -> None:
    journal.run("INSERT OR REPLACE INTO sound_pauses VALUES (?, ?)", started, ended)


def pauses_between(journal: Journal, start: float, end: float) -> list[tuple[float, float]]:
    rows = journal.run(
        "SELECT * FROM sound_pauses WHERE ended > ? AND started < ? ORDER BY started", start, end
    )
    return [(started, ended) for started, ended in rows]
