"""Accepts and bounds the server's connections, so that no client takes time from the alarms."""

import asyncio
import socket
import ssl
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

MAX_CONNECTIONS = 64
PATIENCE_S = 10.0
"""For a connection to show a phone's cookie, for a request's body, and between requests."""
LIFE_S = 60.0
"""An older connection would hide that the browser has stopped accepting the certificate."""
_CONNECTIONS_A_SECOND = 100
_LONGEST_WAIT_S = 2.0
_USE_HTTPS = (
    b"HTTP/1.1 400 Bad Request\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n"
    b'<!doctype html><script>location.protocol = "https:"</script>'
    b"<h1>Change http:// to https:// in the address.</h1>"
)


class Pace:
    """Makes callers wait their turn, once a burst is used up."""

    def __init__(self, a_second: float, burst: int) -> None:
        self._gap_s, self._burst_s, self._turn = 1 / a_second, burst / a_second, -float("inf")

    def delay_s(self, now: float) -> float | None:
        """Take a turn and return the wait for it, or None if too many are waiting already."""
        if self._turn - now > _LONGEST_WAIT_S:
            return None
        self._turn = max(self._turn, now - self._burst_s) + self._gap_s
        return max(0.0, self._turn - now)

    async def admits(self) -> bool:
        delay_s = self.delay_s(asyncio.get_running_loop().time())
        await asyncio.sleep(delay_s or 0)
        return delay_s is not None


@dataclass
class _Accepted:
    socket: socket.socket
    handshake: "asyncio.Task[None]"
    paired: bool = False
    opened: float = field(default_factory=time.monotonic)

    def cut(self) -> None:
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def cut_unless_paired(self) -> None:
        if not self.paired:
            self.cut()


class Connections:
    """Counts connections from their first byte. A server library counts none in its handshake."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, int], _Accepted] = {}

    def vouch_for(self, peer: tuple[str, int]) -> bool:
        """Note that a connection is a paired phone's, and return whether it may stay open."""
        if connection := self._open.get(peer):
            connection.paired = True
        return not connection or time.monotonic() - connection.opened < LIFE_S

    async def accept(
        self, listener: socket.socket, protocol: Callable[[], asyncio.Protocol], tls: ssl.SSLContext
    ) -> None:
        loop, pace = asyncio.get_running_loop(), Pace(_CONNECTIONS_A_SECOND, 10)

        async def shake_hands(accepted: socket.socket) -> None:
            with suppress(OSError):
                if (await _first_byte(accepted)).isalpha():
                    with accepted:
                        # Closing with the request unread would reset the connection.
                        accepted.recv(65536)
                        await loop.sock_sendall(accepted, _USE_HTTPS)
                    return
                await loop.connect_accepted_socket(
                    protocol,
                    accepted,
                    ssl=tls,
                    ssl_handshake_timeout=PATIENCE_S,
                    ssl_shutdown_timeout=1,
                )

        try:
            while True:
                await pace.admits()
                with suppress(OSError):
                    accepted, peer = await loop.sock_accept(listener)
                    self._make_room()
                    handshake = asyncio.create_task(shake_hands(accepted))
                    self._open[peer[:2]] = made = _Accepted(accepted, handshake)
                    loop.call_later(PATIENCE_S, made.cut_unless_paired)
        finally:
            for connection in self._open.values():
                connection.cut()

    def _make_room(self) -> None:
        """Cut a connection if there are too many: a stranger's first, so a phone can get in."""
        self._open = {peer: c for peer, c in self._open.items() if c.socket.fileno() >= 0}
        if len(self._open) >= MAX_CONNECTIONS:
            held = Counter(host for host, _ in self._open)
            first = min(self._open, key=lambda peer: (self._open[peer].paired, -held[peer[0]]))
            self._open.pop(first).cut()


async def _first_byte(accepted: socket.socket) -> bytes:
    """Wait for the client to speak, and leave what it says unread. Plain HTTP opens with a word."""
    loop, spoken = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(accepted, spoken.set)
    try:
        await spoken.wait()
    except asyncio.CancelledError:
        accepted.close()
        raise
    finally:
        loop.remove_reader(accepted)
    return accepted.recv(1, socket.MSG_PEEK)
