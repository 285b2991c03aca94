"""One try at sending one message through Apprise, or one heartbeat."""

import http.client
import urllib.request
from dataclasses import dataclass, replace
from enum import Enum, auto
from urllib.parse import parse_qs

from eyesign.core.system import certificates

TIMEOUT_S = 5
# Apprise takes these from the address only. Each gets through a phone's quiet hours, if any does.
_WAKING = {"NotifyNtfy": "max", "NotifyGotify": "high", "NotifyPushover": "high"}


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    picture: bytes | None = None
    """A JPEG."""
    urgent: bool = True


class Outcome(Enum):
    SENT = auto()
    """The server accepted it."""
    WITHOUT_PICTURE = auto()
    FAILED = auto()


def is_understood(url: str) -> bool:
    import apprise

    return apprise.Apprise.instantiate(url) is not None


def send(url: str, message: Message) -> Outcome:
    """A server that refuses pictures still gets the words."""
    if _accepted(url, message):
        return Outcome.SENT
    if message.picture and _accepted(url, replace(message, picture=None)):
        return Outcome.WITHOUT_PICTURE
    return Outcome.FAILED


def beat(url: str) -> Outcome:
    if not url.lower().startswith(("http://", "https://")):
        return Outcome.FAILED
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_S, context=certificates.trusted()):
            return Outcome.SENT
    except (OSError, ValueError, http.client.HTTPException):
        return Outcome.FAILED


def address_for(url: str, message: Message) -> str:
    """With a priority that wakes a phone, unless the user has chosen one."""
    import apprise

    priority = _WAKING.get(type(apprise.Apprise.instantiate(url)).__name__)
    if not priority or not message.urgent or "priority" in parse_qs(url.partition("?")[2].lower()):
        return url
    return f"{url}{'&' if '?' in url else '?'}priority={priority}"


def _accepted(url: str, message: Message) -> bool:
    # Importing Apprise takes a moment, and most people never need it.
    import apprise
    from apprise.attachment.memory import AttachMemory
    from apprise.plugins.mqtt import NotifyMQTT

    if (service := apprise.Apprise.instantiate(address_for(url, message))) is None:
        return False
    if isinstance(service, NotifyMQTT):
        # At 0, the broker never says whether it took the message.
        service.qos = service.qos or 1
    attached = message.picture and AttachMemory(message.picture, "eyes.jpg", "image/jpeg")
    try:
        return bool(
            apprise.Apprise(service).notify(
                message.body,
                message.title,
                notify_type=apprise.NotifyType.WARNING,
                body_format=apprise.NotifyFormat.TEXT,
                attach=attached or None,
            )
        )
    finally:
        if isinstance(service, NotifyMQTT):
            # Apprise leaves its thread running, which would deliver a failed message out of turn.
            service.client.disconnect()
            service.client.loop_stop()
