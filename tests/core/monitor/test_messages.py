"""Messages to other rooms, against real servers on this computer."""

import json
import threading
import urllib.request
from contextlib import contextmanager
from queue import SimpleQueue
from urllib.parse import parse_qsl

import pytest
from paho.mqtt import client as mqtt

from eyesign.app.services import locked_phones
from eyesign.core.monitor import messages, notifier
from eyesign.core.monitor.alarms import Reminder
from eyesign.core.monitor.recipients import Message, Outcome, Recipient, refusal_of
from eyesign.core.monitor.snapshot import Grade
from eyesign.core.settings import Settings
from support.running import wait_until
from support.servers import (
    far_away,
    free_port,
    inbox,
    mqtt_broker,
    program,
    reply,
    running,
    serving,
)

ALERT = messages.test("Squeeze", Settings(notify_with_picture=True))
CALM = Message("eyesign", "Watching again", urgent=False)


def test_messages_keep_their_order_through_an_outage(monkeypatch):
    monkeypatch.setattr(notifier, "RETRY_AFTER_S", (0.01,))
    rooms, texts = notifier.Notifier(), ["lost", "back", "lost again"]
    with inbox(refusals=8) as (phone, bodies):
        for text in texts:
            rooms.notify([f"json://{phone}"], Message("eyesign", text))
        wait_until(lambda: len(bodies) == 3)
        rooms.stop()
    assert [json.loads(body)["message"] for body in bodies] == texts


def test_a_removed_address_gets_nothing_that_was_waiting_for_it():
    rooms = notifier.Notifier()
    with inbox(refusals=10**6) as (phone, _):
        rooms.notify([url := f"json://{phone}"], CALM)
        wait_until(lambda: next(rooms.checks([url])).way.works is False)
        [line] = rooms._lines[url].values()
        rooms.prepare([], None)
        wait_until(lambda: not line.thread.is_alive())
    rooms.stop()


@pytest.mark.parametrize("address", ["gotify://{}/token", "bark://{}/key"])
def test_a_server_that_has_gone_is_noticed_with_no_message(address):
    with serving(reply) as server:
        recipient = Recipient(address.format(server))
        assert recipient.answers()
    assert not recipient.answers()


def test_home_assistant_gets_the_words_alone_and_no_fault_is_made_of_that():
    with inbox() as (server, bodies):
        url = f"hassio://{server}/notify.mobile_app_pixel?accesstoken=a.b"
        assert notifier.try_now(url, ALERT) is None
    assert [json.loads(body)["message"] for body in bodies] == ["Squeeze"]


@pytest.mark.parametrize(
    ("url", "priority"),
    [
        ("gotify://127.0.0.1/token", 8),
        (f"pover://{'u' * 30}@{'a' * 30}?sound=siren", 2),
        ("ntfy://127.0.0.1:1/cot", "max"),
        ("ntfy://127.0.0.1:1/cot?Priority=low", "low"),
    ],
)
def test_an_alert_has_a_waking_priority_unless_the_user_chose_one(url, priority):
    assert Recipient(url).service(urgent=True).priority == priority
    assert Recipient(url).service(urgent=False).priority in ("low", 0, -1)


@contextmanager
def ntfy(folder, pictures):
    port = free_port()
    command = [
        program("ntfy"),
        "serve",
        "--visitor-request-limit-burst=100000",
        # Its cache in memory fails a request that meets another.
        f"--cache-file={folder / f'{port}.db'}",
        "--listen-http",
        f"127.0.0.1:{port}",
    ]
    if pictures:
        command += ["--base-url", f"http://127.0.0.1:{port}", "--attachment-cache-dir", folder]
    with running(command, port) as address:
        yield address


@pytest.mark.parametrize("pictures", [True, False])
def test_ntfy_gets_an_urgent_alert_whether_or_not_it_takes_pictures(pictures, tmp_path):
    with ntfy(tmp_path, pictures) as address:
        problem = notifier.try_now(f"ntfy://{address}/cot?mode=private", ALERT)
        with urllib.request.urlopen(f"http://{address}/cot/json?poll=1") as polled:
            [arrived] = map(json.loads, polled)
    assert (arrived["message"], arrived["priority"]) == ("Squeeze", 5)
    assert ("attachment" in arrived) == pictures == (problem is None)
    assert pictures or "not its picture" in problem.text


def test_ntfy_is_proved_quietly_and_a_refused_topic_holds_up_no_other(tmp_path):
    def state():
        [check] = rooms.checks([url])
        return check.grade, check.way.works

    def arrived():
        with urllib.request.urlopen(f"http://{address}/cot/json?poll=1") as polled:
            return [json.loads(line) for line in polled]

    rooms = notifier.Notifier()
    with ntfy(tmp_path, pictures=False) as address:
        # The server keeps "docs" for itself.
        url = f"ntfy://{address}/docs/cot?mode=private"
        assert state() == (Grade.NOTE, None)
        rooms.prepare([url], Message("eyesign", "On", urgent=False))
        wait_until(lambda: state() == (Grade.TO_DO, True))
        for text in ("First", "Second"):
            rooms.notify([url], Message("eyesign", text))
        got = wait_until(lambda: len(found := arrived()) == 3 and found)
    assert [(m["message"], m["priority"]) for m in got] == [("On", 2), ("First", 5), ("Second", 5)]
    assert not any("icon" in message for message in got)
    # That the server has gone is found out with no alert to send.
    wait_until(lambda: rooms.prepare([url], ALERT) or state() == (Grade.TO_DO, False))
    rooms.stop(0)


def test_pushover_gets_an_emergency_for_alarms_alone(monkeypatch):
    def answer(request):
        form = request.rfile.read(int(request.headers["Content-Length"])).decode()
        posted.append((request.path, dict(parse_qsl(form))))
        reply(request)

    posted, url = [], locked_phones.pushover("u" * 30, "a" * 30)
    with serving(answer) as address:
        where = f"http://{address}/1/messages.json"
        monkeypatch.setattr("apprise.plugins.pushover.NotifyPushover.notify_url", where)
        assert Recipient(url).send(Message("eyesign", "Squeeze")) is Outcome.SENT
        assert Recipient(f"{url}?priority=high").send(CALM) is Outcome.SENT
        assert Recipient(url).answers()
    (_, alarm), (_, calm), (path, _) = posted
    assert (alarm["priority"], alarm["retry"], alarm["expire"]) == ("2", "30", "90")
    assert (calm["priority"], path) == ("-1", "/1/users/validate.json")


def test_bark_gets_its_critical_form_and_no_icon():
    with inbox() as (address, bodies):
        for message in (Message("eyesign", "Squeeze"), CALM):
            assert Recipient(f"bark://{address}/key").send(message) is Outcome.SENT
    alarm, calm = map(json.loads, bodies)
    assert (alarm["level"], alarm["volume"], calm["level"]) == ("critical", 10, "passive")
    assert b"github" not in b"".join(bodies)


@pytest.mark.parametrize(
    ("url", "refused"),
    [
        ("ntfy://cot", True),
        ("ntfys://mynas?priority=max", True),
        ("ntfy://127.0.0.1", True),
        ("ntfy://127.0.0.1/cot", False),
        (f"ntfy://{locked_phones.new_topic()}", False),
        (locked_phones.ntfy(locked_phones.NTFY_SERVER, locked_phones.new_topic(), "tk_a"), False),
    ],
    # The topics are random, and each worker must collect the same names.
    ids=range(6),
)
def test_a_lone_word_is_never_taken_for_a_public_topic(url, refused):
    assert bool(refusal_of(url)) == refused


def test_ntfy_is_given_its_access_token():
    logins = []
    with serving(lambda r: logins.append(r.headers["Authorization"]) or reply(r)) as address:
        url = locked_phones.ntfy(f"http://{address}", "cot", "tk_a+b")
        Recipient(url).send(Message("eyesign", "Squeeze"))
    assert logins == ["Bearer tk_a+b"]


def test_sent_means_that_the_mqtt_broker_took_it(tmp_path):
    port, arrived = free_port(), SimpleQueue()
    with mqtt_broker(tmp_path, port, "right") as near, far_away(near, 0.015) as far:
        hub = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        hub.username_pw_set("nurse", "right")
        hub.on_message = lambda _, __, message: arrived.put(message.payload)
        hub.on_subscribe = lambda *_: arrived.put(b"listening")
        hub.connect("127.0.0.1", port)
        hub.subscribe("cot")
        hub.loop_start()
        assert arrived.get(timeout=60) == b"listening"
        assert (
            Recipient(f"mqtt://nurse:wrong@{far}/cot?rto=1").send(Message("", "No"))
            is Outcome.FAILED
        )
        assert Recipient(f"mqtt://nurse:right@{far}/cot").send(ALERT) is Outcome.SENT
        assert b"Squeeze" in arrived.get(timeout=60)
        hub.disconnect()
        hub.loop_stop()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("paho")]


def test_reminders_slow_down_but_never_stop():
    reminder = Reminder()
    told = [now for now in range(1300) if reminder.is_due(now < 1250, now)]
    assert told == [*range(0, 601, 60), 900, 1200] and reminder.is_due(True, 1301)


def test_an_alarm_and_a_fault_are_sent_again_until_each_is_answered(bedside, cot, squeeze):
    def count(text):
        return sum(text in body for body in bodies)

    with inbox() as (phone, bodies):
        bedside.settings.notify_urls = [f"json://{phone}"]
        bedside.play(cot, squeeze)
        cot.unplug()
        bedside.idle(130, step_s=2)
        wait_until(lambda: (count(b"unanswered"), count(b"camera lost")) == (2, 3))
        bedside.monitor.acknowledge(*[bedside.status(cot).id] * 2)
        bedside.idle(130, step_s=2)
        bedside.close()
    assert len(bodies) == 7 and b"eyesign was closed" in bodies[-1]


def test_addresses_are_made_ready_before_the_first_alert_and_nothing_is_sent(bedside, cot):
    with inbox() as (phone, bodies):
        bedside.settings.notify_urls = [f"json://{phone}", f"jsno://{phone}"]
        [warning] = wait_until(lambda: bedside.monitor.health().warnings)
        assert str(warning).startswith("Nothing is sent to jsno://. It is not an address")
        bedside.close()
    assert len(bodies) == 1 and b"eyesign was closed" in bodies[0]


def test_a_held_squeeze_is_sent_again_and_sounds_again_after_its_answer(bedside, cot, squeeze):
    with inbox() as (phone, bodies):
        bedside.settings.notify_urls = [f"json://{phone}"]
        bedside.play(cot, squeeze[:45])
        bedside.monitor.acknowledge(bedside.status(cot).id)
        bedside.fps = 2
        bedside.play(cot, squeeze[40:41], seconds=115)
        assert not bedside.status(cot).alerts
        bedside.play(cot, squeeze[40:41], seconds=10)
        assert bedside.status(cot).alerts
        wait_until(lambda: len(bodies) == 2)
