"""A connection to an MQTT broker, which tells the broker's other clients when it has died."""

import ssl
import sys
import threading
from collections.abc import Callable, Mapping

from paho.mqtt import client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from eyesign.core.errors import RefusedError
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.system import certificates
from eyesign.core.video import addresses, devices

KEEPALIVE_S = 10
"""A broker sends the last will after one and a half times this of silence."""
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_NO_ANSWER = Notice("The MQTT broker does not answer, so Home Assistant is told nothing.")


def endpoint(url: str) -> tuple[str, str, int]:
    """Return a broker's scheme, host and port, or raise `RefusedError`."""
    if not (found := addresses.endpoint(addresses.bare(url), _PORTS)):
        raise RefusedError("An MQTT broker's address looks like mqtt://192.168.1.10:1883")
    return found


def url_of(typed: str, user: str, password: str) -> str:
    """Return a broker's address with its login, or raise `RefusedError` if it is not one."""
    address = devices.tidied(typed)
    address = address if "://" in address else f"mqtt://{address}"
    endpoint(url := addresses.with_login(address, user.strip(), password))
    return url


class BrokerClient:
    """Connects on a thread of its own, and again whenever it is cut off. No call waits.

    `availability` is a topic that reads `online` only while it is connected. `listeners` are
    called on that thread with each new message of their topic, and never with a retained one.
    """

    def __init__(
        self,
        url: str,
        availability: str = "",
        listeners: Mapping[str, Callable[[bytes], None]] | None = None,
    ) -> None:
        scheme, host, port = endpoint(url)
        self.problem: Notice | None = None
        self.tried = threading.Event()
        """The first try to connect is over."""
        self._availability, self._listeners = availability, listeners or {}
        self._retained: dict[str, str] = {}
        self._lock, self._closed = threading.Lock(), False
        # Under the same id, a restart ends its old connection, whose will would come too late.
        id = availability.rpartition("/")[0].replace("/", "-")
        self._client = client = mqtt.Client(CallbackAPIVersion.VERSION2, id)
        if any(login := addresses.login_of(url)):
            client.username_pw_set(*(part.decode(errors="replace") for part in login))
        if scheme == "mqtts":
            client.tls_set_context(certificates.trusted())
        if availability:
            client.will_set(availability, "offline", qos=1, retain=True)
        client.on_connect = lambda _client, _data, _flags, reason, _more: self._answered(reason)
        client.on_connect_fail = lambda *_: self._failed(sys.exception())
        client.on_disconnect = lambda *_: self._settle(self.problem or _NO_ANSWER)
        client.on_message = lambda _client, _data, message: self._heard(message)
        client.reconnect_delay_set(1, 5)
        client.connect_async(host, port, KEEPALIVE_S)

    def start(self) -> None:
        self._client.loop_start()

    def retain(self, topic: str, payload: str) -> None:
        """Have the broker hold this as the topic's value, now or once it is reached."""
        with self._lock:
            if self._retained.get(topic) != payload:
                self._retained[topic] = payload
                self.send(topic, payload, retain=True)

    def send(self, topic: str, payload: str | bytes, retain: bool = False) -> None:
        """Send it now or never, so that nothing old passes for news after an outage."""
        if self._client.is_connected():
            self._client.publish(topic, payload, retain=retain)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._availability:
                self.send(self._availability, "offline", retain=True)
            self._client.disconnect()

    def _answered(self, reason: ReasonCode) -> None:
        if reason in ("Not authorized", "Bad user name or password"):
            self._settle(Notice("The MQTT broker refused the user name or password."))
        elif not reason.is_failure:
            with self._lock:
                if self._closed:
                    self._client.disconnect()
                    return
                for topic in self._listeners:
                    self._client.subscribe(topic)
                # The state goes first, or the last run's would show for a moment as live.
                online = {self._availability: "online"} if self._availability else {}
                for topic, payload in (self._retained | online).items():
                    self.send(topic, payload, retain=True)
            self._settle(None)

    def _failed(self, error: BaseException | None) -> None:
        untrusted = Notice("This computer does not trust the MQTT broker's certificate.")
        self._settle(untrusted if isinstance(error, ssl.SSLCertVerificationError) else _NO_ANSWER)

    def _settle(self, problem: Notice | None) -> None:
        self.problem = problem
        self.tried.set()
        if self._closed:
            # `close` does not wait for this thread, which may have been trying to connect.
            self._client.loop_stop()

    def _heard(self, message: mqtt.MQTTMessage) -> None:
        if not message.retain and (listener := self._listeners.get(message.topic)):
            listener(bytes(message.payload))


def try_out(url: str) -> Notice:
    """Log in once, send nothing, and say what came of it. It may take many seconds."""
    connection = BrokerClient(url)
    connection.start()
    problem = connection.problem if connection.tried.wait(2 * KEEPALIVE_S) else _NO_ANSWER
    connection.close()
    return problem or Notice("Connected. Each bed appears in Home Assistant once it is watched.")
