"""Gives each person their own pipeline, with the profile and lesson that the journal has."""

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal, JournalError
from eyesign.core.types import Person
from eyesign.models import loading


def pipeline_for(config: PipelineConfig, name: str | None) -> Pipeline:
    try:
        with Journal(wait_s=2) as journal:
            person = people.named(journal, name)
            lessons = people.lessons_of(journal, person.name)
    except JournalError:
        # Watching with the usual settings is better than not watching.
        person, lessons = Person(name), {}
    return loading.load_pipeline(config, person, lessons)


def on_previous_model(config: PipelineConfig) -> list[str | None]:
    """The names of those whose lesson keeps them there."""
    with Journal() as journal:
        taught = [p.name for p in people.everyone(journal) if people.lessons_of(journal, p.name)]
    return [name for name in taught if pipeline_for(config, name).on_previous_model]
