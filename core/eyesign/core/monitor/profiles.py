"""Notices when another program, such as `eyesign teach`, changes how a watched person is judged."""

from eyesign.core.journal import people
from eyesign.core.journal.database import Journal, JournalError


class Profiles:
    """Only the monitor's chores thread calls its methods."""

    def __init__(self) -> None:
        self._loaded: dict[int, object] = {}

    def loading(self, id: int, name: str | None) -> None:
        """Call it before the camera's pipeline is loaded, so that no change falls in between."""
        self._loaded[id] = _state(name)

    def has_changed(self, id: int, name: str | None) -> bool:
        return (now := _state(name)) is not None and now != self._loaded.get(id)


def _state(name: str | None) -> object:
    """None for nobody, or if the journal cannot be read just now."""
    try:
        if not name:
            return None
        with Journal(wait_s=0.1, reading=True) as journal:
            person = people.find(journal, name) if journal.version else None
            lessons = people.lessons_of(journal, person.name) if person else {}
    except (JournalError, ValueError):
        return None
    # Somebody who has yet to be stored is watched with the usual settings.
    person = person or people.unknown(name)
    return person.eyes, person.sensitivity, hash(tuple(lessons.items()))
