"""Tells other rooms: messages through Apprise, and a heartbeat. Nothing is sent unless set up."""

import http.client
import threading
import time
import urllib.request
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from eyesign.core.monitor.snapshot import Notice

RETRY_AFTER_S = (2.0, 5.0, 15.0, 60.0, 180.0)
_WAITING = 50
_TIMEOUT_S = 5


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    picture: bytes | None = None
    """A JPEG."""


def is_understood(url: str) -> bool:
    import apprise

    return apprise.Apprise.instantiate(url) is not None


def send(url: str, message: Message) -> bool:
    # Importing Apprise takes a moment, and most people never need it.
    import apprise
    from apprise.attachment.memory import AttachMemory

    services = apprise.Apprise()
    attached = message.picture and AttachMemory(message.picture, "eyes.jpg", "image/jpeg")
    return services.add(url) and bool(
        services.notify(
            message.body,
            message.title,
            notify_type=apprise.NotifyType.WARNING,
            body_format=apprise.NotifyFormat.TEXT,
            attach=attached or None,
        )
    )


def beat(url: str) -> bool:
    if not url.lower().startswith(("http://", "https://")):
        return False
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_S):
            return True
    except (OSError, ValueError, http.client.HTTPException):
        return False


def try_all(urls: list[str], heartbeat_url: str, message: Message) -> list[Notice]:
    """Send to every address now, and say what came of it."""
    failures = []
    for line, url in enumerate(urls, 1):
        where = {"line": line}
        if not is_understood(url):
            failures.append(Notice("Line {line} is not an address that Apprise knows.", where))
        elif not send(url, message):
            failures.append(Notice("Sending to line {line} failed.", where))
    if heartbeat_url and not beat(heartbeat_url):
        failures.append(Notice("The heartbeat address did not answer."))
    if not urls and not heartbeat_url:
        return [Notice("There is no address to try.")]
    return failures or [Notice("Sent. Check that it arrived.")]


class DeliveryQueue:
    """Delivers to one address in order, on its own thread, so that a dead one delays no other."""

    def __init__(self, label: str) -> None:
        self.label = label
        """Addresses hold secrets, so failures are reported under this name."""
        self.failing = False
        self._waiting: deque[tuple[Callable[[], bool], tuple[float, ...]]] = deque(maxlen=_WAITING)
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="delivery", daemon=True)
        self._thread.start()

    def post(self, delivery: Callable[[], bool], retry_after_s: tuple[float, ...]) -> None:
        self._waiting.append((delivery, retry_after_s))
        self._wake.set()

    def stop(self, timeout_s: float) -> None:
        """Give what is waiting one last try."""
        self._stopping.set()
        self._wake.set()
        self._thread.join(timeout_s)

    def _run(self) -> None:
        while self._waiting or not self._stopping.is_set():
            self._wake.clear()
            if not self._waiting:
                self._wake.wait(1)
                continue
            delivery, retry_after_s = self._waiting.popleft()
            self.failing = not delivery()
            if self.failing and retry_after_s and not self._stopping.is_set():
                # A new message cuts the wait short, so that it is not stuck behind this one.
                self._wake.wait(retry_after_s[0])
                self._waiting.append((delivery, retry_after_s[1:]))


class Notifier:
    def __init__(self) -> None:
        self._queues: dict[str, DeliveryQueue] = {}

    def notify(self, urls: list[str], message: Message) -> None:
        for url in urls:
            queue = self._queue_for(url, f"{url.partition('://')[0][:20]}:// notifications")
            queue.post(partial(send, url, message), RETRY_AFTER_S)

    def heartbeat(self, url: str) -> None:
        self._queue_for(url, "the heartbeat").post(partial(beat, url), ())

    def failing(self, urls: list[str]) -> list[str]:
        """The labels of those among `urls` whose latest delivery failed."""
        return [c.label for url, c in self._queues.items() if c.failing and url in urls]

    def stop(self) -> None:
        deadline = time.monotonic() + _TIMEOUT_S
        for queue in self._queues.values():
            queue.stop(max(0, deadline - time.monotonic()))

    def _queue_for(self, url: str, label: str) -> DeliveryQueue:
        if url not in self._queues:
            self._queues[url] = DeliveryQueue(label)
        return self._queues[url]
