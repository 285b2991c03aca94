"""Files that wait to be analysed. The list is in the journal so that it outlasts a restart."""

import json
from dataclasses import replace
from pathlib import Path

from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.requests import Job
from eyesign.core.types import Target


def add(journal: Journal, job: Job) -> None:
    person, target = people.named(journal, job.person).name, job.target and job.target.to_json()
    row = (str(job.path.absolute()), person, target, job.problem, job.fps)
    journal.run("INSERT OR REPLACE INTO queue VALUES (?, ?, ?, ?, ?)", *row)


def jobs(journal: Journal, of: Path | None = None) -> list[Job]:
    """Return the queue in order, or only this file's job."""
    query = "SELECT * FROM queue WHERE ?1 IS NULL OR path = ?1 ORDER BY rowid"
    return [
        Job(Path(path), person, target and Target.from_stored(json.loads(target)), *rest)
        for path, person, target, *rest in journal.run(query, of and str(of))
    ]


def remove(journal: Journal, job: Job) -> None:
    journal.run("DELETE FROM queue WHERE path = ?", str(job.path))


def waiting(journal: Journal) -> list[Job]:
    return [job for job in jobs(journal) if not job.problem]


def fail_first(journal: Journal, problem: str) -> None:
    """Fail the file on which the worker crashed, which would otherwise stop it for ever."""
    for job in waiting(journal)[:1]:
        add(journal, replace(job, problem=problem))
