"""A connection to a camera, on which no reply can take endless time or memory."""

import io
import socket
import time
from typing import Any
from urllib.parse import quote

from eyesign.core.errors import SourceError
from eyesign.core.video import addresses
from eyesign.core.video.network import tls
from eyesign.core.video.network.receiving import no_video

_MOST_BYTES = 64 << 20
_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}


def endpoint(url: str) -> tuple[str, str, int]:
    """Return the scheme, host and port, or raise `SourceError`."""
    if not (found := addresses.endpoint(url, _PORTS)):
        raise SourceError("the address has no valid host or port")
    return found


def escaped(text: str) -> str:
    """Escape text for a request's first line, keeping the escapes that it has."""
    return quote(text, safe="%/:?#[]@!$&'()*+,;=|", errors="surrogateescape")


class Line(io.RawIOBase):
    """A socket with limits. It goes straight to the camera, whatever proxy this computer has.

    One that is to carry a `password` opens over TLS only to the camera's known certificate.
    """

    def __init__(self, url: str, wait_s: float, password: bool) -> None:
        self.endpoint = scheme, host, port = endpoint(url)
        self.socket = socket.create_connection((host, port), wait_s)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if scheme.endswith("s"):
            self.socket = tls.secured(self.socket, host, port, password)
        self.allow(wait_s)

    def allow(self, silence_s: float, total_s: float | None = None) -> None:
        """Start the limits afresh. The next picture or whole reply must come within them."""
        self._silence_s, self._left = silence_s, _MOST_BYTES
        self._deadline = time.monotonic() + (total_s or silence_s)

    def close(self) -> None:
        """Leave the socket open. Each reply closes its reader, and the next may use the line."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._left < 0:
            raise no_video()
        if (left_s := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self.socket.settimeout(min(left_s, self._silence_s))
        self._left -= (count := self.socket.recv_into(buffer))
        return count
