"""Keeps the server running as the settings ask, and tells the computer how its phones are."""

import threading
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from eyesign.app.phone import paired
from eyesign.app.phone.addresses import Address
from eyesign.app.phone.paired import Offer, Pairing, Phone
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.settings import Settings

if TYPE_CHECKING:
    from eyesign.app.phone.server import Server

# The page gives up after 10 s. This leaves time to reload it and tap.
SILENT_S = 15.0
# It sounds in the child's room, perhaps with no button to press, so it does not go on for ever.
_DROPPED_REPEAT_S, _DROPPED_TONES = 60.0, 5


def pairing_address(address: Address, offer: Offer) -> str:
    return f"https://{address}/pair/{offer.code}"


def usable_phones(asked: str | None, stored: Settings) -> list[Phone]:
    """Return the paired phones, while phones are switched on."""
    return paired.everyone() if asked or stored.phones else []


class Listeners:
    """Keeps which phones could ring now, by id, and whether the last has dropped out."""

    def __init__(self) -> None:
        self.listening: list[str] = []
        self.dropped: str | None = None
        """The last one to listen, if it fell silent without saying so."""
        self._heard: dict[str, float] = {}
        self._unable: set[str] = set()
        self._lock = threading.Lock()

    def hear(self, phone: str, now: float) -> None:
        with self._lock:
            self._heard[phone] = now
            self._unable.discard(phone)

    def lose(self, phone: str) -> None:
        """Stop counting a phone that cannot ring. It has the usual time before it is `dropped`."""
        with self._lock:
            self._unable.add(phone)

    def sign_off(self, phone: str) -> None:
        with self._lock:
            self._heard.pop(phone, None)
            self.dropped = None if self.dropped == phone else self.dropped

    def acknowledge(self) -> None:
        self.dropped = None

    def update(self, paired: Collection[str], watching: bool, now: float) -> None:
        """Drop phones that fell silent. Nobody relies on one that was removed, or while idle."""
        with self._lock:
            heard = {phone: then for phone, then in self._heard.items() if phone in paired}
            self._heard = {phone: then for phone, then in heard.items() if now - then < SILENT_S}
            self.listening = [phone for phone in self._heard if phone not in self._unable]
            last = max(heard, key=heard.__getitem__, default=self.dropped)
            self.dropped = last if watching and not self._heard and last in paired else None


class ParentUnit:
    """Runs the phones' server from Qt's thread. `asked` is `--phone`, which beats settings."""

    def __init__(self, monitor: MonitorService, asked: str | None) -> None:
        self.asked = asked
        self.pairing, self.listeners = Pairing(), Listeners()
        self.phones: list[Phone] = []
        """Those that are usable."""
        self._monitor = monitor
        self._server: Server | None = None
        self._plan: tuple[str, tuple[str, str]] | None = None
        self._sounded: list[float] = []

    @property
    def is_on(self) -> bool:
        return bool(self.asked) or self._monitor.settings.phones

    @property
    def serving(self) -> "Server | None":
        """The server, once it has started and while nothing is wrong."""
        server = self._server
        return server if server and server.fingerprint and not server.problem else None

    @property
    def problem(self) -> Notice | None:
        if self.serving and not self.serving.addresses:
            return Notice("Phones cannot connect: this computer is on no network.")
        return self._server.problem if self._server else None

    @property
    def listening(self) -> list[Phone]:
        return [phone for phone in self.phones if phone.id in self.listeners.listening]

    @property
    def dropped(self) -> Phone | None:
        return next((phone for phone in self.phones if phone.id == self.listeners.dropped), None)

    def update(self) -> None:
        """Follow the settings and the phones. Call it each second, and after a change."""
        self._follow_settings()
        self.phones = usable_phones(self.asked, self._monitor.settings)
        snapshot, now = self._monitor.health(), self._monitor.clock.now()
        self.listeners.update([phone.id for phone in self.phones], snapshot.is_watching, now)
        due = all(now - then >= _DROPPED_REPEAT_S for then in self._sounded)
        if not self.dropped:
            self._sounded = []
        elif due and len(self._sounded) < _DROPPED_TONES and not snapshot.sound_pause_left_s:
            self._sounded.append(now)
            self._monitor.publish(Tone.FAULT)

    def warnings(self) -> Iterator[Notice]:
        if dropped := self.dropped:
            about = {"name": dropped.name}
            yield Notice("{name} has dropped out, so no phone will ring.", about)
        if problem := self.problem:
            yield problem
        elif server := self.serving:
            for phone in self.phones:
                if phone not in self.listening and not server.is_called(phone.address):
                    yield Notice(
                        "This computer's address has changed since {name} was paired. "
                        "Pair that phone again, and remove its old entry.",
                        {"name": phone.name},
                    )

    def close(self) -> None:
        if self._server:
            self._server.stop()
        self._server = self._plan = None

    def _follow_settings(self) -> None:
        stored = self._monitor.settings
        own = (stored.phone_certificate, stored.phone_key)
        plan = (self.asked or stored.phone_address, own) if self.is_on else None
        if plan != self._plan:
            self.close()
            self.pairing, self._plan = Pairing(), plan
        if plan and not self._server:
            # These are slow to import, and most starts need none of them.
            from eyesign.app.phone.feed import Feed
            from eyesign.app.phone.server import Server

            self._server = Server(*plan, Feed(self._monitor, self.pairing, self.listeners))
