"""Teaching and sensitivity for one person: what a change would do, and applying it."""

from dataclasses import replace

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.config import GateKind, PipelineConfig
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.review import examples
from eyesign.models.detectors import teaching
from eyesign.models.detectors.teaching import Effect, Lesson, Refusal


class TeachingService:
    """Making one may take seconds, if episodes that were added by hand have to be read."""

    def __init__(self, config: PipelineConfig, name: str) -> None:
        self._pipeline = pipeline = pipeline_for(replace(config, gate=GateKind.OFF), name)
        self.name, self.person = name, pipeline.person
        self.on_previous_model = pipeline.on_previous_model
        with Journal() as journal:
            self.examples = [each for each in examples.with_verdicts(journal, pipeline) if each]
            self._calm = examples.calm(journal, pipeline)
            self.can_go_back = pipeline.model in people.lessons_of(journal, name)
        self.lesson = Lesson.from_json(pipeline.lesson) if pipeline.lesson else None
        self.proposal = teaching.teach(self.examples, self._calm, self.lesson, pipeline)

    def try_sensitivity(self, sensitivity: int) -> tuple[Effect, Refusal | None]:
        """Going back to the usual sensitivity is never refused."""
        changed = replace(self._pipeline, person=replace(self.person, sensitivity=sensitivity))
        after = teaching.effect(self.examples, self.lesson, changed)
        before = teaching.effect(self.examples, self.lesson, self._pipeline)
        keener = sensitivity > self.person.sensitivity
        if sensitivity and keener and teaching.alerts_in_sleep(self._calm, self.lesson, changed):
            return after, Refusal.SLEEP
        return after, Refusal.WORSE if sensitivity and after.errors > before.errors else None

    def set_sensitivity(self, journal: Journal, sensitivity: int) -> None:
        people.save(journal, replace(self.person, sensitivity=sensitivity))

    def teach(self, journal: Journal) -> None:
        assert self.proposal.lesson and not self.proposal.refusal
        people.add_lesson(journal, self.name, self._pipeline.model, self.proposal.lesson.to_json())

    def go_back(self, journal: Journal) -> None:
        people.drop_lesson(journal, self.name, self._pipeline.model)
