"""Profiles of the people who are watched, and what eyesign has been taught about each."""

import unicodedata

from eyesign.core.errors import EyesignError
from eyesign.core.journal.database import Journal
from eyesign.core.types import Eyes, Person

SENSITIVITIES = range(-2, 3)
MAX_NAME = 200


def everyone(journal: Journal) -> list[Person]:
    rows = journal.run("SELECT * FROM people ORDER BY name COLLATE NOCASE")
    return [Person(row["name"], Eyes(row["eyes"]), row["sensitivity"]) for row in rows]


def find(journal: Journal, name: str) -> Person | None:
    """Letter case and spacing do not make another person."""
    wanted = _key(name)
    return next((person for person in everyone(journal) if _key(person.name or "") == wanted), None)


def named(journal: Journal, name: str | None) -> Person:
    """The person of this name, who is added if new."""
    if name is None or not name.strip():
        return Person()
    with journal.transaction():
        if known := find(journal, name):
            return known
        journal.run("INSERT INTO people (name) VALUES (?)", _checked(name))
    return unknown(name)


def unknown(name: str | None) -> Person:
    """Somebody of this name with the usual settings."""
    return Person(_checked(name)) if name and name.strip() else Person()


def save(journal: Journal, person: Person) -> None:
    query = "UPDATE people SET eyes = ?, sensitivity = ? WHERE name = ?"
    journal.run(query, person.eyes, person.sensitivity, person.name)


def rename(journal: Journal, name: str, new_name: str) -> None:
    if (other := find(journal, new_name)) and other.name != name:
        raise EyesignError(f"There is already somebody called {other.name}.")
    journal.run("UPDATE people SET name = ? WHERE name = ?", _checked(new_name), name)


def lessons_of(journal: Journal, name: str | None) -> dict[str, str]:
    """The latest lesson for each model that this person has taught. It may be empty."""
    rows = journal.run("SELECT model, lesson FROM lessons WHERE person = ? ORDER BY id", name)
    return dict(map(tuple, rows))


def add_lesson(journal: Journal, name: str, model: str, lesson: str) -> None:
    journal.run("INSERT INTO lessons (person, model, lesson) VALUES (?, ?, ?)", name, model, lesson)


def drop_lesson(journal: Journal, name: str, model: str) -> None:
    """Go back to the lesson before the latest."""
    latest = "SELECT max(id) FROM lessons WHERE person = ? AND model = ?"
    journal.run(f"DELETE FROM lessons WHERE id = ({latest})", name, model)


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME:
        raise EyesignError(f"A name has between 1 and {MAX_NAME} characters.")
    return name.strip()
