"""Teaching and sensitivity for one person: what a change would do, and applying it."""

from dataclasses import replace

from eyesign.core.config import GateKind, PipelineConfig
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.review import examples
from eyesign.models import loading
from eyesign.models.detectors import teaching
from eyesign.models.detectors.teaching import Effect, Example, Lesson, Proposal, Refusal


class TeachingService:
    """Making one may take seconds, if episodes that were added by hand have to be read."""

    def __init__(self, config: PipelineConfig, name: str) -> None:
        self._pipeline = pipeline = loading.load_pipeline(replace(config, gate=GateKind.OFF), name)
        self.person = pipeline.person
        with Journal() as journal:
            judged = examples.judged(journal, pipeline)
            self.examples = [Example(rows[:, 1:], rows[:, 0], real) for rows, real in judged]
            self._calm = examples.calm(journal, pipeline)
        self._lesson = Lesson.from_json(pipeline.lesson) if pipeline.lesson else None
        self._usual_threshold = pipeline.threshold / self.person.threshold(1)

    @property
    def is_taught(self) -> bool:
        return self._lesson is not None

    def propose(self) -> Proposal:
        threshold, model = self._pipeline.threshold, self._pipeline.model
        return teaching.teach(self.examples, self._calm, threshold, self._lesson, model)

    def try_sensitivity(self, sensitivity: int) -> tuple[Effect, Refusal | None]:
        """Going back to the usual sensitivity is never refused."""
        threshold = replace(self.person, sensitivity=sensitivity).threshold(self._usual_threshold)
        after = teaching.effect(self.examples, self._lesson, threshold)
        before = teaching.effect(self.examples, self._lesson, self._pipeline.threshold)
        keener = sensitivity > self.person.sensitivity
        if sensitivity and keener and teaching.alerts_in_sleep(self._calm, self._lesson, threshold):
            return after, Refusal.SLEEP
        return after, Refusal.WORSE if sensitivity and after.errors > before.errors else None

    def apply(self, journal: Journal, proposal: Proposal) -> None:
        assert self.person.name and proposal.lesson and not proposal.refusal
        people.add_lesson(
            journal, self.person.name, self._pipeline.model, proposal.lesson.to_json()
        )

    def go_back(self, journal: Journal) -> None:
        assert self.person.name
        people.drop_lesson(journal, self.person.name, self._pipeline.model)
