"""The code that lets one new phone in. It is handed the time, and any thread may call it."""

import secrets
import threading
from collections import deque
from dataclasses import dataclass

LIFE_S = 600.0
MAX_WRONG, WRONG_WITHIN_S = 10, 60.0
_WRONG_KEPT = 1000


@dataclass
class Offer:
    code: str
    ends: float
    phone: str | None = None
    """The id of the phone that used it."""

    def is_open(self, now: float) -> bool:
        return self.phone is None and now < self.ends


class Pairing:
    """The code is never stored, so a restart ends it."""

    def __init__(self) -> None:
        self._offer: Offer | None = None
        self._wrong: deque[tuple[float, str]] = deque(maxlen=_WRONG_KEPT)
        self._lock = threading.Lock()

    def offer(self, now: float) -> Offer:
        """The one that is open, or else a new one."""
        with self._lock:
            if not (self._offer and self._offer.is_open(now)):
                self._offer = Offer(secrets.token_urlsafe(16), now + LIFE_S)
            return self._offer

    def is_barred(self, peer: str, now: float) -> bool:
        with self._lock:
            recent = (who for then, who in self._wrong if now - then < WRONG_WITHIN_S)
            return sum(who == peer for who in recent) >= MAX_WRONG

    def match(self, code: str, peer: str, now: float) -> Offer | None:
        """The open offer, if this is its code. Giving it a `phone` uses it up."""
        with self._lock:
            offer, given = self._offer, code.encode(errors="replace")
            if offer and offer.is_open(now) and secrets.compare_digest(given, offer.code.encode()):
                return offer
            self._wrong.append((now, peer))
            return None
