"""What the preview of a lesson or a sensitivity shows, as plain values."""

from dataclasses import dataclass

from eyesign.core.lessons import Refusal
from eyesign.core.teaching.examples import Case
from eyesign.core.teaching.excerpts import Excerpt
from eyesign.core.teaching.outcome import Unmarked
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.teaching import Effect


@dataclass(frozen=True)
class Preview:
    """What a lesson or a sensitivity would do. If it was refused unrun, it changes no case."""

    ran_on: list[Excerpt]
    cases: list[Case]
    refusal: Refusal | None = None
    unmarked: Unmarked | None = None
    beyond: Unmarked | None = None
    """The rest of the long videos, judged by their index and not by the pipeline."""
    lesson: Lesson | None = None
    held_out: Effect | None = None
    """Each example as judged by a lesson that was not taught it."""

    @property
    def trials(self) -> list[Case]:
        """The cases that could be tried."""
        return [each for each in self.cases if each.before is not None]

    @property
    def before(self) -> Effect:
        return Effect.of([(each.real, bool(each.before)) for each in self.trials])

    @property
    def after(self) -> Effect:
        return Effect.of([(each.real, bool(each.after)) for each in self.trials])

    @property
    def odd(self) -> list[Case]:
        return [each for each in self.cases if each.odd]

    @property
    def has_sign(self) -> bool:
        return bool(self.lesson and self.lesson.sign)
