"""What each notification service is sent: its critical form, its quiet one, and a check."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qs

from eyesign.core.monitor.snapshot import Notice
from eyesign.core.system.fetching import fetch

# By Apprise's class: what gets through a silenced phone, what wakes nobody, and where its server
# says that it is there. Pushover repeats an emergency, which need only last until the reminder.
_FORMS = {
    "NotifyNtfy": ("priority=max", "priority=low", "/v1/health"),
    "NotifyGotify": ("priority=high", "priority=low", "/health"),
    "NotifyBark": ("level=critical&volume=10&call=yes", "level=passive&call=no", "/ping"),
    "NotifyPushover": ("priority=emergency&interval=30&expire=90", "priority=-1", ""),
    "NotifyHomeAssistant": ("", "", ""),
}
# For Home Assistant's companion app. Android reads the first keys, and iOS reads `push`.
_CRITICAL = {
    "ttl": 0,
    "priority": "high",
    "channel": "alarm_stream",
    "push": {
        "interruption-level": "critical",
        "sound": {"name": "default", "critical": 1, "volume": 1.0},
    },
}
_QUIET = {
    "channel": "eyesign news",
    "importance": "low",
    "push": {"interruption-level": "passive", "sound": "none"},
}
# Where Apprise's services keep an address's targets.
_LISTS = ("topics", "targets", "devices", "groups")
_UNGUESSABLE = 20
_NAMES = {"ntfy": "ntfy", "pover": "Pushover", "hassio": "Home Assistant", "bark": "Bark"}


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


def names_of(urls: list[str]) -> dict[str, str]:
    """Return what each address is called on screens. The address itself holds secrets."""
    names: dict[str, str] = {}
    for number, url in enumerate(dict.fromkeys(urls), 1):
        scheme = url.partition("://")[0][:20].lower() if "://" in url else "?"
        name = _NAMES.get(scheme.removesuffix("s"), f"{scheme}://")
        names[url] = f"{name} ({number})" if name in names.values() else name
    return names


def refusal_of(url: str) -> Notice | None:
    """Return why nothing may be sent to an address, if that is so."""
    service = _service(url)
    is_ntfy = type(service).__name__ == "NotifyNtfy"
    if service is None or (is_ntfy and not service.topics):
        return Notice("It is not an address that Apprise knows.")
    # Apprise takes a lone word, which may have been meant as a host, for a topic on ntfy.sh.
    implied = is_ntfy and service.mode == "cloud" and not re.search(r"ntfy\.sh|mode=", url, re.I)
    if implied and min(map(len, service.topics)) < _UNGUESSABLE:
        return Notice("Anybody could guess and read its topic on ntfy.sh. Add ntfy anew.")
    return None


class Recipient:
    """One target of an address, such as one of its topics. Its methods are slow."""

    def __init__(self, url: str, part: tuple[str, object] | None = None) -> None:
        self._url, self._part = url, part
        self._kind = type(_service(url)).__name__
        self._latest: Outcome | None = None
        """Of the latest message that was delivered to it."""
        self._loud, self._quiet, self._health = _FORMS.get(self._kind, ("", "", ""))

    @classmethod
    def all_of(cls, url: str) -> list["Recipient"]:
        """Return each target apart, since Apprise would fail them all for one that is dead."""
        service = _service(url)
        parts = [(name, each) for name, listed in _lists(service) for each in listed]
        return [cls(url, part) for part in parts] if len(parts) >= len(service) > 1 else [cls(url)]

    def deliver(self, message: Message) -> Outcome:
        """Send, and remember how that went."""
        self._latest = Outcome.FAILED
        self._latest = self.send(message)
        return self._latest

    def prove(self, proof: Message, insist: bool) -> Outcome | None:
        """Ask the server whether it is there or, until it has taken a message, send `proof`."""
        if self._latest not in (None, Outcome.FAILED):
            # One lost packet must not sound a fault.
            return self._latest if self.answers() or self.answers() else Outcome.FAILED
        has_quiet_form = self._kind in _FORMS
        return self.deliver(proof) if self._latest or insist or has_quiet_form else None

    def send(self, message: Message) -> Outcome:
        """Try once. A server that refuses pictures still gets the words."""
        if self._accepts(message):
            return Outcome.SENT
        if message.picture and self._accepts(replace(message, picture=None)):
            return Outcome.WITHOUT_PICTURE
        return Outcome.FAILED

    def answers(self) -> bool:
        """Return whether its server is there, without sending a message. True if it cannot tell."""
        service = self.service(urgent=False)
        if self._health:
            return _status(service, _origin(service) + self._health) < 500
        if self._kind == "NotifyPushover":
            where = service.notify_url.replace("messages", "users/validate")
            login = {"token": service.token, "user": service.user_key}
            return _status(service, where, form=login) == 200
        return self._kind != "NotifyHomeAssistant" or _home_assistant(service, "")

    def service(self, urgent: bool) -> Any:
        """Return Apprise's service. What the user wrote in the address holds only for alarms."""
        written = parse_qs(self._url.partition("?")[2].lower())
        unset = [each for each in self._loud.split("&") if each.partition("=")[0] not in written]
        added = "&".join(unset) if urgent else self._quiet
        service = _service(self._url + ("&" if "?" in self._url else "?") * bool(added) + added)
        if self._part:
            for name, _ in _lists(service):
                setattr(service, name, [self._part[1]] if name == self._part[0] else [])
        return service

    def _accepts(self, message: Message) -> bool:
        import apprise
        from apprise.attachment.memory import AttachMemory

        service = self.service(message.urgent)
        if self._kind == "NotifyHomeAssistant" and (phone := _companion(service)):
            # Apprise has no way to add the companion app's fields. The app takes no attachment.
            form = _CRITICAL if message.urgent else _QUIET
            body = {"title": message.title, "message": message.body, "data": form}
            return _home_assistant(service, f"services/notify/{phone}", body)
        if self._kind == "NotifyMQTT":
            # At 0, the broker never says whether it took the message.
            service.qos = service.qos or 1
        attached = message.picture and AttachMemory(message.picture, "eyes.jpg", "image/jpeg")
        try:
            return bool(
                apprise.Apprise(service).notify(
                    message.body,
                    message.title,
                    notify_type=apprise.NotifyType("warning" if message.urgent else "info"),
                    body_format=apprise.NotifyFormat.TEXT,
                    attach=attached or None,
                )
            )
        finally:
            if self._kind == "NotifyMQTT":
                # Apprise leaves its thread running, which would deliver a failed message late.
                service.client.disconnect()
                service.client.loop_stop()


def _service(url: str) -> Any:
    # Importing Apprise takes seconds, and most people never need it.
    import apprise

    # Its icons are addresses on GitHub, which phones would fetch.
    plain = apprise.AppriseAsset(image_url_mask="", image_url_logo="")
    return apprise.Apprise.instantiate(url, asset=plain)


def _lists(service: Any) -> list[tuple[str, list[object]]]:
    return [(n, found) for n in _LISTS if isinstance(found := getattr(service, n, None), list)]


def _companion(service: Any) -> str | None:
    """Return the notify action that is a Home Assistant address's only target, if it has one."""
    match service.targets:
        case [("notify", str(action), [])]:
            return action
    return None


def _origin(service: Any) -> str:
    if getattr(service, "mode", None) == "cloud":
        return str(service.cloud_notify_url)
    port = f":{service.port}" if service.port else ""
    return f"http{'s' * service.secure}://{service.host}{port}"


def _home_assistant(service: Any, path: str, json: object = None) -> bool:
    url = f"{_origin(service)}{service.prefix.rstrip('/')}/api/{path}"
    return _status(service, url, token=service.accesstoken, json=json) == 200


def _status(service: Any, url: str, **content: Any) -> int:
    """Return 200 for any success, the status of a refusal, and 503 if no answer came."""
    try:
        fetch(url, verify=service.verify_certificate, **content)
    except OSError as error:
        return error.code if isinstance(error, HTTPError) else 503
    return 200
