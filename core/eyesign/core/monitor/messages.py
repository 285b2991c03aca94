"""What other rooms are told, and when. People's names and pictures go only if the user asks."""

import math
from datetime import datetime

import numpy as np

from eyesign.core.journal.evidence import jpeg
from eyesign.core.monitor import beds
from eyesign.core.monitor.delivery import Message
from eyesign.core.settings import Settings, SourceConfig
from eyesign.core.types import GapReason

# Free services allow a few hundred messages a day, which a night of one a minute would use up.
_REPEAT_S, _QUICK_REPEATS, _SLOW_REPEAT_S = 60.0, 10, 300.0


class Reminder:
    """Says when to tell again of something that nobody has answered. It is handed the time."""

    def __init__(self) -> None:
        self._next, self._count = math.inf, 0

    def told(self, now: float) -> None:
        self._count += 1
        self._next = now + (_REPEAT_S if self._count <= _QUICK_REPEATS else _SLOW_REPEAT_S)

    def is_due(self, waiting: bool, now: float) -> bool:
        """What waits, and has not been told of, is due at once."""
        if not waiting:
            self._count = 0
        due = waiting and (not self._count or now >= self._next)
        if due:
            self.told(now)
        return due


def context(sources: list[SourceConfig], moment: float, settings: Settings) -> str:
    called = dict.fromkeys(_called(source, settings) for source in sources)
    # The time is in the text because a message may arrive long after it was sent.
    return f"at {datetime.fromtimestamp(moment):%H:%M:%S} ({', '.join(called)})"


def _called(source: SourceConfig, settings: Settings) -> str:
    if settings.notify_with_name and source.person:
        return " · ".join(filter(None, (source.person, source.chosen)))
    return beds.in_messages(source)


def alert(context: str, eyes: bytes | None, settings: Settings) -> Message:
    picture = eyes if settings.notify_with_picture else None
    return Message("eyesign alert", f"Strong eye closure {context}", picture)


def unanswered(context: str) -> Message:
    return Message("eyesign alert", f"The alert is repeated or unanswered {context}")


def fault(context: str, reason: GapReason | None) -> Message:
    """Without a reason, the fault is over."""
    if reason is None:
        return Message("eyesign is watching again", f"Watching again {context}", urgent=False)
    return Message("eyesign cannot see", f"Not watching ({reason}) {context}")


def closed(context: str) -> Message:
    return Message("eyesign has stopped", f"Not watching: eyesign was closed {context}")


def restarted(context: str) -> Message:
    text = f"eyesign stopped unexpectedly {context}, and is being restarted"
    return Message("eyesign was restarted", text)


def test(text: str, settings: Settings) -> Message:
    """It is as urgent as an alert, and has a picture if an alert would."""
    shades = np.tile(np.arange(64, 192, dtype=np.uint8)[:, None], (64, 1, 3))
    return Message("eyesign", text, jpeg(shades) if settings.notify_with_picture else None)
