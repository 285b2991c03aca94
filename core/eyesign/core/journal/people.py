"""Profiles of the people who are watched, and what eyesign has been taught about each."""

import json
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from typing import Any

from eyesign.core.detection.alarm_rules import COUNTS, MINUTES, SECONDS
from eyesign.core.errors import EyesignError
from eyesign.core.journal.database import Journal
from eyesign.core.person import AlarmRules, Eyes, Person, Rule, RuleKind, same_person
from eyesign.core.records import MAX_NAME

_RULES_VERSION = 1
# Lessons before format 3 do not say which eyes they were taught on: those that were judged so far.
_OTHER_EYES = """
    UPDATE lessons SET unasked = 1, lesson = json_insert(lesson, '$.eyes', ?2)
    WHERE person = ?1 AND json_valid(lesson)
"""


def everyone(journal: Journal) -> list[Person]:
    rows = journal.run("SELECT * FROM people ORDER BY name COLLATE NOCASE")
    # A journal that is only being read may be of a version that had no rules.
    return [
        Person(row["name"], Eyes(row["eyes"]), row["sensitivity"], _rules(row.get("alarm_rules")))
        for row in map(dict, rows)
    ]


def find(journal: Journal, name: str) -> Person | None:
    return next((person for person in everyone(journal) if same_person(person.name, name)), None)


def named(journal: Journal, name: str | None) -> Person:
    """Return the person of this name, who is added if new."""
    if name is None or not name.strip():
        return Person()
    with journal.transaction():
        if known := find(journal, name):
            return known
        journal.run("INSERT INTO people (name) VALUES (?)", _checked(name))
    return unknown(name)


def unknown(name: str | None) -> Person:
    """Return somebody of this name with the usual settings, without storing them."""
    return Person(_checked(name)) if name and name.strip() else Person()


def save(journal: Journal, person: Person) -> None:
    if (before := find(journal, person.name or "")) and before.eyes != person.eyes:
        journal.run(_OTHER_EYES, person.name, before.eyes)
    query = "UPDATE people SET eyes = ?, sensitivity = ? WHERE name = ?"
    journal.run(query, person.eyes, person.sensitivity, person.name)


def save_alarm_rules(journal: Journal, name: str, rules: AlarmRules) -> None:
    """Store a person's rules. `save` leaves them alone, since its profile may be older."""
    stored = {
        "version": _RULES_VERSION,
        "by_day": asdict(rules.by_day),
        "by_night": asdict(rules.by_night),
        "night": [f"{rules.night_start:%H:%M}", f"{rules.night_end:%H:%M}"],
    }
    journal.run("UPDATE people SET alarm_rules = ? WHERE name = ?", json.dumps(stored), name)


def rename(journal: Journal, name: str, new_name: str) -> None:
    if (other := find(journal, new_name)) and other.name != name:
        raise EyesignError(f"There is already somebody called {other.name}.")
    journal.run("UPDATE people SET name = ? WHERE name = ?", _checked(new_name), name)


def lessons_of(journal: Journal, name: str | None) -> dict[str, str]:
    """Return a person's latest lesson for each model. It may be empty."""
    rows = journal.run("SELECT model, lesson FROM lessons WHERE person = ? ORDER BY id", name)
    return dict(map(tuple, rows))


def add_lesson(journal: Journal, name: str, model: str, lesson: str) -> None:
    journal.run("INSERT INTO lessons (person, model, lesson) VALUES (?, ?, ?)", name, model, lesson)


def drop_lesson(journal: Journal, name: str, model: str) -> None:
    """Go back to the lesson before the latest."""
    latest = "SELECT max(id) FROM lessons WHERE person = ? AND model = ?"
    journal.run(f"DELETE FROM lessons WHERE id = ({latest})", name, model)
    leave_lessons(journal, name)


def taught(journal: Journal) -> dict[str, bool]:
    """Return everybody with a lesson, and whether it may be learned again without their asking."""
    latest = "SELECT person, unasked, max(id) FROM lessons GROUP BY person"
    return {name: bool(unasked) for name, unasked, _ in journal.run(latest)}


def leave_lessons(journal: Journal, name: str) -> None:
    """Have a person's lessons learned again only when somebody asks."""
    journal.run("UPDATE lessons SET unasked = 0 WHERE person = ?", name)


def _rules(text: str | None) -> AlarmRules:
    """Read stored rules. Any that are in doubt give way to those that sound every squeeze."""
    if text is None:
        return AlarmRules()
    with suppress(ValueError, TypeError, LookupError):
        stored = json.loads(text)
        if stored["version"] == _RULES_VERSION:
            start, end = (datetime.strptime(each, "%H:%M").time() for each in stored["night"])
            return AlarmRules(_rule(stored["by_day"]), _rule(stored["by_night"]), start, end)
    return AlarmRules(unreadable=True)


def _rule(stored: Any) -> Rule:
    numbers = {"count": COUNTS, "minutes": MINUTES, "seconds": SECONDS}
    if any(stored[name] not in allowed for name, allowed in numbers.items()):
        raise ValueError("A rule's number is out of range")
    return Rule(RuleKind(stored["kind"]), *(int(stored[name]) for name in numbers))


def _checked(typed: str) -> str:
    if not 0 < len(name := " ".join(typed.split())) <= MAX_NAME:
        raise EyesignError(f"A name has between 1 and {MAX_NAME} characters.")
    return name
