"""What other rooms are told. Names and pictures go only where the user has asked for them."""

from datetime import datetime

from eyesign.core.monitor.notifier import Message
from eyesign.core.monitor.snapshot import Alert
from eyesign.core.settings import Settings, SourceConfig
from eyesign.core.types import GapReason


def alert(alerted: Alert, tile: int, settings: Settings) -> Message:
    body = f"Strong eye closure {_context(alerted.source, tile, alerted.moment, settings)}"
    return Message("eyesign alert", body, alerted.eyes if settings.notify_with_picture else None)


def unanswered(source: SourceConfig, tile: int, moment: float, settings: Settings) -> Message:
    context = _context(source, tile, moment, settings)
    return Message("eyesign alert", f"The alert is repeated or unanswered {context}")


def fault(
    reason: GapReason | None, source: SourceConfig, tile: int, moment: float, settings: Settings
) -> Message:
    """Without a reason, the fault is over."""
    context = _context(source, tile, moment, settings)
    if reason is None:
        return Message("eyesign is watching again", f"Watching again {context}")
    return Message("eyesign cannot see", f"Not watching ({reason}) {context}")


def _context(source: SourceConfig, tile: int, moment: float, settings: Settings) -> str:
    # The time is in the text because a message may arrive long after it was sent.
    who = source.person if settings.notify_with_name and source.person else f"camera {tile}"
    return f"at {datetime.fromtimestamp(moment):%H:%M:%S} ({who})"
