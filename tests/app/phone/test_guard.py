"""Who gets in, and what a client can cost."""

import json
import re
import socket
import ssl
from contextlib import ExitStack, closing, suppress

import pytest

from eyesign.app.phone import connections, guard, paired
from eyesign.app.phone.connections import MAX_CONNECTIONS, Pace
from eyesign.app.phone.guard import MAX_REQUEST_BYTES
from eyesign.app.phone.paired import LIFE_S, MAX_WRONG, WRONG_WITHIN_S
from eyesign.core.monitor.alarms import Tone
from eyesign.core.system import paths
from support.phones import trusting
from support.running import wait_until

PRIVATE = [
    ("GET", "/"),
    ("GET", "/api/state"),
    ("GET", "/api/beds/1/picture"),
    ("POST", "/api/beds/1/acknowledge"),
    ("POST", "/api/beds/1/note"),
    ("POST", "/api/sound-pause"),
    ("GET", "/api/tonight"),
    ("GET", "/api/night"),
    ("POST", "/api/night/handover"),
    ("POST", "/api/notes/1/undo"),
    ("GET", "/api/episodes/1/before"),
    ("POST", "/api/episodes/1/verdict"),
    ("POST", "/api/phone/name"),
    ("GET", "/api/beds/1/replay"),
    ("GET", "/api/beds/1/medicines"),
    ("POST", "/api/beds/1/face"),
    ("POST", "/api/alarms/verdict"),
    ("POST", "/api/duty"),
    ("POST", "/api/test-alarm"),
    ("GET", "/eyesign.crt"),
    ("GET", "/no/such/page"),
    ("DELETE", "/api/state"),
]


def plain(ward):
    host, port = ward.address.split(":")
    return socket.create_connection((host, int(port)), timeout=60)


def is_cut(connection):
    try:
        return connection.recv(1) == b""
    except (ConnectionError, ssl.SSLError):
        return True


def test_without_a_true_cookie_only_static_files_are_served(ward):
    phone, stranger = ward.phone(), ward.stranger()
    stored_hash = paired.everyone()[0].id
    for stranger.cookie in ("", phone.cookie + "x", f"{guard.COOKIE}={stored_hash}"):
        statuses = {route: stranger.send(*route, body="{}").status for route in PRIVATE}
        assert statuses == dict.fromkeys(PRIVATE, 401)
    assert stranger.get("/static/main.js").headers["Content-Type"].startswith("text/javascript")
    assert stranger.get("/static/..%2feyesign_ja.ts").status == 404
    assert phone.get("/").status == 200


def test_a_code_works_once_and_only_its_hash_is_stored(ward, home):
    link, first, second = ward.link(), ward.stranger(), ward.stranger()
    assert first.send("HEAD", "/pair/" + link.rpartition("/")[2]).status == 401
    attributes = first.pair(link).headers["Set-Cookie"].split("; ")
    assert {"Secure", "HttpOnly", "SameSite=Strict", "Path=/"} <= set(attributes)
    assert first.read()["phone"] == "Phone 1"
    assert second.pair(link).status == 403 and not second.cookie
    # Opening the used link again on the same phone only leads to the page.
    assert first.pair(link).status == 303 and len(paired.everyone()) == 1
    token = first.cookie.partition("=")[2]
    for path in (path for path in home.rglob("*") if path.is_file()):
        assert token not in path.name and token.encode() not in path.read_bytes()


@pytest.mark.posix
def test_the_key_and_the_phones_are_their_owners_alone(ward):
    ward.phone()
    modes = [path.stat().st_mode & 0o777 for path in paths.phones().iterdir()]
    assert modes == [0o600] * 3


def test_a_code_expires_after_ten_minutes(ward):
    link = ward.link()
    ward.bedside.clock.time += LIFE_S - 1
    assert ward.link() == link
    ward.bedside.clock.time += 1
    assert ward.stranger().pair(link).status == 403 and LIFE_S == 600


def test_wrong_codes_bar_their_sender_for_a_minute(ward):
    stranger = ward.stranger()
    assert {stranger.get(f"/pair/{n}%ff").status for n in range(MAX_WRONG)} == {403}
    assert stranger.pair(ward.link()).status == 429
    ward.bedside.clock.time += WRONG_WITHIN_S
    assert stranger.pair(ward.link()).status == 303


def test_there_is_a_limit_to_the_phones(ward):
    for _ in range(paired.MAX_PHONES):
        paired.add(ward.address)
    answer = ward.stranger().pair(ward.link())
    assert answer.status == 409 and b"Remove one first" in answer.body


def test_a_removed_phone_is_cut_off_even_on_an_open_connection(ward):
    first, second = ward.phone(), ward.phone()
    with closing(first.connect()) as kept:
        assert first.send("GET", "/api/state", over=kept).status == 200
        paired.remove(paired.everyone()[0])
        assert first.send("GET", "/api/state", over=kept).status == 401
    assert second.read()["phone"] == "Phone 2"


def test_another_host_or_origin_is_refused(ward):
    phone, body = ward.phone(), json.dumps({"paused": True})
    port = ward.address.partition(":")[2]
    for host in (f"elsewhere.invalid:{port}", "127.0.0.1:1", "127.0.0.1", "*:" + port):
        assert phone.get("/api/state", Host=host).status == 403
    for origin in (None, "null", "https://elsewhere.invalid", f"http://{ward.address}"):
        assert phone.send("POST", "/api/sound-pause", body, Origin=origin).status == 403
    assert phone.get("/api/state", Origin="https://127.0.0.1:1").status == 403
    ward.bedside.sync()
    assert phone.read(Host=f"localhost:{port}")["sound_pause_left_s"] == 0


def test_every_answer_carries_the_policy(ward):
    phone = ward.phone()
    for answer in (phone.get("/"), phone.get("/api/state"), ward.stranger().get("/api/state")):
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and not re.search(r"unsafe|\*|http", policy)
        assert answer.headers["Cache-Control"] == "no-store"
        assert "Access-Control-Allow-Origin" not in answer.headers


def test_without_tls_nothing_is_said_but_to_use_it(ward):
    with plain(ward) as connection, connection.makefile("rb") as answer:
        connection.sendall(f"GET /api/state HTTP/1.1\r\nHost: {ward.address}\r\n\r\n".encode())
        assert answer.read().endswith(b"Change http:// to https:// in the address.</h1>")


def test_an_old_connection_is_closed_so_that_a_lapsed_certificate_shows(ward, monkeypatch):
    phone = ward.phone()
    assert phone.get("/api/state").headers["Connection"] != "close"
    monkeypatch.setattr(connections, "LIFE_S", 0)
    assert phone.get("/api/state").headers["Connection"] == "close"


def test_large_and_malformed_requests_are_refused_quietly(ward, caplog):
    phone, large = ward.phone(), "x" * (MAX_REQUEST_BYTES + 1)
    assert phone.post("/api/phone/name", name=large).status == 413
    assert phone.get("/api/state", X_Padding=large).status == 400
    for body in ("", "[]", "{", "[" * 5000, '{"name": 5}', b"\xff\xfe\xfd"):
        assert phone.send("POST", "/api/phone/name", body).status == 400
    assert phone.read()["phone"] == "Phone 1" and not caplog.records


def test_stalled_connections_give_way_to_a_phone_and_hold_up_no_alarm(ward, calm, squeeze):
    phone, cot = ward.phone(), ward.bedside.plug_in()
    with ExitStack() as stack:
        kept = stack.enter_context(closing(phone.connect()))
        phone.send("GET", "/api/state", over=kept)
        stalled = [stack.enter_context(plain(ward)) for _ in range(MAX_CONNECTIONS + 10)]
        assert is_cut(stalled[0])
        ward.bedside.play(cot, calm[:16] + squeeze)
        assert Tone.CHIME in ward.bedside.events()
        assert phone.read()["beds"][0]["state"] == "alert"


def test_a_stalled_handshake_or_body_is_given_up(ward, monkeypatch):
    phone = ward.phone()
    monkeypatch.setattr(guard, "PATIENCE_S", 0.1)
    assert phone.send("POST", "/api/phone/name", Content_Length="9").status == 408

    def shake_hands():
        """A busy computer may take longer than the server waits."""
        with suppress(OSError):
            return trusting().wrap_socket(plain(ward), server_hostname="127.0.0.1")

    monkeypatch.setattr(connections, "PATIENCE_S", 1.0)
    with plain(ward) as silent, wait_until(shake_hands) as dribbling:
        with suppress(OSError):
            dribbling.sendall(b"GET / HT")
        assert is_cut(silent) and is_cut(dribbling)


def test_a_flood_waits_its_turn_and_then_is_turned_away():
    pace = Pace(a_second=10, burst=5)
    delays = [pace.delay_s(100.0) for _ in range(40)]
    assert delays[:7] == pytest.approx([0, 0, 0, 0, 0, 0.1, 0.2])
    assert max(filter(None, delays)) < 2.2 and delays[-10:] == [None] * 10
    assert pace.delay_s(103.0) == 0
