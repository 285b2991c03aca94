"""The rules for annotating one recording's episodes, with undo."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from eyesign.core.errors import EyesignError
from eyesign.core.journal import events
from eyesign.core.journal.database import Journal
from eyesign.core.journal.events import Annotation, ReviewedEvent, Verdict
from eyesign.core.journal.recordings import Recording

_ADDED_S = 1.0
_SHORTEST_S = 0.05


class EditError(EyesignError):
    pass


class Editor:
    """Each edit is saved at once, and returns where the edited episode now starts."""

    def __init__(self, open_journal: Callable[[], Journal]) -> None:
        self.history: list[tuple[Annotation | None, Annotation]] = []
        self._open_journal = open_journal

    def annotate(self, event: ReviewedEvent, **changes: Any) -> float:
        with self._open_journal() as journal:
            before = events.annotation_now(journal, event)
        return self._save(before, replace(before or event.as_annotation(), **changes))

    def add(self, recording: Recording, time_s: float) -> float:
        """An episode that the detector missed."""
        start_s = max(0.0, min(time_s, recording.duration_s - _ADDED_S))
        end_s = min(start_s + _ADDED_S, recording.duration_s)
        new = events.new_annotation(recording.id, start_s, end_s)
        return self._save(None, replace(new, verdict=Verdict.REAL, added=True))

    def move(self, event: ReviewedEvent, start_s: float | None, end_s: float | None) -> float:
        """None keeps that edge. The anchor stays on the detector's episode, if there is one."""
        start_s = event.start_s if start_s is None else start_s
        end_s = event.end_s if end_s is None else end_s
        anchor = {"anchor_start_s": start_s, "anchor_end_s": end_s}
        anchor = anchor if event.detected_s is None else {}
        return self.annotate(event, start_s=start_s, end_s=end_s, **anchor)

    def undo(self) -> float:
        before, after = self.history[-1]
        with self._open_journal() as journal:
            restore = events.save_annotation if before else events.delete_annotation
            restore(journal, before or after)
        self.history.pop()
        return before.start_s if before else after.anchor_start_s

    def _save(self, before: Annotation | None, after: Annotation) -> float:
        if after.end_s - after.start_s < _SHORTEST_S:
            raise EditError("An episode must end after it starts.")
        with self._open_journal() as journal:
            events.save_annotation(journal, after)
        self.history.append((before, after))
        return after.start_s
