"""Servers on this computer's loopback address, which stand for cameras and phones."""

import io
import itertools
import os
import secrets
import shutil
import socket
import socketserver
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler

import av
import numpy as np
import pytest

from eyesign.app.present.tones import RATE
from eyesign.core.journal.evidence import jpeg
from support.running import wait_until


def free_port():
    """Below those that the system hands out, so that no other socket is given it meanwhile."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


@contextmanager
def listening(handler, tls=None):
    """Serves each connection on a thread, with a `socketserver` handler. Yields its `host:port`."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def serving(answer, tls=None):
    """`answer(request)` handles every request. Yields the server's `host:port`.

    With a context for `tls`, it speaks HTTPS.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                answer(self)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    return listening(Handler, tls)


def reply(request, status=200, body=b""):
    request.send_response(status)
    request.send_header("Content-Length", str(len(body)))
    request.end_headers()
    request.wfile.write(body)


def endless(data, paths=None):
    """An answer with no length, as a live stream's is."""

    def answer(request):
        request.send_response(200 if request.path in (paths or [request.path]) else 404)
        request.end_headers()
        request.wfile.write(data)

    return answer


@contextmanager
def inbox(refusals=0):
    """Yields an address and the list of bodies that it has accepted, after refusing some."""
    bodies, tries = [], iter(range(10_000))

    def answer(request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        accepted = next(tries) >= refusals
        bodies.extend([body] if accepted else [])
        reply(request, 200 if accepted else 500)

    with serving(answer) as address:
        yield address, bodies


@contextmanager
def mjpeg_camera(images, longest_s=200, interlude=()):
    """Plays 30 fps images at 15 fps, round and round, as a cheap network camera does.

    Images that are put in the list `interlude` are shown first, each once. Only add to it.
    """
    noise = np.random.default_rng(0)
    pictures = [jpeg(i ^ noise.integers(4, size=i.shape, dtype=np.uint8)) for i in images[::2]]
    closing = threading.Event()

    def answer(request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        for n in range(15 * longest_s):
            if closing.is_set():
                return
            picture = jpeg(interlude.pop(0)) if interlude else pictures[n % len(pictures)]
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n"
            request.wfile.write(head.encode() + picture + b"\r\n")
            time.sleep(1 / 15)

    with serving(answer) as address:
        try:
            yield address
        finally:
            closing.set()


def program(name):
    if not (found := shutil.which(name)):
        required = os.environ.get("EYESIGN_REQUIRE_DATA") == "1"
        (pytest.fail if required else pytest.skip)(f"{name} is not installed")
    return found


@contextmanager
def running(command, port, **options):
    """A real server, from when it listens until the end."""

    def is_up():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, **options) as server:
        try:
            wait_until(is_up)
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def mqtt_broker(folder, port, password):
    """Mosquitto, which lets `nurse` in with this password."""
    passwords, config = folder / "passwords", folder / "broker.conf"
    passwords.unlink(missing_ok=True)
    add = [program("mosquitto_passwd"), "-c", "-b", passwords, "nurse", password]
    subprocess.run(add, check=True)
    # It changes user only if started as root, and could then not read the passwords.
    lines = [f"listener {port} 127.0.0.1", f"password_file {passwords}", "user root"]
    config.write_text("\n".join([*lines, ""]))
    with running([program("mosquitto"), "-c", config], port) as address:
        yield address


@contextmanager
def loudspeaker(folder, name):
    """A PulseAudio server with one sink. Yields the variables that lead a client to it."""
    port = free_port()
    sink = f"sink_name={name} sink_properties=device.description={name}"
    modules = [
        f"module-native-protocol-tcp listen=127.0.0.1 port={port} auth-anonymous=1",
        f"module-null-sink {sink} rate={RATE} norewinds=1",
    ]
    private = ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH")
    own = dict.fromkeys(private, str(folder))
    own |= {"PULSE_SERVER": f"127.0.0.1:{port}", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    command = [program("pulseaudio"), "-n", "--exit-idle-time=-1", "--disable-shm"]
    with running([*command, *(f"--load={each}" for each in modules)], port, env=os.environ | own):
        yield own


def far_away(address, delay_s):
    """Yields an address from which bytes take this long to reach that one, and to come back."""

    def carry(source, target):
        with suppress(OSError), source:
            while data := source.recv(65536):
                time.sleep(delay_s)
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            far = socket.create_connection(("127.0.0.1", int(address.partition(":")[2])))
            back = threading.Thread(target=carry, args=(far.dup(), self.request), daemon=True)
            back.start()
            with far:
                carry(self.request.dup(), far)
                back.join(5)

    return listening(Relay)


@contextmanager
def mpegts_camera(images, share=lambda: 1):
    """A live camera at 15 fps, on a link that carries only `share()` of that. Nothing is dropped.

    Yields its address, and a list that grows with each connection.
    """
    closing, connections = threading.Event(), []

    def answer(request):
        connections.append(time.monotonic())
        request.send_response(200)
        request.end_headers()
        muxed = io.BytesIO()
        with av.open(muxed, "w", "mpegts", container_options={"flush_packets": "1"}) as out:
            options = {"preset": "ultrafast", "tune": "zerolatency", "g": "15"}
            stream = out.add_stream("h264", 15, options)
            stream.height, stream.width = images[0].shape[:2]
            sent = began = time.monotonic()
            for n, image in enumerate(itertools.cycle(images[::2])):
                sent = max(began + n / 15, sent + 1 / 15 / share())
                if closing.wait(max(0, sent - time.monotonic())):
                    return
                out.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
                request.wfile.write(muxed.getvalue())
                muxed.seek(0)
                muxed.truncate()

    with serving(answer) as address:
        try:
            yield address, connections
        finally:
            closing.set()
