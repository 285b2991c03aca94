"""Servers on this computer's loopback address, which stand for cameras and phones."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from eyesign.core.journal.evidence import jpeg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(answer):
    """`answer(request)` handles every request. Yields the server's `host:port`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                answer(self)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def reply(request, status=200, body=b""):
    request.send_response(status)
    request.send_header("Content-Length", str(len(body)))
    request.end_headers()
    request.wfile.write(body)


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
def mjpeg_camera(images, longest_s=200):
    """Plays 30 fps images at 15 fps, round and round, as a cheap network camera does."""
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
            picture = pictures[n % len(pictures)]
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n"
            request.wfile.write(head.encode() + picture + b"\r\n")
            time.sleep(1 / 15)

    with serving(answer) as address:
        try:
            yield address
        finally:
            closing.set()
