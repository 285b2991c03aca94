"""Fetches from a camera's web server, with its login, redirects and cookies.

requests is not used: it reads a redirect's or a challenge's body whole, however long, and sets no
limit on the time that a reply takes.
"""

import io
import os
import re
import socket
from contextlib import suppress
from http.client import HTTPException, HTTPResponse, IncompleteRead
from http.cookiejar import CookieJar
from itertools import islice
from types import SimpleNamespace
from typing import Self, cast
from urllib.parse import urljoin, urlsplit
from urllib.request import Request

from eyesign.core.errors import SourceError
from eyesign.core.video import addresses
from eyesign.core.video.network import receiving
from eyesign.core.video.network.line import Line, endpoint, escaped
from eyesign.core.video.network.logins import Login, challenges
from eyesign.core.video.network.receiving import OPEN_S, READ_S

_REDIRECTS, _MOST_REDIRECTS = (301, 302, 303, 307, 308), 5
_CHUNK = 1 << 16
_HEADERS = (
    "User-Agent: eyesign\r\nAccept: */*\r\nAccept-Encoding: identity\r\n"
    "Cache-Control: no-cache\r\nPragma: no-cache\r\n"
)
_HEADER, _MOST_HEADERS = re.compile(rb"([\w-]+)\s*:\s*(.*)"), 100
_ABOUT_LOGIN = re.compile(rb"log.?in|auth|passw|denied", re.IGNORECASE)


class Body:
    """One reply's content. It must be read before the client's next request."""

    def __init__(self, url: str, response: HTTPResponse, line: Line) -> None:
        self.url, self.status, self.headers = url, response.status, response.headers
        self.challenges = challenges(self.headers.get_all("WWW-Authenticate", []))
        self.is_multipart = "multipart" in self.headers.get("Content-Type", "").lower()
        if self.is_multipart:
            # Some cameras state a length for a stream that has no end.
            response.length, response.will_close = None, True
        self.length = response.length
        self.is_file = bool(self.length) and "Last-Modified" in self.headers
        self._response, self._line, self._ahead = response, line, b""

    def peek(self, size: int) -> bytes:
        while len(self._ahead) < size and (data := self._next(_CHUNK)):
            self._ahead += data
        return self._ahead[:size]

    def read(self, size: int = _CHUNK) -> bytes:
        """Return what has come, without waiting for `size` bytes, or nothing at the end."""
        data, self._ahead = self._ahead[:size], self._ahead[size:]
        return data or self._next(size)

    def whole(self, most: int | None = None) -> bytes:
        data = io.BytesIO()
        while data.write(self.read()):
            if most and data.tell() > most:
                raise receiving.no_video()
        if self._response.length:
            raise receiving.ended()
        return data.getvalue()

    def gave_picture(self) -> None:
        """Start the limits afresh. A stream has no end, so they count from its latest picture."""
        self._line.allow(READ_S, OPEN_S)

    def _next(self, size: int) -> bytes:
        try:
            return self._response.read1(size)
        except IncompleteRead:
            return b""
        except (HTTPException, ValueError):
            raise receiving.no_video() from None


class Client:
    """An HTTP client for one camera and one thread. The login goes to that host alone."""

    def __init__(self, url: str) -> None:
        self.url, self._has_password = addresses.bare(url), addresses.has_password(url)
        self.login, self._cookies = Login(url), CookieJar()
        self._line: Line | None = None
        self._response: HTTPResponse | None = None

    def get(self, url: str, wait_s: float | None = None, span: str = "") -> Body:
        """Fetch an address, or only the `span` of its bytes, such as `0-99`."""
        challenged = False
        for _ in range(_MOST_REDIRECTS + 2):
            body = self.ask(url, wait_s or OPEN_S, span and f"Range: bytes={span}")
            if body.status == 401 and not challenged and self._is_camera(url):
                self.login.learn(body.challenges)
                challenged = True
            elif body.status in _REDIRECTS and (place := body.headers["Location"]):
                url, challenged = joined(url, place), False
            elif body.status in (401, 403) or self._turns_away(body):
                raise receiving.refused()
            elif body.status in (404, 410):
                raise receiving.not_found()
            elif body.status // 100 != 2:
                raise SourceError("the camera answers, but is busy or has a fault of its own")
            elif span not in ("", "0-") and body.status != 206:
                break
            else:
                return body
        raise receiving.no_video()

    def ask(self, url: str, wait_s: float, header: str = "", data: bytes = b"") -> Body:
        """Send one request, with any `header` line, and `data` if it is a POST."""
        last, line = self._response, self._line
        finished = last and not last.will_close and (last.isclosed() or last.length == 0)
        if line and finished and line.endpoint == endpoint(url):
            # The camera may have closed it meanwhile.
            with suppress(ConnectionError):
                return self._ask_on(line, url, wait_s, header, data)
        self.close()
        self._line = line = Line(url, wait_s, self._has_password and self._is_camera(url))
        return self._ask_on(line, url, wait_s, header, data)

    def close(self) -> None:
        if self._line:
            self._line.socket.close()
        self._line = self._response = None

    def _turns_away(self, body: Body) -> bool:
        """Return whether this page, under status 200, refuses a password in the address."""
        if not addresses.passwords(self.url) or body.is_multipart or body.status != 200:
            return False
        return body.peek(1) in (b"<", b"[", b"{") and bool(_ABOUT_LOGIN.search(body.peek(1024)))

    def _is_camera(self, url: str) -> bool:
        (scheme, host, _), (own_scheme, own_host, _) = endpoint(url), endpoint(self.url)
        return host == own_host and scheme in (own_scheme, "https")

    def _ask_on(self, line: Line, url: str, wait_s: float, header: str, data: bytes) -> Body:
        parts, method, self._response = urlsplit(url), "POST" if data else "GET", None
        target = escaped((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
        head = f"{method} {target} HTTP/1.1\r\nHost: {escaped(parts.netloc)}\r\n{_HEADERS}"
        head += self.login.header(method, target) if self._is_camera(url) else ""
        head += f"{header}\r\n" if header else ""
        head += f"Content-Length: {len(data)}\r\n" if data else ""
        self._cookies.add_cookie_header(request := Request(url))
        head += f"Cookie: {cookie}\r\n" if (cookie := request.get_header("Cookie")) else ""
        line.allow(wait_s)
        line.socket.sendall(f"{head}\r\n".encode("latin-1") + data)
        self._response = response = _response_from(io.BufferedReader(line, _CHUNK))
        self._cookies.extract_cookies(response, request)
        # A picture may take as long again as the reply's head.
        line.allow(wait_s)
        return Body(url, response, line)


class RemoteFile:
    """A reply as a file for FFmpeg, which seeks if an MP4's index lies at its end.

    A failure reads as the end, and is raised on leaving the `with`. FFmpeg would read on after an
    error, and PyAV would print a traceback for each.
    """

    def __init__(self, client: Client, body: Body) -> None:
        self._client, self.body, self._size = client, body, body.length or 0
        self._seekable = bool(body.length) and body.headers.get("Accept-Ranges") == "bytes"
        self._position = self._body_position = 0
        self._failure: SourceError | OSError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._failure and kind is not GeneratorExit:
            raise self._failure

    def seekable(self) -> bool:
        return self._seekable

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int) -> int:
        origins = {os.SEEK_CUR: self._position, os.SEEK_END: self._size}
        self._position = origins.get(whence, 0) + offset
        return self._position

    def read(self, size: int) -> bytes:
        try:
            return b"" if self._failure else self._read(size)
        except (SourceError, OSError) as error:
            self._failure = error
            return b""

    def _read(self, size: int) -> bytes:
        if self._position != self._body_position:
            if self._position >= self._size:
                return b""
            self.body = self._client.get(self.body.url, span=f"{self._position}-")
        data = self.body.read(size)
        self._position = self._body_position = self._position + len(data)
        return data


def joined(base: str, reference: str) -> str:
    """Return where a redirect or a playlist points, and refuse all but the web."""
    with suppress(ValueError):
        if (url := urljoin(base, reference.strip())).startswith(("http://", "https://")):
            return url
    raise receiving.no_video()


def _response_from(reader: io.BufferedReader) -> HTTPResponse:
    while (head := _tidied_head(reader)).startswith(b"HTTP/1.1 100"):
        pass
    source = SimpleNamespace(makefile=lambda _: io.BytesIO(head))
    response = HTTPResponse(cast(socket.socket, source), method="GET")
    try:
        response.begin()
    except HTTPException:
        raise receiving.no_video() from None
    response.fp = reader
    return response


def _tidied_head(reader: io.BufferedReader) -> bytes:
    """Read a reply's head as a browser would. Python drops every header after a bent one."""
    if not (start := reader.peek(1)[:5]):
        raise ConnectionResetError
    if not b"HTTP/".startswith(start):
        # The plainest cameras send their pictures with no head at all, as HTTP 0.9 did.
        return b"HTTP/1.0 200\r\n"
    first = reader.readline(_CHUNK)
    old, code = first.startswith(b"HTTP/1.0"), re.search(rb"\s(\d{3})", first)
    lines = [b"HTTP/1.%d %b" % (not old, code[1] if code else b"200")]
    for line in islice(iter(lambda: reader.readline(_CHUNK).rstrip(), b""), _MOST_HEADERS):
        if header := _HEADER.fullmatch(line):
            lines.append(b"%b: %b" % header.groups())
        elif line[:1].isspace():
            lines[-1] += line
    return b"\r\n".join([*lines, b""])
