"""Moving a taught person from the previous detector to the shipped one."""

from dataclasses import replace

from eyesign.core.config import GateKind, PipelineConfig
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.review import examples
from eyesign.models import loading
from eyesign.models.detectors import teaching


class Upgrade:
    """A preview, which stores nothing. Making one reads video, and takes seconds for each verdict.

    Stored features are the previous model's, and mean nothing to the shipped one.
    """

    def __init__(self, config: PipelineConfig, name: str) -> None:
        with Journal() as journal:
            person = people.named(journal, name)
            pipeline = loading.load_pipeline(replace(config, gate=GateKind.OFF), person)
            read = list(examples.with_verdicts(journal, pipeline, keep=False))
            found = [example for example in read if example]
            calm = examples.calm_from_video(journal, pipeline)
        self.name, self._model = name, pipeline.model
        self.tried, self.verdicts = len(found), len(read)
        self.proposal = teaching.teach(found, calm, None, pipeline)

    def accept(self, journal: Journal) -> None:
        """Where no lesson can be used, an empty one records the choice."""
        lesson = None if self.proposal.refusal else self.proposal.lesson
        people.add_lesson(journal, self.name, self._model, lesson.to_json() if lesson else "")
