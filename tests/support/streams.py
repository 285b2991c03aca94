"""Network cameras on loopback: a real RTSP server, a gate before it, and an HLS camera."""

import base64
import hashlib
import io
import itertools
import json
import re
import socket
import socketserver
import ssl
import threading
import time
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from ipaddress import ip_address
from types import SimpleNamespace

import av
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from eyesign.core.journal.evidence import jpeg
from eyesign.core.system.clock import Clock
from eyesign.core.video.streams import stream_frames
from support.servers import listening, program, reply, running, serving
from support.videos import number_in, numbered

AWKWARD = 'p@ss:w/r#d? %20+"\\ あ&'
_QUICK = {"preset": "ultrafast", "tune": "zerolatency"}


def first_frames(url, count=3):
    with closing(stream_frames(url, Clock())) as frames:
        return list(itertools.islice(frames, count))


def numbers_from(url, count):
    """What `numbered` images show, or else their fault."""
    return [frame.fault or number_in(frame.image) for frame in first_frames(url, count)]


@contextmanager
def rtsp_camera(folder, port, images, password, keyframes=15, stamped_fps=15, **settings):
    """A real server, fed 30 fps images round and round. It is killed at the end.

    `nurse` reads `/cot` with the password, and anybody does if it is None.
    """
    secret = base64.b64encode(hashlib.sha256((password or "").encode()).digest()).decode()
    reader = {"user": "nurse", "pass": f"sha256:{secret}"} if password else {"user": "any"}
    config = dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {
        "logLevel": "error",
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        **dict.fromkeys(("readTimeout", "writeTimeout"), "120s"),
        "authInternalUsers": [
            {"user": "any", "permissions": [{"action": "publish"}]},
            reader | {"permissions": [{"action": "read"}]},
        ],
        "paths": {"cot": {}},
    }
    (folder / "server.yml").write_text(json.dumps(config | settings))
    publishing = threading.Event()

    def publish():
        url, options = f"rtsp://127.0.0.1:{port}/cot", {"rtsp_transport": "tcp"}
        with (
            suppress(av.FFmpegError),
            av.open(url, "w", format="rtsp", container_options=options) as out,
        ):
            stream = out.add_stream("h264", stamped_fps, _QUICK | {"g": str(keyframes)})
            stream.height, stream.width = images[0].shape[:2]
            began = time.monotonic()
            for n, image in enumerate(itertools.cycle(images[::2])):
                out.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
                publishing.set()
                time.sleep(max(0, began + n / 15 - time.monotonic()))

    # It opens these after the RTSP port, and in this order.
    last = settings.get("hlsAddress") or settings.get("rtspsAddress") or f":{port}"
    with running([program("mediamtx"), "server.yml"], int(last.split(":")[1]), cwd=folder):
        threading.Thread(target=publish, daemon=True).start()
        assert publishing.wait(60)
        yield


def certificate(folder, tls=None):
    """Write a new self-signed `camera.pem`, and have a server's context show it from now on."""
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=camera")
    days = (now - timedelta(days=2), now + timedelta(days=2))
    made = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *days)
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    signed = made.add_extension(hosts, False).sign(key, hashes.SHA256())
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "camera.pem").write_bytes(signed.public_bytes(Encoding.PEM) + secret)
    tls = tls or ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "camera.pem")
    return tls


class Lock:
    """A camera's check of `nurse`'s password. It counts the wrong ones, as cameras do."""

    def __init__(self, password, *algorithms):
        self.password, self.algorithms = password, algorithms
        self.nonce, self.failures = "first", 0

    def challenges(self):
        digest = f'Digest realm="Cot, upstairs", qop="auth,auth-int", nonce="{self.nonce}"'
        return [
            'Basic realm="Cot"' if each == "Basic" else f"{digest}, algorithm={each}"
            for each in self.algorithms
        ]

    def opens(self, method, uri, authorization):
        if not authorization:
            return False
        scheme, _, given = authorization.partition(" ")
        if scheme == "Basic":
            right = base64.b64decode(given).decode() == f"nurse:{self.password}"
        else:
            got = {k: v.strip('"') for k, v in re.findall(r'(\w+)=("[^"]*"|[^,]*)', given)}
            if got["nonce"] != self.nonce:
                return False
            scheme = got["algorithm"]

            def hashed(text):
                return hashlib.new(scheme.replace("-", "").lower(), text.encode()).hexdigest()

            secret = hashed(f"nurse:Cot, upstairs:{self.password}")
            salt = f"{self.nonce}:{got['nc']}:{got['cnonce']}:auth"
            right = got["response"] == hashed(f"{secret}:{salt}:{hashed(f'{method}:{uri}')}")
        self.failures += not right
        return right and scheme in self.algorithms

    def guarding(self, answer):
        """For `serving`."""

        def guarded(request):
            if self.opens("GET", request.path, request.headers["Authorization"]):
                return answer(request)
            request.send_response(401)
            for challenge in self.challenges():
                request.send_header("WWW-Authenticate", challenge)
            request.send_header("Content-Length", "0")
            return request.end_headers()

        return guarded

    def refusal(self, request):
        """For `gate`."""
        method, uri, _ = request.split(" ", 2)
        given = re.search("Authorization: (.*)\r", request)
        if self.opens(method, uri, given and given[1]):
            return None
        return "401 Unauthorized" + "".join(f"\r\nWWW-Authenticate: {c}" for c in self.challenges())


@contextmanager
def gate(port, refusal):
    """Stands before an RTSP server. `refusal(request)` may give a reply in the server's place.

    Yields its address, and the list of requests that it has had.
    """
    requests = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
                threading.Thread(target=self.carry_back, args=(server,), daemon=True).start()
                while start := self.rfile.read(1):
                    if start == b"$":
                        self.rfile.read(int.from_bytes(self.rfile.read(3)[1:]))
                        continue
                    request = start + b"".join(iter(self.next_line, b"")) + b"\r\n"
                    requests.append(text := request.decode())
                    if status := refusal(text):
                        number = re.search(r"CSeq: \d+", text)[0]
                        self.wfile.write(f"RTSP/1.0 {status}\r\n{number}\r\n\r\n".encode())
                    else:
                        server.sendall(request)
                server.shutdown(socket.SHUT_RDWR)

        def next_line(self):
            return b"" if (line := self.rfile.readline()) == b"\r\n" else line

        def carry_back(self, server):
            with suppress(OSError):
                while data := server.recv(65536):
                    self.request.sendall(data)

    with listening(Handler) as address:
        yield address, requests


def segment_of(images):
    """At 15 fps."""
    with av.open(data := io.BytesIO(), "w", "mpegts") as out:
        stream = out.add_stream("h264", 15, _QUICK)
        stream.height, stream.width = images[0].shape[:2]
        for image in images:
            out.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
    return data.getvalue()


@contextmanager
def hls_camera(images, each=6, guard=lambda answer: answer):
    """Films 15 fps images round and round, `each` to a segment. Three are filmed from the start.

    Yields its `url`, and when its first image was `filmed`. It lists no more than `most`
    segments, and ends the list with `ending`.
    """
    segment = cache(lambda number: segment_of(images[number * each :][:each]))
    length_s = each / 15
    camera = SimpleNamespace(most=10**6, ending="", filmed=Clock().now() - 3 * length_s)

    def answer(request):
        if request.path == "/live":
            variants = {"sound": "", "huge": "3840x2160", "hd/list": "1280x720", "tiny": "320x180"}
            lines = [
                f"#EXT-X-STREAM-INF:BANDWIDTH=1{size and ',RESOLUTION='}{size}\n{name}"
                for name, size in variants.items()
            ]
        elif request.path == "/hd/list":
            end = min(camera.most, int((Clock().now() - camera.filmed) / length_s))
            # The first has always left the list, and a slow test is never left behind.
            lines = [f"#EXT-X-MEDIA-SEQUENCE:{(first := max(1, end - 300))}"]
            lines += [f"#EXTINF:{length_s:.3f},\n{n}.ts" for n in range(first, end)]
            lines += [camera.ending]
        else:
            number = int(re.fullmatch(r"/hd/(\d+)\.ts", request.path)[1])
            return reply(request, body=segment(number % (len(images) // each)))
        return reply(request, body="\n".join(["#EXTM3U", *lines]).encode())

    with serving(guard(answer)) as address:
        camera.url = f"http://{address}/live"
        yield camera


def snapshots(asked):
    """An answer that gives a new picture each time, and lists the paths that were `asked`."""
    images = itertools.cycle(numbered(60))

    def answer(request):
        asked.append(request.path)
        reply(request, body=jpeg(next(images)))

    return answer
