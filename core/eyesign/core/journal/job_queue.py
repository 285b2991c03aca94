"""Files that wait to be analysed. The list is in the journal so that it outlasts a restart."""

import json
from dataclasses import dataclass
from pathlib import Path

from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.types import Target


@dataclass(frozen=True)
class Job:
    path: Path
    person: str | None = None
    """With `target`, None keeps whatever an earlier analysis of this file had."""
    target: Target | None = None
    problem: str | None = None
    """Why it failed. A failed job stays listed until it is dismissed."""


def add(journal: Journal, job: Job) -> None:
    journal.run(
        "INSERT OR REPLACE INTO queue VALUES (?, ?, ?, ?)",
        str(job.path.absolute()),
        people.named(journal, job.person).name,
        job.target and job.target.to_json(),
        job.problem,
    )


def jobs(journal: Journal) -> list[Job]:
    return [
        Job(Path(path), person, target and Target.from_stored(json.loads(target)), problem)
        for path, person, target, problem in journal.run("SELECT * FROM queue ORDER BY rowid")
    ]


def remove(journal: Journal, job: Job) -> None:
    journal.run("DELETE FROM queue WHERE path = ?", str(job.path))
