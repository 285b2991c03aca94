"""Tells other rooms, in order and with retries. Nothing is sent unless it was set up."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat

from eyesign.core.monitor.recipients import (
    Message,
    Outcome,
    Recipient,
    names_of,
    refusal_of,
)
from eyesign.core.monitor.snapshot import Check, Grade, Notice, Topic, Way
from eyesign.core.system.fetching import fetch

RETRY_AFTER_S = (2.0, 2.0, 5.0, 5.0, 15.0)
"""The last wait is repeated."""
# By then an alarm that still stands has been sent again.
_STALE_S = 600.0
_WAITING = 50

Attempt = Callable[[], Outcome | None]
"""One try at a delivery. It returns None if it learned nothing of whether messages arrive."""


def try_now(url: str, message: Message) -> Notice | None:
    """Send to an address, once, and return what went wrong."""
    if refusal := refusal_of(url):
        return refusal
    outcomes = [recipient.send(message) for recipient in Recipient.all_of(url)]
    if Outcome.FAILED in outcomes:
        return Notice("Sending failed. Check the address, the login and the network.")
    if Outcome.WITHOUT_PICTURE in outcomes:
        return Notice("It took the message, but not its picture.")
    return None


class _Queue:
    """Makes attempts in order, on a thread of its own, so that a dead target delays no other."""

    def __init__(self) -> None:
        self.outcome: Outcome | None = None
        """Of the latest try."""
        self.waiting: deque[tuple[Attempt, float]] = deque(maxlen=_WAITING)
        self._wake, self._deadline = threading.Event(), math.inf
        self.thread = threading.Thread(target=self._run, name="delivery", daemon=True)
        self.thread.start()

    def post(self, attempt: Attempt, retry_s: float = 0) -> None:
        self.waiting.append((attempt, time.monotonic() + retry_s))
        self._wake.set()

    def stop(self, deadline: float) -> None:
        """Go on with what is waiting until then."""
        self._deadline = deadline
        self._wake.set()

    def _run(self) -> None:
        while time.monotonic() < self._deadline:
            self._wake.clear()
            stopping = self._deadline < math.inf
            if self.waiting:
                self._deliver(*self.waiting.popleft())
            elif stopping:
                return
            else:
                self._wake.wait()

    def _deliver(self, attempt: Attempt, stale: float) -> None:
        for wait_s in chain(RETRY_AFTER_S, repeat(RETRY_AFTER_S[-1])):
            try:
                self.outcome = attempt() or self.outcome
            except Exception as error:
                # Its text may hold the address.
                logging.getLogger(__name__).error("Sending failed: %s", type(error).__name__)
                self.outcome = Outcome.FAILED
            late = time.monotonic() + wait_s > min(stale, self._deadline)
            if late or self.outcome is not Outcome.FAILED:
                return
            # A new message cuts the wait short, but never overtakes.
            self._wake.wait(wait_s)
            self._wake.clear()
            if time.monotonic() > self._deadline:
                return


class Notifier:
    """Sends messages and heartbeats. Only `stop` waits: even addresses are read on a thread."""

    def __init__(self) -> None:
        self._sorter, self._heart = _Queue(), _Queue()
        self._lines: dict[str, dict[Recipient, _Queue]] = {}
        self._refusals: dict[str, Notice | None] = {}

    def notify(self, urls: list[str], message: Message) -> None:
        self._for_each(urls, lambda to, line: line.post(partial(to.deliver, message), _STALE_S))

    def prepare(self, urls: list[str], proof: Message | None, insist: bool = False) -> None:
        """Load Apprise, which takes seconds that no alert should wait for, and try the addresses.

        `proof` goes where it wakes nobody and where a message has failed, or anywhere if `insist`.
        """

        def prove(to: Recipient, line: _Queue) -> None:
            if proof and not line.waiting:
                line.post(partial(to.prove, proof, insist))

        self._for_each(urls, prove)

    def heartbeat(self, url: str) -> None:
        if not self._heart.waiting:
            self._heart.post(partial(beat, url))

    def checks(self, urls: list[str], heartbeat_url: str = "") -> Iterator[Check]:
        """Yield what is known of each address."""
        for url, name in names_of(urls).items():
            outcomes = {line.outcome for line in self._lines.get(url, {}).values()} or {None}
            works = True if outcomes - {None, Outcome.FAILED} else None
            about: dict[str, object] = {"name": name}
            if refusal := self._refusals.get(url):
                works, grade = False, Grade.TO_DO
                words = Notice("Nothing is sent to {name}. {why}", about | {"why": refusal})
            elif Outcome.FAILED in outcomes:
                works, grade = bool(works), Grade.TO_DO
                words = Notice("Sending to {name} failed. Check the network and Settings.", about)
            elif Outcome.WITHOUT_PICTURE in outcomes:
                grade = Grade.TO_DO
                words = Notice("{name} refuses pictures. Switch them off in Settings.", about)
            elif works:
                grade, words = Grade.FINE, Notice("{name} takes eyesign's messages.", about)
            else:
                grade, words = Grade.NOTE, Notice("Nothing has been sent to {name} yet.", about)
            yield Check(Topic.NOTIFICATION, grade, words, Way.of(url, name, works))
        if heartbeat_url and self._heart.outcome is Outcome.FAILED:
            words = Notice("The heartbeat address did not answer.")
            yield Check(Topic.NOTIFICATION, Grade.TO_DO, words)

    def stop(self, timeout_s: float = 5) -> None:
        """Go on with what is waiting for at most this long."""
        deadline = time.monotonic() + timeout_s
        self._sorter.stop(deadline)
        self._sorter.thread.join(timeout_s)
        lines = [line for each in self._lines.copy().values() for line in each.values()]
        for queue in (queues := [self._heart, *lines]):
            queue.stop(deadline)
        for queue in queues:
            queue.thread.join(deadline - time.monotonic())

    def _for_each(self, urls: list[str], action: Callable[[Recipient, _Queue], None]) -> None:
        """Act on each target of these addresses. Others were removed, and get nothing more."""

        def sort(url: str) -> None:
            if url not in self._lines:
                self._refusals[url] = refusal = refusal_of(url)
                self._lines[url] = {} if refusal else {to: _Queue() for to in Recipient.all_of(url)}
            for to, line in self._lines[url].items():
                action(to, line)

        for url in self._lines.copy().keys() - set(urls):
            for line in self._lines.pop(url).values():
                line.stop(0)
        for url in dict.fromkeys(urls):
            self._sorter.post(partial(sort, url))


def beat(url: str) -> Outcome:
    try:
        fetch(url)
    except OSError:
        return Outcome.FAILED
    return Outcome.SENT
