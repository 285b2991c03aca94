"""Against a real Mosquitto. `benchmarks/real_home_assistant.py` adds Home Assistant itself."""

import json
import socket
import threading
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from paho.mqtt import client as mqtt

from eyesign.app.services import broker
from eyesign.app.services.home_assistant import HomeAssistant
from eyesign.app.services.monitoring import demo_source
from eyesign.core.errors import RefusedError
from eyesign.core.monitor.snapshot import Alert, Check, Grade, Notice, Topic
from eyesign.core.settings import Settings
from eyesign.core.types import TaughtSign
from eyesign.core.video.addresses import with_login
from support.bedside import Bedside
from support.running import wait_until
from support.servers import free_port, mqtt_broker

PASSWORD = "p@ss:w/rd #鍵"


def url_of(port, password=PASSWORD):
    return with_login(f"mqtt://127.0.0.1:{port}", "nurse", password)


class Listener:
    """Hears all that a broker holds and is told, as Home Assistant would."""

    def __init__(self, port):
        self.heard, subscribed = [], threading.Event()
        self.client = client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        client.username_pw_set("nurse", PASSWORD)
        client.on_message = lambda _, __, m: self.heard.append((m.topic, m.payload))
        client.on_subscribe = lambda *_: subscribed.set()
        client.connect("127.0.0.1", port)
        client.subscribe("#")
        client.loop_start()
        assert subscribed.wait(120)

    def all(self, name):
        return [payload for topic, payload in list(self.heard) if topic.endswith(f"/{name}")]

    def last(self, name):
        return json.loads(["{}", *self.all(name)][-1])

    def close(self):
        self.client.disconnect()


@pytest.fixture
def mosquitto(tmp_path):
    return lambda port: mqtt_broker(tmp_path, port, PASSWORD)


@pytest.fixture
def ward(monkeypatch, bundle):
    port = free_port()
    with closing(Bedside(monkeypatch, Settings(mqtt_url=url_of(port)))) as bedside:
        cot = bedside.plug_in()
        with closing(HomeAssistant(bedside.monitor)) as hub:

            def until(condition):
                return wait_until(lambda: hub.poll() or condition())

            yield SimpleNamespace(bedside=bedside, cot=cot, hub=hub, port=port, until=until)


@pytest.fixture
def listener(ward, mosquitto):
    with mosquitto(ward.port), closing(Listener(ward.port)) as made:
        ward.until(lambda: made.all("availability") == [b"online"] and not ward.hub.warnings())
        yield made


def press(ward, listener, payload, **options):
    """Return whether the alarm still waits, once eyesign has dealt with this press."""
    topic = listener.last("config")["state_topic"].replace("/state", "/acknowledge")
    listener.client.publish(topic, payload, **options)
    # Messages arrive in order, so the press was heard before these.
    for status, warned in (("offline", True), ("online", False)):
        listener.client.publish("homeassistant/status", status)
        ward.until(lambda warned=warned: ("stopped" in str(ward.hub.warnings())) == warned)
    ward.bedside.sync()
    return bool(ward.bedside.status(ward.cot).alerts)


def test_an_alarm_is_shown_and_only_a_press_that_was_meant_for_it_answers(
    ward, listener, squeeze, calm
):
    bedside = ward.bedside
    bedside.play(ward.cot, squeeze)
    ward.until(lambda: listener.last("state")["alarm"] and listener.all("episode"))
    assert listener.last("state")["state"] == listener.last("episode")["event_type"] == "alert"
    first = listener.last("state")["alarm_id"]
    assert listener.last("config")["components"]["acknowledge"] == {"platform": "button"}
    assert press(ward, listener, first)
    assert not listener.all("eyes") and b"Aiko" not in b"".join(p for _, p in listener.heard)

    vars(bedside.settings).update(mqtt_commands=True, mqtt_with_name=True, mqtt_with_picture=True)
    ward.until(lambda: listener.last("config")["device"]["name"] == "eyesign Aiko")
    assert all(press(ward, listener, wrong) for wrong in ("", "PRESS", b"\xff"))
    assert not press(ward, listener, first)
    [(_, events)] = bedside.log()
    assert [each.acknowledged_by for each in events if not each.reason] == ["Home Assistant"]
    ward.until(lambda: not listener.last("state")["alarm"])

    bedside.play(ward.cot, calm + squeeze)
    ward.until(lambda: listener.last("state")["alarm"] and len(listener.all("episode")) == 2)
    assert [each[:2] for each in listener.all("eyes")] == [b"\xff\xd8"]
    assert press(ward, listener, first)


def test_a_retained_press_is_ignored_and_a_fault_can_be_answered(ward, listener):
    def fault():
        ward.bedside.sync()
        return ward.bedside.status(ward.cot).fault

    ward.bedside.idle(25, step_s=1)
    alarm_id = ward.until(lambda: listener.last("state")["alarm_id"])
    assert listener.last("state")["fault"] and not listener.last("state")["alarm"]
    press(ward, listener, alarm_id, retain=True)
    ward.bedside.settings.mqtt_commands = True
    [bed] = ward.hub._beds.values()
    bed.connection._client.socket().shutdown(socket.SHUT_RDWR)
    # The broker says `offline` by itself, and on connecting again hands over the press.
    back = [b"online", b"offline", b"online"]
    ward.until(lambda: listener.all("availability") == back and not ward.hub.warnings())
    press(ward, listener, "")
    assert fault()
    press(ward, listener, alarm_id)
    assert not fault()


def test_the_test_alarm_and_a_computer_that_nobody_hears_are_shown(ward, listener):
    monitor = ward.bedside.monitor
    monitor.report([Check(Topic.SOUND, Grade.FAULT, Notice("It is muted."))])
    monitor.test_alarm()
    ward.bedside.sync()
    ward.until(lambda: listener.last("state")["unheard"])
    assert not listener.last("state")["alarm"]
    ward.bedside.idle(31, step_s=1)
    ward.until(lambda: listener.last("state")["alarm"])
    ward.bedside.idle(31, step_s=1)
    ward.until(lambda: not listener.last("state")["alarm"])
    assert monitor.health().test_in_s == 0


@pytest.mark.parametrize(("with_name", "sent"), [(False, "taught sign"), (True, "Aiko's frown")])
def test_a_taught_signs_name_goes_only_with_names(with_name, sent, ward, listener):
    ward.bedside.settings.mqtt_with_name = with_name
    held = Alert(
        0, 0, None, None, ("", 0), sounds=False, camera_id=ward.bedside.status(ward.cot).id
    )
    ward.bedside.monitor.publish(replace(held, sign=TaughtSign("Aiko's frown")))
    event = ward.until(lambda: listener.last("episode"))
    assert event == {"event_type": "held_back", "sign": sent, "time": "1970-01-01T00:00:00+00:00"}


def test_a_broker_that_is_away_is_warned_of_and_then_told_no_old_episode(ward, mosquitto, squeeze):
    assert "does not answer" in str(ward.until(ward.hub.warnings)[0])
    ward.bedside.play(ward.cot, squeeze)
    ward.hub.poll()
    with mosquitto(ward.port), closing(Listener(ward.port)) as listener:
        ward.until(lambda: listener.all("availability") and not ward.hub.warnings())
        assert ward.until(lambda: listener.last("state"))["alarm"]
        ward.hub.close()
        wait_until(lambda: listener.all("availability")[-1] == b"offline")
        assert not listener.all("episode")


def test_a_bed_keeps_its_id_and_another_computers_does_not_clash(ward, listener, home):
    def devices():
        return {topic for topic, _ in list(listener.heard) if topic.endswith("/config")}

    ward.hub.close()
    wait_until(lambda: listener.all("availability")[-1] == b"offline")
    ward.until(lambda: listener.all("availability")[-1] == b"online")
    assert len(devices()) == 1
    (home / "computer-id").unlink()
    with closing(HomeAssistant(ward.bedside.monitor)) as other:
        other.poll()
        wait_until(lambda: listener.all("availability").count(b"online") == 3)
        assert len(devices()) == 2 and listener.all("availability")[-2:] == [b"online"] * 2


def test_nothing_connects_for_the_demo_or_once_switched_off(ward, listener):
    ward.bedside.monitor.watch(replace(demo_source(), address="camera:none"))
    ward.bedside.sync()
    ward.hub.poll()
    assert len(ward.bedside.monitor.health().cameras) == 2 and len(ward.hub._beds) == 1
    ward.bedside.settings.mqtt_url = Settings().mqtt_url
    ward.until(lambda: listener.all("availability")[-1] == b"offline")
    assert not ward.hub._beds and not ward.hub.warnings()


def test_a_try_names_what_is_wrong(mosquitto):
    with mosquitto(port := free_port()):
        assert "Connected" in str(broker.try_out(url_of(port)))
        assert "refused the user name" in str(broker.try_out(url_of(port, "wrong")))
        assert "does not answer" in str(broker.try_out(url_of(port).replace("mqtt", "mqtts", 1)))


@pytest.mark.parametrize("url", ["", "mqtt://", "http://a", "mqtt://a:b", "mqtt://a..b", "a:1"])
def test_a_mistyped_address_is_explained(url):
    with pytest.raises(RefusedError, match="looks like"):
        broker.endpoint(url)
