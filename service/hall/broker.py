"""One connection to the MQTT broker, which mends itself. All that arrives is checked here."""

import logging
import secrets
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import ValidationError

from service.errors import ServiceError
from service.hall.topics import HallMessage

LARGEST_MESSAGE_BYTES = 65_536
# Everyone repeats themselves this often, so a message that was lost needs no queue.
REPEAT_S = 5.0
_KEEPALIVE_S, _LONGEST_RETRY_S = 10, 4
_PORTS = {"mqtt": 1883, "mqtts": 8883}

Kind = TypeVar("Kind", bound=HallMessage)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BrokerAddress:
    host: str
    port: int
    tls: bool = False
    user: str = ""
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{'mqtts' if self.tls else 'mqtt'}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


def parse_broker(url: str) -> BrokerAddress:
    """No error quotes the address, since any part of a mistyped one may be the password."""
    scheme, _, rest = url.strip().partition("://")
    login, _, place = rest.rpartition("@")  # not by urlsplit, for which a password ends at its first / or #
    user, _, password = login.partition(":")
    try:
        parts = urlsplit(f"//{place}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port or _PORTS[scheme.lower()]
    except (ValueError, KeyError):
        host = ""
    if not host or scheme.lower() not in _PORTS or parts.netloc != place.removesuffix("/"):
        raise ServiceError(
            "--broker must be like mqtt://HOST:PORT, or mqtts://USER:PASSWORD@HOST:PORT with TLS",
            "--broker s’écrit mqtt://HÔTE:PORT, ou mqtts://NOM:MOT_DE_PASSE@HÔTE:PORT avec TLS",
        )
    return BrokerAddress(host, port, scheme.lower() == "mqtts", unquote(user), unquote(password))


@dataclass(frozen=True)
class Delivery(Generic[Kind]):
    message: Kind
    retained: bool
    heard_at: float  # by time.monotonic
    sent_at: float  # by the same clock

    @property
    def age_s(self) -> float:
        return time.monotonic() - self.sent_at


class Broker:
    """Its callbacks run on a thread of its own. Nothing is queued while it is away: `on_change` tells its return."""

    def __init__(self, address: BrokerAddress, on_change: Callable[[], None]) -> None:
        self.address, self.connected = address, False
        self._on_change, self._problem, self._closing = on_change, "", False
        self._topics: list[str] = []
        self._client = client = Client(CallbackAPIVersion.VERSION2, f"tapeless{secrets.token_hex(7)}")
        client.on_connect, client.on_disconnect = self._answered, self._dropped
        # paho gives this callback no cause, but calls it while it handles the error.
        client.on_connect_fail = lambda *_: self._failed(str(sys.exception()))
        client.reconnect_delay_set(1, _LONGEST_RETRY_S)
        if address.user or address.password:
            client.username_pw_set(address.user, address.password or None)
        if address.tls:
            client.tls_set_context()

    def follow(
        self,
        kind: type[Kind],
        take: Callable[[Delivery[Kind]], None],
        cleared: Callable[[str], None] | None = None,
        table: str | None = None,
    ) -> None:
        """From one `table`, or from all. `cleared` is given the topic of a retained message that has been deleted."""

        def receive(_client: Client, _data: Any, packet: MQTTMessage) -> None:
            try:
                if packet.payload:
                    take(_checked(packet, kind))
                elif cleared:
                    cleared(packet.topic)
            except ServiceError as error:
                _log.warning("Dropped a message on %.100r: %s", packet.topic, error)

        topic = kind.topic_of(table)
        self._client.message_callback_add(topic, receive)
        self._topics.append(topic)
        self._client.subscribe(topic)

    def start(self, will: HallMessage | None = None) -> None:
        if will:
            self._client.will_set(will.topic, will.model_dump_json(), qos=1, retain=True)
        self._client.connect_async(self.address.host, self.address.port, _KEEPALIVE_S)
        self._client.loop_start()

    def publish(self, *messages: HallMessage) -> None:
        """They are retained."""
        for message in messages if self.connected else ():
            self._client.publish(message.topic, message.model_dump_json(), retain=True)

    def clear(self, topic: str) -> None:
        self._client.publish(topic, retain=True)

    def close(self) -> None:
        self._closing = True
        self._client.disconnect()
        self._client.loop_stop()

    def _answered(self, client: Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any) -> None:
        if reason.is_failure:
            return self._failed(f"it refused us: {reason}")
        if self._problem:
            _log.warning("The broker at %s is back.", self.address)
        self.connected, self._problem = True, ""
        for topic in self._topics:
            client.subscribe(topic)
        return self._on_change()

    def _dropped(self, *_: Any) -> None:
        self.connected = False
        if not (self._closing or self._problem):
            self._failed("the connection closed")
        self._on_change()

    def _failed(self, problem: str) -> None:
        if problem != self._problem:
            _log.warning("No link to the broker at %s (%s). Trying again until it answers.", self.address, problem)
        self._problem = problem


def _checked(packet: MQTTMessage, kind: type[Kind]) -> Delivery[Kind]:
    if len(packet.payload) > LARGEST_MESSAGE_BYTES:
        raise ServiceError(
            "it has {size} bytes, and the limit is {most}",
            "il fait {size} octets, pour une limite de {most}",
            size=len(packet.payload),
            most=LARGEST_MESSAGE_BYTES,
        )
    try:
        message = kind.model_validate_json(packet.payload, strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        where = f"{fault['loc']!r:.80} " if fault["loc"] else ""
        raise ServiceError("it is malformed: {why}", "il est mal formé : {why}", why=where + fault["msg"]) from None
    if packet.topic != message.topic:
        raise ServiceError("it is on another table's topic", "il est sur le sujet d’une autre table")
    # Laptops with no internet disagree about the time, so the sender's clock is trusted only to date an old message.
    age_s = max(0, time.time() - message.time) if packet.retain else 0
    return Delivery(message, bool(packet.retain), now := time.monotonic(), now - age_s)
