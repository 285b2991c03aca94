"""What caregivers did: care notes and sound pauses."""

import uuid
from dataclasses import astuple, dataclass, field, replace
from enum import StrEnum

from eyesign.core.journal import people
from eyesign.core.journal.database import Journal

_COLUMNS = "person, moment, care, text, bed, id"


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
    care: str
    """A `Care`, or the words on a button of the user's own."""
    text: str = ""
    bed: str | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex, compare=False)


def add(journal: Journal, note: Note) -> None:
    named = replace(note, person=people.named(journal, note.person).name)
    journal.run(f"INSERT INTO notes ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", *astuple(named))


def between(journal: Journal, start: float, end: float) -> list[Note]:
    wanted = "moment >= ? AND moment < ? AND NOT deleted ORDER BY moment"
    rows = journal.run(f"SELECT {_COLUMNS} FROM notes WHERE {wanted}", start, end)
    return [Note(*row) for row in rows]


def save_pause(journal: Journal, started: float, ended: float) -> None:
    journal.run("INSERT OR REPLACE INTO sound_pauses VALUES (?, ?)", started, ended)


def pauses_between(journal: Journal, start: float, end: float) -> list[tuple[float, float]]:
    rows = journal.run(
        "SELECT * FROM sound_pauses WHERE ended > ? AND started < ? ORDER BY started", start, end
    )
    return [(started, ended) for started, ended in rows]
