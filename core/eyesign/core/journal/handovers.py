"""What one shift tells the next. A note is kept by a moment, so it outlives a change of hours."""

from dataclasses import dataclass

from eyesign.core.errors import EyesignError
from eyesign.core.journal.database import Journal

MAX_LENGTH = 10_000


@dataclass(frozen=True)
class Handover:
    person: str | None
    bed: str | None
    """Only where there is no person."""
    moment: float
    text: str


def between(journal: Journal, start: float, end: float) -> list[Handover]:
    wanted = "moment >= ? AND moment < ? ORDER BY moment"
    rows = journal.run(
        f"SELECT person, bed, moment, text FROM handovers WHERE {wanted}", start, end
    )
    return [Handover(*row) for row in rows]


def save(journal: Journal, note: Handover) -> None:
    """In place of the one at its moment. An empty one is not kept."""
    if len(note.text) > MAX_LENGTH:
        raise EyesignError(f"A handover note has at most {MAX_LENGTH:,} characters.")
    key = (note.person, note.bed, note.moment)
    with journal.transaction():
        journal.run("DELETE FROM handovers WHERE person IS ? AND bed IS ? AND moment = ?", *key)
        if note.text.strip():
            query = "INSERT INTO handovers (person, bed, moment, text) VALUES (?, ?, ?, ?)"
            journal.run(query, *key, note.text)
