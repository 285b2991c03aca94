"""What other rooms are told. Names and pictures go only where the user has asked for them."""

from datetime import datetime

from eyesign.core.monitor.notifier import Message
from eyesign.core.settings import Settings
from eyesign.core.types import GapReason


def context(person: str | None, tile: int, moment: float, settings: Settings) -> str:
    # The time is in the text because a message may arrive long after it was sent.
    who = person if settings.notify_with_name and person else f"camera {tile}"
    return f"at {datetime.fromtimestamp(moment):%H:%M:%S} ({who})"


def alert(context: str, eyes: bytes | None, settings: Settings) -> Message:
    picture = eyes if settings.notify_with_picture else None
    return Message("eyesign alert", f"Strong eye closure {context}", picture)


def unanswered(context: str) -> Message:
    return Message("eyesign alert", f"The alert is repeated or unanswered {context}")


def fault(context: str, reason: GapReason | None) -> Message:
    """Without a reason, the fault is over."""
    if reason is None:
        return Message("eyesign is watching again", f"Watching again {context}")
    return Message("eyesign cannot see", f"Not watching ({reason}) {context}")
