"""The paired phones, and the code that pairs another.

Each phone has a file, named by the hash of its token and dated when it was seen. No list is ever
rewritten, so any process can remove a phone without another bringing it back.
"""

import hashlib
import os
import secrets
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from eyesign.app.qt import tr
from eyesign.core.errors import EyesignError
from eyesign.core.person import same_person
from eyesign.core.records import COMPUTER
from eyesign.core.system import atomic, paths

VERSION = 1
MAX_PHONES = 16
MAX_NAME = 40
_SEEN_EVERY_S = 20
# Phones curl these as they are typed, and terminals do not.
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
# The window may remove a phone just as the server's thread renames it.
_changing = threading.Lock()
LIFE_S = 600.0
MAX_WRONG, WRONG_WITHIN_S = 10, 60.0
_WRONG_KEPT = 1000


@dataclass(frozen=True)
class Phone:
    id: str
    name: str
    address: str
    """What it last called this computer. Its cookie works under no other host."""
    seen: float


def everyone() -> list[Phone]:
    with suppress(OSError):
        phones = filter(None, (get(path.stem) for path in paths.phones().glob("*.json")))
        return sorted(phones, key=lambda phone: phone.name.casefold())
    return []


def get(id: str) -> Phone | None:
    """Return the phone with this id. A file that cannot be read lets nobody in."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        stored = msgspec.json.decode(_path(id).read_bytes(), type=dict)
        return msgspec.convert(stored | {"id": id, "seen": _path(id).stat().st_mtime}, Phone)
    return None


def called(name: str) -> Phone | None:
    """Return the phone of this name, however its case, spaces and quotation marks are typed."""
    phones, plain = everyone(), name.translate(_STRAIGHT)
    alike = [each for each in phones if same_person(each.name.translate(_STRAIGHT), plain)]
    return min(alike, key=lambda each: each.name != name, default=None)


def holder_of(token: str) -> Phone | None:
    return get(digest(token)) if token else None


def add(address: str) -> tuple[Phone, str]:
    """Pair a phone, and return it with the token that only it will know."""
    if len(everyone()) >= MAX_PHONES:
        full = tr(
            "{count} phones are paired already. Remove one first, in the computer's Settings or "
            "with “eyesign phones --remove NAME”. Then open this link again."
        )
        raise EyesignError(full.format(count=MAX_PHONES))
    token = secrets.token_urlsafe(32)
    phone = Phone(digest(token), _new_name(), address, time.time())
    _save(phone)
    return phone, token


def rename(phone: Phone, name: str) -> None:
    """Rename a phone. The journal tells devices apart by name, so no two may share one."""
    name = "".join(filter(str.isprintable, " ".join(name.split()))).strip()
    if not 0 < len(name) <= MAX_NAME:
        raise EyesignError(tr("A name has 1 to {count} characters.").format(count=MAX_NAME))
    if name.casefold() == COMPUTER or (called(name) or phone).id != phone.id:
        raise EyesignError(tr("Another device has that name."))
    _change(phone, name=name)


def mark_seen(phone: Phone, address: str) -> None:
    with suppress(OSError, EyesignError):
        if address != phone.address:
            _change(phone, address=address)
        elif abs(time.time() - phone.seen) >= _SEEN_EVERY_S:
            os.utime(_path(phone.id))


def remove(phone: Phone) -> None:
    with _changing:
        _path(phone.id).unlink(missing_ok=True)


def _new_name() -> str:
    """Number a phone. The log keeps names, so a removed phone's number is not given again."""
    path, number = paths.phones() / "last-number", 0
    with suppress(OSError, ValueError):
        number = int(path.read_bytes())
    while called(name := tr("Phone {number}").format(number=(number := number + 1))):
        continue
    atomic.write(path, str(number).encode())
    return name


def _change(phone: Phone, **changes: Any) -> None:
    with _changing:
        if current := get(phone.id):
            _save(replace(current, **changes))


def _save(phone: Phone) -> None:
    stored = {"name": phone.name, "address": phone.address, "version": VERSION}
    atomic.write(_path(phone.id), msgspec.json.encode(stored))


def _path(id: str) -> Path:
    return paths.phones() / f"{id}.json"


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass
class Offer:
    code: str
    ends: float
    phone: str | None = None
    """The id of the phone that used it."""

    def is_open(self, now: float) -> bool:
        return self.phone is None and now < self.ends


class Pairing:
    """Issues and checks the code that lets one new phone in, on any thread. A restart ends it."""

    def __init__(self) -> None:
        self.is_printed = False
        """There is no window, so a new code is printed whenever one is `asked_for`."""
        self.asked_for = False
        self._offer: Offer | None = None
        self._wrong: deque[tuple[float, str]] = deque(maxlen=_WRONG_KEPT)
        self._lock = threading.Lock()

    def offer(self, now: float) -> Offer:
        """Return the offer that is open, or else a new one."""
        with self._lock:
            if not (self._offer and self._offer.is_open(now)):
                self._offer = Offer(secrets.token_urlsafe(16), now + LIFE_S)
            return self._offer

    def is_barred(self, peer: str, now: float) -> bool:
        with self._lock:
            recent = (who for then, who in self._wrong if now - then < WRONG_WITHIN_S)
            return sum(who == peer for who in recent) >= MAX_WRONG

    def match(self, code: str, peer: str, now: float) -> Offer | None:
        """Return the open offer if this is its code. Giving it a `phone` uses it up."""
        with self._lock:
            offer, given = self._offer, code.encode(errors="replace")
            if offer and offer.is_open(now) and secrets.compare_digest(given, offer.code.encode()):
                return offer
            self._wrong.append((now, peer))
            return None
