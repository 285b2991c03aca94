"""Live watching's way into the journal. A journal that fails never stops the watching."""

from collections import deque
from collections.abc import Callable

from eyesign.core.journal.database import Journal, JournalError

Task = Callable[[Journal], object]
# An alert is written before it is shown, so a locked journal may hold it up by no more than this.
_WAIT_S = 0.5
_KEPT = 1000


class JournalWriter:
    """Belongs to one thread."""

    def __init__(self) -> None:
        self.problem: str | None = None
        """Why logging has stopped, if it has."""
        self._journal: Journal | None = None
        self._waiting: deque[Task] = deque(maxlen=_KEPT)

    def later(self, task: Task) -> None:
        """Do this at the next `write` that succeeds."""
        self._waiting.append(task)

    def write(self, tasks: list[Task]) -> None:
        """Try tasks that the caller will offer again if they fail, and then those that wait."""
        try:
            self._journal = self._journal or Journal(wait_s=_WAIT_S)
            for task in tasks:
                task(self._journal)
            while self._waiting:
                self._waiting[0](self._journal)
                self._waiting.popleft()
            self.problem = None
        except JournalError as error:
            self.problem = str(error)
            self.close()

    def close(self) -> None:
        if self._journal:
            self._journal.close()
            self._journal = None
