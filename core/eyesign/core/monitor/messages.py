"""What other rooms are told. Names and pictures go only where the user has asked for them."""

from datetime import datetime

from eyesign.core.monitor.notifier import Message
from eyesign.core.monitor.snapshot import Alerted
from eyesign.core.settings import Channel, Settings
from eyesign.core.types import Reason


def alert(alerted: Alerted, tile: int, settings: Settings) -> Message:
    body = f"Strong eye closure {_context(alerted.channel, tile, alerted.moment, settings)}"
    return Message("eyesign alert", body, alerted.eyes if settings.notify_with_picture else None)


def unanswered(channel: Channel, tile: int, moment: float, settings: Settings) -> Message:
    context = _context(channel, tile, moment, settings)
    return Message("eyesign alert", f"The alert is repeated or unanswered {context}")


def fault(
    reason: Reason | None, channel: Channel, tile: int, moment: float, settings: Settings
) -> Message:
    """Without a reason, the fault is over."""
    context = _context(channel, tile, moment, settings)
    if reason is None:
        return Message("eyesign is watching again", f"Watching again {context}")
    return Message("eyesign cannot see", f"Not watching ({reason}) {context}")


def _context(channel: Channel, tile: int, moment: float, settings: Settings) -> str:
    # The time is in the text because a message may arrive long after it was sent.
    who = channel.person if settings.notify_with_name and channel.person else f"camera {tile}"
    return f"at {datetime.fromtimestamp(moment):%H:%M:%S} ({who})"
