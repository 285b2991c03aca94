"""Gives each person their own pipeline, with the profile and lesson that the journal has."""

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import LessonError, Pipeline, ProfileError
from eyesign.core.errors import EyesignError, JournalError
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.models import loading


def pipeline_for(config: PipelineConfig, name: str | None) -> Pipeline:
    """Load a person's pipeline. It only reads the journal, so it waits for no writer."""
    person, lessons = people.unknown(name), {}
    try:
        if person.name:
            with Journal(wait_s=1, reading=True) as journal:
                if journal.version and (known := people.find(journal, person.name)):
                    person, lessons = known, people.lessons_of(journal, known.name)
    except (JournalError, ValueError) as error:
        raise ProfileError(str(error), loading.load_pipeline(config, person, {})) from error
    return loading.load_pipeline(config, person, lessons)


def for_watching(config: PipelineConfig, name: str | None) -> Pipeline:
    """Load a person's pipeline, and raise `LessonError` unless it can use what they taught."""
    pipeline = pipeline_for(config, name)
    try:
        if pipeline.lesson:
            pipeline.make_detector()
    except (EyesignError, ValueError) as error:
        raise LessonError(str(error), loading.load_pipeline(config, pipeline.person)) from error
    return pipeline
