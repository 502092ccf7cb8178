"""Who is in. A role's code only lets a device join: from then on it has a token, a name and a role of its own."""

import itertools
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from service.access.devices import Device, Pairings, Visitor, new_secret, read_pairings
from service.access.roles import Role
from service.errors import NotFoundError, StorageError
from service.files import write_private

MOST_DEVICES = 500
_SEEN_SAVED_EVERY_S = 3600


class Register:
    """Only the server's event loop uses it, so it has no lock."""

    def __init__(self, codes: dict[Role, str], devices: tuple[Device, ...] = (), path: Path | None = None) -> None:
        self.codes, self.devices, self._path = dict(codes), list(devices), path
        self._connections: dict[Callable[[], object], str] = {}
        self._saved_at = 0.0

    @classmethod
    def kept_in(cls, path: Path | None, roles: Iterable[Role]) -> "Register":
        stored = read_pairings(path) if path else Pairings()
        codes = {role: stored.codes.get(role) or new_secret() for role in roles}
        register = cls(codes, tuple(stored.devices), path)
        register._save_if_possible()
        return register

    def admit(self, secret: str, visitor: Visitor, known: Device | None = None) -> Device | None:
        """The device that sends this token or code. A code may raise the role of a `known` one, and never lowers it."""
        role = next((role for role, code in self.codes.items() if _same(code, secret)), None)
        if known and role and role.outranks(known.role):
            known.code = secret
            self._give(known, role)
            self._save_if_possible()
        device = known or self._returning(secret, visitor) or (self._join(role, visitor) if role else None)
        if device:
            device.address, device.seen_at = visitor.address, time.time()
            if device.seen_at - self._saved_at > _SEEN_SAVED_EVERY_S:
                self._save_if_possible()
        return device

    @contextmanager
    def connection(self, device: Device, cut: Callable[[], object]) -> Iterator[None]:
        """`cut` is called if the device is removed, or its role changes, meanwhile."""
        self._connections[cut] = device.id
        try:
            yield
        finally:
            del self._connections[cut]

    def is_connected(self, device: Device) -> bool:
        return device.id in self._connections.values()

    def device(self, device_id: str) -> Device:
        if found := next((device for device in self.devices if device.id == device_id), None):
            return found
        raise NotFoundError("that device is not paired any more", "cet appareil n’est plus associé")

    def change(self, device: Device, name: str, role: Role) -> None:
        device.name = name
        if role is not device.role:
            self._retire_code(device, above=role)
            self._give(device, role)
        self._save()

    def remove(self, device: Device) -> None:
        self.devices.remove(device)
        self._retire_code(device, above=None)
        self._cut(device)
        self._save()

    def renew_code(self, role: Role) -> None:
        self.codes[role] = new_secret()
        self._save()

    def _returning(self, secret: str, visitor: Visitor) -> Device | None:
        home = None if visitor.in_person else visitor.address
        for device in self.devices:
            if _same(device.token, secret) or (home and device.home == home and _same(device.code, secret)):
                return device
        return None

    def _join(self, role: Role, visitor: Visitor) -> Device:
        if len(self.devices) >= MOST_DEVICES:
            idlest = min(self.devices, key=lambda each: (each.role.may_write, self.is_connected(each), each.seen_at))
            self.devices.remove(idlest)
            self._cut(idlest)
        taken = {device.name for device in self.devices}
        names = itertools.chain([visitor.kind], (f"{visitor.kind} ({n})" for n in itertools.count(2)))
        device = Device(
            name=next(name for name in names if name not in taken),
            role=role,
            code=self.codes[role],
            home=None if visitor.in_person else visitor.address,
            address=visitor.address,
        )
        self.devices.append(device)
        self._save_if_possible()
        return device

    def _give(self, device: Device, role: Role) -> None:
        device.role = role
        self._cut(device)  # its pages connect again, and learn their role

    def _retire_code(self, device: Device, above: Role | None) -> None:
        """Or else the link in the device's history would give it back what the host has taken away."""
        for role, code in self.codes.items():
            if code == device.code and (above is None or role.outranks(above)):
                self.codes[role] = new_secret()

    def _cut(self, device: Device) -> None:
        for cut, device_id in list(self._connections.items()):
            if device_id == device.id:
                cut()

    def _save(self) -> None:
        self._saved_at = time.time()
        try:
            if self._path:
                write_private(self._path, Pairings(codes=self.codes, devices=self.devices).model_dump_json().encode())
        except OSError as error:
            raise StorageError(
                "that is done, but could not be saved, so a restart will undo it: {cause}",
                "c’est fait, mais pas enregistré : un redémarrage l’annulera ({cause})",
                cause=error.strerror,
            ) from error

    def _save_if_possible(self) -> None:
        with suppress(StorageError):  # a full disk keeps nobody out
            self._save()


def _same(own: str, offered: str) -> bool:
    return secrets.compare_digest(own.encode(), offered.encode("utf-8", "replace"))
