"""A camera behind an HTTP address: an MJPEG stream, a snapshot that we ask for again and again, or other video.

We split MJPEG ourselves, because that lets unwanted frames go undecoded, lets the resolution change, and tells a wrong
password from a wrong path.
"""

import http.client
import re
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager

from calibration.messages import Message
from vision.errors import VisionError
from vision.pictures import Picture, decode_picture
from vision.sources.addresses import Address
from vision.sources.feed import FeedLost
from vision.sources.network import StreamFeed, explain

_LARGEST_FRAME_BYTES = 40_000_000
_LONGEST_PAGE_BYTES = 16_000
_SNAPSHOT_PERIOD_S = 0.2
_START, _END_MARKER = b"\xff\xd8\xff", 0xD9
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")  # not padding, an escaped 0xff or a restart


class HttpFeed(StreamFeed):
    def __init__(self, address: Address, timeout_s: float) -> None:
        super().__init__(address, timeout_s)
        self._logins = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        if address.user or address.password:
            host = address.without_login.replace("?", "/").split("/")[2]
            self._logins.add_password(None, f"{address.scheme}://{host}/", address.user, address.password)
        self._response: http.client.HTTPResponse | None = None
        self._splitter = JpegSplitter()
        self._content = ""
        self._data = b""

    def connect(self) -> None:
        self._splitter = JpegSplitter()
        response = self._request()
        content = response.headers.get_content_type()
        if content.startswith("text/") or content == "application/json":
            with self._explained():
                page = response.read(_LONGEST_PAGE_BYTES)
            if b"droidcam_busy" in page:
                raise FeedLost(
                    "{name} is busy: DroidCam serves one viewer at a time, so close the other one",
                    "{name} est occupé : DroidCam ne sert qu'un spectateur à la fois, fermez donc l'autre",
                    name=self.name,
                )
            raise FeedLost(
                "{name} is a web page, not a stream: look on it for an address such as /video",
                "{name} est une page web et non un flux : cherchez-y une adresse comme /video",
                name=self.name,
            )
        is_mjpeg = content.startswith("multipart/") or "jpeg" in content
        self._content = "snapshot" if content.startswith("image/") else "mjpeg" if is_mjpeg else "video"
        if self._content == "video":
            self._hang_up()
            super().connect()

    def grab(self) -> bool:
        if self._content == "video":
            return super().grab()
        if self._response is None:
            self.stopping.wait(_SNAPSHOT_PERIOD_S)
        response = self._response or self._request()
        with self._explained():
            if self._content == "snapshot":
                self._data = response.read(_LARGEST_FRAME_BYTES)
                self._hang_up()
                return True
            while not self.stopping.is_set():
                if not (chunk := response.read1(1 << 20)):
                    raise FeedLost("{name} has closed the connection", "{name} a fermé la connexion", name=self.name)
                if complete := self._splitter.feed(chunk):
                    self._data = complete[-1]
                    return True
                if self._splitter.bytes_since_frame > _LARGEST_FRAME_BYTES:
                    raise FeedLost(
                        "{name} sends something that is not MJPEG",
                        "{name} envoie autre chose que du MJPEG",
                        name=self.name,
                    )
        return False

    def picture(self) -> Picture | None:
        if self._content == "video":
            return super().picture()
        try:
            return decode_picture(self._data, self.name)
        except VisionError:
            return None

    def disconnect(self) -> None:
        self._hang_up()
        super().disconnect()

    def _request(self) -> http.client.HTTPResponse:
        opener = urllib.request.OpenerDirector()  # no proxies, since cameras are local, and no scheme but HTTP
        for handler in (
            urllib.request.HTTPHandler(),
            urllib.request.HTTPSHandler() if self._address.scheme == "https" else urllib.request.UnknownHandler(),
            urllib.request.HTTPRedirectHandler(),
            urllib.request.HTTPDigestAuthHandler(self._logins),
            urllib.request.HTTPBasicAuthHandler(self._logins),
            urllib.request.HTTPDefaultErrorHandler(),
            urllib.request.HTTPErrorProcessor(),
        ):
            opener.add_handler(handler)
        with self._explained():
            response: http.client.HTTPResponse = opener.open(self._address.without_login, timeout=self._timeout_s)
        self._response = response
        return response

    def _hang_up(self) -> None:
        if self._response is not None:
            self._response.close()
            self._response = None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except urllib.error.HTTPError as error:
            error.close()
            problem = {
                401: Message(
                    "{name} wants another user name or password: put them before the host, with : between and @ after",
                    "{name} demande un autre identifiant ou mot de passe : mettez-les avant l'hôte, séparés par : et "
                    "suivis de @",
                    name=self.name,
                ),
                403: Message("{name} refuses this user", "{name} refuse cet utilisateur", name=self.name),
                404: Message("{name} has nothing at that path", "{name} n'a rien à ce chemin", name=self.name),
            }.get(
                error.code,
                Message("{name} is busy or out of order", "{name} : caméra occupée ou en panne", name=self.name),
            )
            raise FeedLost(
                "{problem} (HTTP {code})", "{problem} (HTTP {code})", problem=problem, code=error.code
            ) from None
        except urllib.error.URLError as error:
            raise FeedLost(explain(self.name, error.reason)) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise FeedLost(explain(self.name, error)) from None


class JpegSplitter:
    """Finds whole JPEGs in a stream by their own markers, since cameras get boundaries and lengths wrong."""

    def __init__(self) -> None:
        self.bytes_since_frame = 0
        self._buffer = bytearray()
        self._at = 0  # how far the present frame is parsed; 0 between frames

    def feed(self, chunk: bytes) -> list[bytes]:
        self._buffer += chunk
        self.bytes_since_frame += len(chunk)
        frames = []
        while (frame := self._next()) is not None:
            frames.append(frame)
            self.bytes_since_frame = 0
        return frames

    def _next(self) -> bytes | None:
        buffer = self._buffer
        if not self._at:
            if (start := buffer.find(_START)) < 0:
                del buffer[: 1 - len(_START)]
                return None
            del buffer[:start]
            self._at = 2
        while found := _MARKER.search(buffer, self._at):
            at, marker = found.start(), buffer[found.start() + 1]
            if marker == _END_MARKER:
                frame, self._at = bytes(buffer[: at + 2]), 0
                del buffer[: at + 2]
                return frame
            if marker == _START[1]:  # the frame before was cut short
                del buffer[:at]
                self._at = 2
            elif len(buffer) < at + 4:
                self._at = at
                return None
            else:  # step over the segment, which may hold a thumbnail with markers of its own
                self._at = at + 2 + int.from_bytes(buffer[at + 2 : at + 4])
        self._at = max(self._at, len(buffer) - 1)
        return None
