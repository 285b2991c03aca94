"""Which phones could ring now, and whether the last one has dropped out. It is handed the time."""

import threading
from collections.abc import Collection

# The page gives up after 10 s. This leaves time to reload it and tap.
SILENT_S = 15.0


class Listeners:
    """Phones are named by their ids. Any thread may call it."""

    def __init__(self) -> None:
        self.listening: list[str] = []
        self.dropped: str | None = None
        """The last one to listen, if it fell silent without saying so."""
        self._heard: dict[str, float] = {}
        self._lock = threading.Lock()

    def hear(self, phone: str, now: float) -> None:
        with self._lock:
            self._heard[phone] = now

    def sign_off(self, phone: str) -> None:
        with self._lock:
            self._heard.pop(phone, None)
            self.dropped = None if self.dropped == phone else self.dropped

    def acknowledge(self) -> None:
        self.dropped = None

    def update(self, paired: Collection[str], watching: bool, now: float) -> None:
        """Nobody relies on a phone that was removed, or while nothing is watched."""
        with self._lock:
            heard = {phone: then for phone, then in self._heard.items() if phone in paired}
            self._heard = {phone: then for phone, then in heard.items() if now - then < SILENT_S}
            self.listening = list(self._heard)
            last = max(heard, key=heard.__getitem__, default=self.dropped)
            self.dropped = last if watching and not self.listening and last in paired else None
