"""An RTSP camera that sends the very packets that a test gives it."""

import itertools
import re
import socket
import socketserver
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache

import av
import numpy as np

from support.servers import listening

_PIECE = 300


@cache
def encoded(codec):
    """Eighteen pictures of noise, with a keyframe in every six."""
    encoder = av.CodecContext.create({"hevc": "libx265", "h264": "libx264"}[codec], "w")
    encoder.width, encoder.height, encoder.pix_fmt = 64, 64, "yuv420p"
    encoder.time_base, encoder.thread_count = Fraction(1, 15), 1
    own = "keyint=6:min-keyint=6:scenecut=0:open-gop=0:repeat-headers=1:qp=25"
    quiet = ":log-level=none:pools=none:wpp=0:info=0"
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency"} | (
        {"x265-params": own + quiet} if codec == "hevc" else {"x264-params": own}
    )
    noise, packets = np.random.default_rng(0), []
    for n in range(18):
        frame = av.VideoFrame.from_ndarray(noise.integers(256, size=(64, 64, 3), dtype=np.uint8))
        frame.pts = n
        packets += map(bytes, encoder.encode(frame))
    return packets


def rtp_pictures(codec):
    """For each picture, the RTP packets of its slice. Its parameters go with the first."""
    numbers, pictures = itertools.count(65500), []
    for n, data in enumerate(encoded(codec)):
        units = [unit.rstrip(b"\0") for unit in data.split(b"\0\0\1")[1:]]
        payloads = [*units[:-1], *_fragments(codec, units[-1])]
        head = (6000 * n).to_bytes(4) + b"cot!"
        packets = [b"\x80\x60" + (next(numbers) % 65536).to_bytes(2) + head + p for p in payloads]
        first = len(units)
        pictures.append([packets[:first], *([each] for each in packets[first:])])
    return pictures


def _fragments(codec, unit):
    if codec == "hevc":
        head, kind, body = bytes([49 << 1, 1]), unit[0] >> 1, unit[2:]
    else:
        head, kind, body = bytes([unit[0] & 0x60 | 28]), unit[0] & 0x1F, unit[1:]
    for at in range(0, len(body), _PIECE):
        edges = 0x80 * (at == 0) | 0x40 * (at + _PIECE >= len(body))
        yield head + bytes([edges | kind]) + body[at : at + _PIECE]


@contextmanager
def rtp_camera(codec, pictures, transport):
    """Yields its address. It serves only this `transport`, and sends everything at once."""
    name = {"hevc": "H265", "h264": "H264"}[codec]
    sdp = f"v=0\r\ns=cot\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 {name}/90000\r\n"
    packets = [each for picture in pictures for group in picture for each in group]

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as self.udp:
                lines = (line.decode() for line in self.rfile)
                while request := "".join(itertools.takewhile(str.strip, lines)):
                    self.answer(request)

        def answer(self, request):
            status, body = "200 OK", sdp * request.startswith("DESCRIBE")
            if request.startswith("SETUP"):
                self.asked = re.search("Transport: .*\r", request)[0]
                takes = ("/TCP" in self.asked) == (transport == "tcp")
                status = f"200 OK\r\n{self.asked}\nSession: 1" if takes else "461 No"
            number = re.search(r"CSeq: \d+", request)[0]
            head = f"RTSP/1.0 {status}\r\n{number}\r\nContent-Length: {len(body)}\r\n\r\n"
            self.wfile.write((head + body).encode())
            for packet in packets * request.startswith("PLAY"):
                self.send(packet)

        def send(self, packet):
            if port := re.search(r"client_port=(\d+)", self.asked):
                self.udp.sendto(packet, ("127.0.0.1", int(port[1])))
            else:
                self.wfile.write(b"$\0" + len(packet).to_bytes(2) + packet)

    with listening(Handler) as address:
        yield f"rtsp://{address}/cot"
