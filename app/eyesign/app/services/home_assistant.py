"""Shows each watched bed in Home Assistant by MQTT discovery. It has no rules of its own."""

import hashlib
import json
import math
import secrets
from datetime import UTC, datetime
from typing import Any

from eyesign.app.services.broker import BrokerClient
from eyesign.core.errors import EyesignError
from eyesign.core.monitor import beds
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, Health, Notice
from eyesign.core.monitor.states import State
from eyesign.core.system import atomic, paths
from eyesign.core.video.sources import place_of

NAME = "Home Assistant"
"""What the log says answered an alarm."""
# The test alarm waits much longer for its answer, and must not shake a pillow all that time.
_TEST_RINGS_S = 30.0


class HomeAssistant:
    """Follows one monitor and its settings. Call `poll` many times a second, on one thread."""

    def __init__(self, monitor: MonitorService) -> None:
        self._monitor, self._new_events = monitor, monitor.subscribe()
        self._beds: dict[int, _Bed] = {}
        self._url = ""
        self._problem: Notice | None = None

    def poll(self) -> None:
        events, health = self._new_events(), self._monitor.health()
        url, cameras = self._monitor.settings.mqtt_url, self._monitor.cameras
        if url != self._url:
            self.close()
            self._url = url
        real = {id for id, camera in cameras.items() if url and not camera.is_demo}
        shown = {camera.id: camera for camera in health.cameras if camera.id in real}
        for id in self._beds.keys() - shown.keys():
            self._beds.pop(id).connection.close()
        self._problem = None
        for id, camera in shown.items():
            try:
                if new := id not in self._beds:
                    self._beds[id] = _Bed(self._monitor, url, _id_of(cameras[id].address))
            except (EyesignError, OSError) as error:
                self._problem = Notice(str(error))
                break
            name = beds.in_messages(cameras[id], self._monitor.settings.mqtt_with_name)
            self._beds[id].show(name, camera, health)
            if new:
                self._beds[id].connection.start()
        for event in events:
            if isinstance(event, Alert) and event.camera_id in self._beds:
                self._beds[event.camera_id].announce(event)

    def warnings(self) -> list[Notice]:
        """Return why Home Assistant is told nothing, if that is so."""
        problems = [self._problem, *(bed.problem for bed in self._beds.values())]
        return [problem for problem in problems if problem][:1]

    def close(self) -> None:
        while self._beds:
            self._beds.popitem()[1].connection.close()


def _id_of(address: str) -> str:
    """Return a bed's id, which lasts from night to night and differs on every computer."""
    path = paths.computer_id()
    if not path.exists():
        atomic.write(path, secrets.token_hex().encode())
    return hashlib.sha256(path.read_bytes() + place_of(address).encode()).hexdigest()[:12]


def _binary_sensor(key: str, **looks: str) -> dict[str, str]:
    template = "{{ 'ON' if value_json." + key + " else 'OFF' }}"
    return {"platform": "binary_sensor", "value_template": template, **looks}


class _Bed:
    """One device. It has its own connection, since a last will can mark only one topic."""

    def __init__(self, monitor: MonitorService, url: str, id: str) -> None:
        self._monitor, self._id, self._topic = monitor, id, f"eyesign/{id}"
        self._waiting: tuple[str, CameraSnapshot] | None = None
        """The alarm that can be answered: its random id, and the camera as the alarm found it."""
        self._stopped, self._test_ends = False, -math.inf
        listeners = {
            f"{self._topic}/acknowledge": self._acknowledge,
            "homeassistant/status": self._hear_status,
        }
        self.connection = BrokerClient(url, f"{self._topic}/availability", listeners)

    @property
    def problem(self) -> Notice | None:
        if problem := self.connection.problem:
            # It may start during the outage, and does not say so again.
            self._stopped = False
            return problem
        stopped = Notice("Home Assistant has stopped, so it will flash and ring nothing.")
        return stopped if self._stopped else None

    def show(self, name: str, camera: CameraSnapshot, health: Health) -> None:
        if not camera.trouble:
            self._waiting = None
        elif not self._waiting or self._waiting[1].alerted != camera.alerted:
            self._waiting = secrets.token_hex(8), camera
        now = self._monitor.clock.now()
        if health.test_in_s:
            self._test_ends = now + health.test_in_s + _TEST_RINGS_S
        state = {
            "state": camera.state,
            "reason": camera.reason,
            "alarm": bool(camera.alerts) or (health.test_in_s == 0 and now < self._test_ends),
            "fault": camera.fault or health.stalled,
            "unheard": health.unheard,
            "alarm_id": self._waiting[0] if self._waiting else "",
        }
        config = json.dumps(self._config(name))
        self.connection.retain(f"homeassistant/device/eyesign_{self._id}/config", config)
        self.connection.retain(f"{self._topic}/state", json.dumps(state))

    def announce(self, episode: Alert) -> None:
        settings, sign = self._monitor.settings, "strong eye closure"
        if episode.sign:
            # A family may name a sign after the child.
            sign = (settings.mqtt_with_name and episode.sign.name) or "taught sign"
        if episode.eyes and settings.mqtt_with_picture:
            self.connection.send(f"{self._topic}/eyes", episode.eyes)
        event = {
            "event_type": "alert" if episode.sounds else "held_back",
            "sign": sign,
            "time": datetime.fromtimestamp(episode.moment, UTC).isoformat(timespec="seconds"),
        }
        self.connection.send(f"{self._topic}/episode", json.dumps(event))

    def _acknowledge(self, alarm_id: bytes) -> None:
        """Answer the alarm that this press was meant for, if it still waits."""
        waiting, health = self._waiting, self._monitor.health()
        if not (self._monitor.settings.mqtt_commands and waiting):
            return
        id, then = waiting
        for camera in health.cameras:
            if (alarm_id, camera.id, camera.alerted) == (id.encode(), then.id, then.alerted):
                ids = health.answered_with(camera)
                self._monitor.acknowledge(*ids, by=NAME, only=then.trouble)

    def _hear_status(self, status: bytes) -> None:
        self._stopped = status == b"offline"

    def _config(self, name: str) -> dict[str, Any]:
        """Return the message from which Home Assistant makes the device and its entities."""
        settings, topic = self._monitor.settings, self._topic
        entities: dict[str, dict[str, Any]] = {
            "state": {
                "platform": "sensor",
                "device_class": "enum",
                "options": list(State),
                "icon": "mdi:eye-outline",
                "value_template": "{{ value_json.state }}",
                "json_attributes_topic": f"{topic}/state",
                "json_attributes_template": "{{ {'reason': value_json.reason} | to_json }}",
            },
            "alarm": _binary_sensor("alarm", icon="mdi:alarm-light"),
            "fault": _binary_sensor("fault", device_class="problem"),
            "unheard": _binary_sensor("unheard", device_class="problem"),
            "episode": {
                "platform": "event",
                "state_topic": f"{topic}/episode",
                "event_types": ["alert", "held_back"],
            },
            "acknowledge": {
                "platform": "button",
                "command_topic": f"{topic}/acknowledge",
                "command_template": "{{ this.attributes.alarm_id }}",
                "json_attributes_topic": f"{topic}/state",
                "json_attributes_template": "{{ {'alarm_id': value_json.alarm_id} | to_json }}",
            },
            "eyes": {"platform": "image", "image_topic": f"{topic}/eyes"},
        }
        wanted = {"acknowledge": settings.mqtt_commands, "eyes": settings.mqtt_with_picture}
        return {
            "device": {"identifiers": [f"eyesign_{self._id}"], "name": f"eyesign {name}"},
            "origin": {"name": "eyesign"},
            "availability_topic": f"{topic}/availability",
            "state_topic": f"{topic}/state",
            # An entity that has only its platform is removed.
            "components": {
                key: entity | {"name": key.title(), "unique_id": f"eyesign_{self._id}_{key}"}
                if wanted.get(key, True)
                else {"platform": entity["platform"]}
                for key, entity in entities.items()
            },
        }
