import socket
import time
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from urllib.parse import urlsplit

import pytest

from eyesign.core.errors import LoginError, SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.types import GapReason
from eyesign.core.video import streams
from eyesign.core.video.addresses import with_login
from eyesign.core.video.network import relay, rtsp
from eyesign.core.video.network.receiving import OPEN_S
from support.rtp import rtp_camera, rtp_pictures
from support.running import wait_until
from support.servers import free_port
from support.streams import AWKWARD, Lock, first_frames, gate, numbers_from, rtsp_camera
from support.videos import numbered

pytestmark = pytest.mark.usefixtures("patient")


def _free_udp_pair():
    first = free_port() // 2 * 2
    with suppress(OSError):
        for port in (first, first + 1):
            with socket.socket(type=socket.SOCK_DGRAM) as probe:
                probe.bind(("127.0.0.1", port))
        return first
    return None


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The port of one that takes both TCP and UDP, with no login."""
    port, rtp = free_port(), wait_until(_free_udp_pair)
    udp = {"rtpAddress": f"127.0.0.1:{rtp}", "rtcpAddress": f"127.0.0.1:{rtp + 1}"}
    folder, transports = tmp_path_factory.mktemp("rtsp"), ["tcp", "udp"]
    with rtsp_camera(folder, port, numbered(1000), None, 2, rtspTransports=transports, **udp):
        yield port


@pytest.fixture(autouse=True)
def _brief_analysis(monkeypatch):
    monkeypatch.setitem(rtsp._OPTIONS, "fpsprobesize", "0")


def plays(url):
    first, second = numbers_from(url, 2)
    return second == (first + 2) % 1000


def transports(requests):
    return ["tcp" if "/TCP" in each else "udp" for each in requests if each.startswith("SETUP")]


def test_a_real_server_takes_any_password_as_typed(tmp_path):
    # This server's RTSP takes no password with a colon. The gate's does.
    password = AWKWARD.replace(":", "")
    with rtsp_camera(tmp_path, port := free_port(), numbered(1000), password, 2):
        assert plays(with_login(f"rtsp://127.0.0.1:{port}/cot", "nurse", password))


@pytest.mark.parametrize(
    ("offered", "password"),
    [
        (["MD5"], AWKWARD),
        (["SHA-256"], AWKWARD),
        (["MD5", "SHA-256", "Basic"], AWKWARD),
        (["Basic"], "長い" * 10),
    ],
)
def test_each_login_opens_and_a_wrong_password_costs_one_try(server, offered, password):
    lock = Lock(password, *offered)
    with gate(server, lock.refusal) as (address, _):
        assert plays(with_login(f"rtsp://{address}/cot", "nurse", password))
        assert lock.failures == 0
        with pytest.raises(LoginError):
            first_frames(with_login(f"rtsp://{address}/cot", "nurse", password + "x"))
        assert lock.failures == 1


def test_an_unknown_login_is_not_called_a_wrong_password(server):
    with (
        gate(server, Lock("secret", "SHA3-256").refusal) as (address, _),
        pytest.raises(SourceError, match="unknown kind of login"),
    ):
        first_frames(f"rtsp://nurse:secret@{address}/cot")


@pytest.mark.parametrize("status", ["461 Unsupported Transport", "500 Internal Server Error"])
def test_udp_is_tried_when_tcp_is_refused_and_first_from_then_on(server, status):
    lock = Lock("secret", "SHA-256" if "500" in status else "MD5")

    def refusal(request):
        return lock.refusal(request) or ("/TCP" in request and status)

    with gate(server, refusal) as (address, requests):
        assert all(plays(f"rtsp://nurse:secret@{address}/cot") for _ in range(2))
    assert transports(requests) == ["tcp", "udp", "udp"]


def test_udp_is_tried_when_tcp_stays_silent(server, monkeypatch):
    def refusal(request):
        return request.startswith("PLAY") and transports(requests)[-1] == "tcp" and "200 OK"

    def hurried(url, udp):
        # Only the wait that is meant to run out is shortened.
        monkeypatch.setattr(rtsp, "OPEN_S", 120 if udp else 0.3)
        monkeypatch.setattr(rtsp, "READ_S", 120 if udp else 0.1)
        return relay.Relay(url, udp)

    def opens():
        # On a busy computer that wait may be over before the camera has said anything.
        with suppress(SourceError):
            return [plays(f"rtsp://{address}/cot")]

    monkeypatch.setattr(rtsp, "Relay", hurried)
    with gate(server, refusal) as (address, requests):
        assert wait_until(opens) == [True]
    assert "udp" in transports(requests)


def test_a_camera_that_has_served_tcp_is_not_moved_to_udp_by_a_stumble(server):
    booting = []

    def refusal(request):
        # The first session's TEARDOWN may still be on its way, and must not use up the stumble.
        return request.startswith("OPTIONS") and booting and booting.pop()

    with gate(server, refusal) as (address, requests):
        assert plays(f"rtsp://{address}/cot")
        booting.append("503 Service Unavailable")
        with pytest.raises(SourceError):
            first_frames(f"rtsp://{address}/cot")
    assert transports(requests) == ["tcp"]


def test_a_redirect_is_followed_and_the_login_stays_with_its_host(server):
    lock = Lock(AWKWARD, "MD5")
    with (
        gate(server, lock.refusal) as (place, _),
        gate(server, lambda _: f"302 Moved\r\nLocation: rtsp://{place}/cot") as (address, _),
    ):
        url = with_login(f"rtsp://{address}/old", "nurse", AWKWARD)
        assert plays(url)
        place = place.replace("127.0.0.1", "localhost")
        with pytest.raises(LoginError):
            first_frames(url)
        place = address
        with pytest.raises(SourceError, match="does not give video"):
            first_frames(url)
    assert lock.failures == 0


def test_a_silent_camera_is_named(monkeypatch):
    monkeypatch.setattr(rtsp, "OPEN_S", 0.2)
    monkeypatch.setattr(rtsp, "READ_S", 0.1)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(SourceError, match="does not answer"),
    ):
        first_frames(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/cot")


def test_a_slow_camera_is_given_time_to_open(server, monkeypatch):
    def waking(request):
        time.sleep(0.5 * request.startswith("DESCRIBE"))

    assert OPEN_S >= 15
    # Its waking takes longer than any silence may, once it plays.
    monkeypatch.setattr(rtsp, "READ_S", 0.2)
    with gate(server, waking) as (address, requests), suppress(SourceError):
        first_frames(f"rtsp://{address}/cot")
    assert [each.split()[0] for each in requests[:4]] == ["OPTIONS", "DESCRIBE", "SETUP", "PLAY"]


def test_a_second_look_knows_the_pictures_that_the_first_connection_gets(server):
    url, clock, seen = f"rtsp://127.0.0.1:{server}/cot", Clock(), set()
    with closing(streams.stream_frames(url, clock)) as frames:
        next(frames)
        look = streams._look_again(partial(rtsp.pictures, url, clock), clock)
        for frame in islice(frames, 1500):
            seen.add(streams._fingerprint(frame))
            if look.done() and look.result().keys() <= seen:
                break
    assert len(look.result()) > 1 and look.result().keys() <= seen
    refused = partial(rtsp.pictures, f"rtsp://127.0.0.1:{server}/other", clock)
    assert streams._look_again(refused, clock).result() == {}


def test_the_relay_lends_the_login_to_nobody_else(server):
    with gate(server, lambda _: None) as (address, requests):
        port = urlsplit(relay.Relay(f"rtsp://nurse:secret@{address}/cot").url).port
        with socket.create_connection(("127.0.0.1", port)) as other:
            other.sendall(f"DESCRIBE rtsp://{address}/cot RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
            assert other.recv(100) == b"" and requests == []


@pytest.mark.parametrize("challenge", ["", '\r\nWWW-Authenticate: Basic realm="Cot"'])
def test_a_refused_keep_alive_does_not_end_the_stream(server, challenge):
    def refusal(request):
        return "200 OK" if request.startswith("PLAY") else f"401 Unauthorized{challenge}"

    with gate(server, refusal) as (address, _):
        url = relay.Relay(f"rtsp://{address}/cot").url
        with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as player:
            for method, status in (("PLAY", b" 200 "), ("GET_PARAMETER", b" 401 ")):
                player.sendall(f"{method} {url} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
                assert status in player.recv(1000)


@pytest.mark.parametrize("size", [1, 3, 1000])
def test_the_relay_tells_messages_from_video_however_the_bytes_arrive(size):
    reply, packet = "RTSP/1.0 200 OK\r\ncontent-length : 4\r\n\r\n$\n\n\xff", b"$\0\0\3\n\n$"
    data = packet + reply.encode("latin-1") + b"\r\n" + packet + b"RTSP/1.0 200\n\n"
    held, taken = bytearray(), []
    for at in range(0, len(data), size):
        held += data[at : at + size]
        taken += relay._taken(held)
    assert taken == [packet, reply, packet, "RTSP/1.0 200\n\n"]


@pytest.mark.parametrize("transport", ["tcp", "udp"])
@pytest.mark.parametrize(("codec", "damaged"), [("hevc", 8), ("hevc", 6), ("h264", 8)])
def test_every_picture_from_a_lost_packet_to_the_next_keyframe_is_marked(codec, damaged, transport):
    pictures = rtp_pictures(codec)
    # FFmpeg itself notices neither a hole in H.265 nor a whole picture that H.264 lacks.
    del pictures[damaged][slice(1, 2) if codec == "hevc" else slice(None)]
    with rtp_camera(codec, pictures, transport) as url:
        faults = [frame.fault for frame in first_frames(url, 14)]
    whole = [None] * damaged + [GapReason.DAMAGED] * (12 - damaged) + [None] * 3
    # Where a whole picture is lost, the one before it may have lost its end.
    assert faults == (whole[:14] if codec == "hevc" else whole[1:])
