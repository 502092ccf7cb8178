"""A camera that calls us, as a phone's browser does."""

import threading

from vision.pictures import Picture
from vision.sources.feed import Feed, FeedLost
from vision.sources.source import Patience, Source

# There is nothing to call again, so there is no reason to wait before listening again.
_PATIENCE = Patience(first_retry_s=0, longest_retry_s=0)


class PushedFeed(Feed):
    kind = "phone"
    frozen_after_s = 15.0
    stalled_after_s = 4.0  # a sharp frame can take seconds over a club's Wi-Fi

    def __init__(self, name: str, identity: str) -> None:
        super().__init__()
        self.name, self.identity = name, identity
        self._arrived = threading.Event()
        self._picture: Picture | None = None

    def push(self, picture: Picture) -> None:
        self._picture = picture
        self._arrived.set()

    def grab(self) -> bool:
        if not self._arrived.wait(_PATIENCE.network_s):
            raise FeedLost(
                "{name} is not sending pictures: wake it, and keep Tapeless's camera page in front",
                "{name} n'envoie pas d'images : réveillez-le, et gardez la page caméra de Tapeless au premier plan",
                name=self.name,
            )
        self._arrived.clear()
        return not self.stopping.is_set()

    def picture(self) -> Picture | None:
        return self._picture

    def interrupt(self) -> None:
        super().interrupt()
        self._arrived.set()


class PushedSource(Source):
    def __init__(self, name: str, identity: str) -> None:
        feed = PushedFeed(name, identity)
        self.push = feed.push
        super().__init__(feed, _PATIENCE)
