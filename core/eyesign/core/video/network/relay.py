"""Stands between FFmpeg and an RTSP camera, to do what FFmpeg cannot.

It answers every kind of login, holds the camera to its certificate, and marks where packets of
video were lost. FFmpeg talks to a port on this computer, which takes one connection that must name
a secret path. A request or a reply is text here, with a character for each byte, and a packet of
video is bytes.
"""

import re
import secrets
import select
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from eyesign.core.errors import SourceError
from eyesign.core.video import addresses
from eyesign.core.video.network.line import Line, escaped
from eyesign.core.video.network.logins import Login, challenges
from eyesign.core.video.network.receiving import LOSS_MARK, OPEN_S, no_video

_MOST_BYTES = 1 << 17
# A keyframe arrives in one burst, and UDP drops what does not fit.
_UDP_BUFFER = 4 << 20
# The longest that a read keeps a request waiting, when what came was only TLS's own traffic.
_TURN_S = 0.5
_BLANK_LINE, _LENGTH = re.compile(rb"\n\r?\n"), re.compile(rb"(?im)^content-length\s*:\s*(\d{1,5})")
_CHALLENGE = re.compile(r"(?im)^www-authenticate\s*:(.*)\n")
_TRANSPORT = re.compile(r"(?im)^transport\s*:[^\r\n]*")
_LOCATION = re.compile(r"(?im)^location\s*:\s*(\S+)")
_RTP_HEADER, _RTCP_TYPES = 12, range(200, 208)


class Relay:
    """Serves FFmpeg at `url`, on a thread that ends when FFmpeg hangs up.

    With `udp`, the camera is asked for its video by UDP, which is handed on as if it came by TCP.
    """

    def __init__(self, url: str, udp: bool = False) -> None:
        self._camera = Line(addresses.bare(url), OPEN_S, addresses.has_password(url)).socket
        self._camera.settimeout(_TURN_S)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(OPEN_S)
        self.url = f"rtsp://127.0.0.1:{self._listener.getsockname()[1]}/{secrets.token_hex()}"
        self.answered = False
        """The camera has replied to something."""
        self.failure: SourceError | None = None
        """Why the relay hung up, which FFmpeg cannot know."""
        self.moved_to = ""
        """Where the camera has redirected to, if that is why."""
        self._camera_url, self._login, self._udp = escaped(addresses.bare(url)), Login(url), udp
        self._request, self._resent, self._playing = "", True, False
        self._ports: list[socket.socket] = []
        """Where each track's video comes by UDP. The nth stands for TCP's channel 2n."""
        self._numbers: dict[int, int] = {}
        """Of the latest packet on each channel."""
        self._opened = ExitStack()
        threading.Thread(target=self._run, name="relay", daemon=True).start()

    def _run(self) -> None:
        # FFmpeg sees the connection end, and that is reported.
        with self._camera, self._opened, suppress(OSError):
            with self._listener:
                player = self._opened.enter_context(self._listener.accept()[0])
            player.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                self._carry(player)
            except SourceError as error:
                self.failure = error

    def _carry(self, player: socket.socket) -> None:
        if self.url.encode() not in (first := player.recv(_MOST_BYTES)):
            return
        held = {player: bytearray(first), self._camera: bytearray()}
        while True:
            if requests := b"".join(map(self._for_camera, _taken(held[player]))):
                self._camera.sendall(requests)
            player.sendall(b"".join(map(self._for_player, _taken(held[self._camera]))))
            # FFmpeg would throw away any video that came before the reply to its PLAY.
            for side in select.select([*held, *self._ports * self._playing], [], [])[0]:
                if side in self._ports:
                    player.sendall(b"".join(map(self._marked, self._datagrams(side))))
                    continue
                with suppress(TimeoutError):
                    # It asks for more than a record of TLS holds, so none hides from `select`.
                    if not (data := side.recv(_MOST_BYTES)):
                        return
                    held[side] += data

    def _for_camera(self, request: str | bytes) -> bytes:
        if isinstance(request, bytes):
            return b"" if self._udp else request
        if self._udp:
            request = _TRANSPORT.sub(lambda _: self._open_ports(), request)
        self._request, self._resent = request.replace(self.url, self._camera_url, 1), False
        return self._signed()

    def _signed(self) -> bytes:
        """Return the latest request with the login added."""
        first, rest = self._request.split("\n", 1)
        method, _, target = first.rpartition(" ")[0].partition(" ")
        return f"{first}\n{self._login.header(method, target)}{rest}".encode("latin-1")

    def _for_player(self, reply: str | bytes) -> bytes:
        if isinstance(reply, bytes):
            return self._marked(reply)
        self.answered = True
        if re.match(r"\S+ +401", reply) and not self._resent:
            try:
                self._login.learn(challenges(_CHALLENGE.findall(reply)))
            except SourceError:
                # A camera that refuses only a keep-alive may well play on.
                if not self._playing:
                    raise
            else:
                self._camera.sendall(self._signed())
                self._resent = True
                return b""
        if re.match(r"\S+ +30\d", reply) and (place := _LOCATION.search(reply)):
            # FFmpeg would go there by itself, past the relay.
            self.moved_to = place[1]
            raise no_video()
        self._playing |= self._request.startswith("PLAY")
        if self._ports:
            reply = _TRANSPORT.sub(lambda line: self._as_tcp(line[0]), reply)
        # Given a challenge, FFmpeg would ask again, and spend one more of the camera's tries.
        return _CHALLENGE.sub("", reply).encode("latin-1")

    def _marked(self, packet: bytes) -> bytes:
        """Return an interleaved packet, after one of `LOSS_MARK` if its number shows a loss."""
        channel, header = packet[1], packet[4 : 4 + _RTP_HEADER]
        if channel % 2 or len(header) < _RTP_HEADER or header[1] in _RTCP_TYPES:
            return packet
        number, before = int.from_bytes(header[2:4]), self._numbers.get(channel)
        self._numbers[channel] = number
        if before is None or number == (before + 1) % 65536:
            return packet
        # It has the same type, time and source, but no extension, padding or end-of-picture bit.
        mark = bytes([0x80, header[1] & 0x7F]) + header[2:] + LOSS_MARK
        return _interleaved(channel, mark) + packet

    def _open_ports(self) -> str:
        """Open an even port for video and the next for its reports, and return their header."""
        family, own = self._camera.family, self._camera.getsockname()[0]
        while True:
            with ExitStack() as pair:
                video = pair.enter_context(socket.socket(family, socket.SOCK_DGRAM))
                reports = pair.enter_context(socket.socket(family, socket.SOCK_DGRAM))
                video.bind((own, 0))
                if (port := video.getsockname()[1]) % 2 == 0:
                    with suppress(OSError):
                        reports.bind((own, port + 1))
                        self._opened.enter_context(pair.pop_all())
                        break
        # macOS refuses a size over its limit, where others give what they can.
        with suppress(OSError):
            video.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _UDP_BUFFER)
        video.setblocking(False)
        self._ports.append(video)
        return f"Transport: RTP/AVP;unicast;client_port={port}-{port + 1}"

    def _as_tcp(self, granted: str) -> str:
        """Return the header that FFmpeg expects, in place of the camera's for UDP."""
        with suppress(OSError, OverflowError):
            for port in re.findall(r"server_port=(\d+)", granted):
                # An empty packet, so that a firewall takes the video for an answer.
                camera = self._camera.getpeername()[0], int(port)
                self._ports[-1].sendto(b"\x80".ljust(_RTP_HEADER, b"\0"), camera)
        channel = 2 * (len(self._ports) - 1)
        return f"Transport: RTP/AVP/TCP;unicast;interleaved={channel}-{channel + 1}"

    def _datagrams(self, port: socket.socket) -> Iterator[bytes]:
        """Yield what the camera has sent to a port, as interleaved packets."""
        camera, channel = self._camera.getpeername()[0], 2 * self._ports.index(port)
        # Windows reports here that the empty packet was turned away.
        with suppress(BlockingIOError, ConnectionError):
            for _ in range(256):
                data, sender = port.recvfrom(65535)
                if sender[0] == camera:
                    yield _interleaved(channel, data)


def _interleaved(channel: int, data: bytes) -> bytes:
    return b"$" + bytes([channel]) + len(data).to_bytes(2) + data


def _taken(held: bytearray) -> Iterator[str | bytes]:
    """Take each whole message or packet from the start of what has come."""
    while held:
        if is_packet := held.startswith(b"$"):
            end = 4 + int.from_bytes(held[2:4])
        elif held[:1].isspace():
            del held[0]
            continue
        elif blank := _BLANK_LINE.search(held):
            length = _LENGTH.search(held, 0, blank.end())
            end = blank.end() + (int(length[1]) if length else 0)
        else:
            break
        if end > len(held):
            break
        yield bytes(held[:end]) if is_packet else held[:end].decode("latin-1")
        del held[:end]
    if len(held) > _MOST_BYTES:
        raise no_video()
