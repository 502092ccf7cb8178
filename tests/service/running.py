"""A server for tests, and a simulated table in front of its camera."""

import math
import threading
import time

import httpx
import numpy as np
import shapely
import uvicorn

from models.sim import SimTable
from service.access import Access
from service.api.app import create_app
from service.demo.setting_up import calibrate
from service.listeners import Listeners, open_https
from service.live.runtime import Runtime
from service.server import listen
from vision.pictures import encode_picture
from vision.sources import callable_source
from vision.terrain import propose_terrain

PATIENCE_S = 90


def wait_until(condition, what="the condition"):
    """Its first true value."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


class Server:
    def __init__(self, folder, access=None, https=False):
        self.folder, self.access, self.port = folder, access or Access(), 0
        self.https_port = 0 if https else None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        listener = listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.runtime = Runtime(self.folder)
        self.runtime.camera.resume()
        self.runtime.start()
        self.app = create_app(self.runtime, self.access)
        https = None
        if self.https_port is not None:
            https = open_https(self.folder, self.access, lambda: listen("127.0.0.1", self.https_port))
            self.https_port = self.app.state.https_port = https.port
        self._uvicorn = Listeners(uvicorn.Config(self.app, log_level="warning", timeout_graceful_shutdown=3), https)
        self.app.state.stopping = lambda: self._uvicorn.should_exit
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE_S, trust_env=False, verify=False)
        wait_until(lambda: self._uvicorn.started, "the server")

    def stop(self):
        self.http.close()
        self._uvicorn.should_exit = True
        self._thread.join()
        self.runtime.close()

    def restart(self):
        """The same port and data folder, and nothing else."""
        self.stop()
        self.start()

    def call(self, method, path, body=None, **query):
        """A request under /api/ that must succeed."""
        payload = {"content": body} if isinstance(body, bytes) else {"json": body}
        reply = self.http.request(method, f"/api/{path}", params=query or None, **payload)
        assert reply.is_success, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json() if "json" in reply.headers.get("content-type", "") and reply.content else reply.content

    def act(self, kind, **fields):
        return self.call("POST", "actions", {"type": kind, **fields})

    def undo_setup(self):
        """What the players are told."""
        return self.call("POST", "setup/undo", {"id": self.snapshot()["setup_undo"]["id"]})["news"][0]["en"]

    def snapshot(self):
        return self.call("GET", "snapshot")

    @property
    def game(self):
        return self.runtime.session.game


def set_up_table(runtime, table):
    """Calibrate, and accept the terrain and objectives that are proposed."""
    empty, terrain = table.empty_picture(), table.terrain_picture()
    calibration = calibrate(runtime, table, empty, terrain)
    runtime.session.act({"type": "edit", **propose_terrain(terrain, calibration, empty, terrain).as_state()})


class Filmed:
    """A small simulated table. Tests change it through `handle`, as a hand would."""

    def __init__(self, seed=7, table=None, **options):
        self.table = table or SimTable(seed, **{"table_in": (30, 22), "size_px": (1280, 720), "per_side": 3, **options})
        self.hand_at_in = self.still = None
        self.lock = threading.Lock()

    def _draw(self, _):
        with self.lock:
            return self.table.picture(self.hand_at_in) if self.still is None else self.still

    def plug_into(self, server):
        server.runtime.camera.use(callable_source(self._draw, "test table"))
        wait_until(lambda: server.runtime.camera.source.latest(), "a frame")

    def set_up(self, server):
        """Plug in, calibrate, take the set-up pictures and wait for the models."""
        self.plug_into(server)
        with server.runtime.session.lock, self.lock:
            set_up_table(server.runtime, self.table)
        wait_until(lambda: server.runtime.vision.update and server.game.table.models, "the first look")

    def photograph(self, server):
        server.call("POST", "camera/photo", encode_picture(self.table.picture()))

    def click_corners(self, server, table_in=(30, 22), first_corner=0):
        """Calibrate as the page does, and wait for the models."""
        corners_px = np.roll(self.table.corners_px, -first_corner, axis=0).tolist()
        server.call("PUT", "calibration", {"table_in": table_in, "corners_px": corners_px})
        wait_until(lambda: server.runtime.vision.update and server.game.table.models, "the models")

    def show(self, server, still):
        """Put a set-up picture in front of the camera or, with None, the table again."""
        with self.lock:
            self.still = still
            last = server.runtime.camera.source.latest().number
        wait_until(lambda: server.runtime.camera.source.wait(last + 1), "a frame")

    def handle(self, change, *args):
        with self.lock:
            getattr(self.table, change)(*args)

    def place_of(self, name):
        return tuple(self.table.miniatures[name].at_in[:2].tolist())

    def clear_spot(self, near_in, room_in=1.8):
        """The place on the bare mat, well away from everything, that is nearest to this one."""
        terrain = shapely.union_all([shapely.Polygon(piece.footprint_in) for piece in self.table.scene.pieces])
        things = [thing.at_in[:2] for thing in (*self.table.scene.markers, *self.table.miniatures.values())]
        width, depth = self.table.table_in
        spots = [(x / 2, y / 2) for x in range(4, int(2 * width) - 3) for y in range(4, int(2 * depth) - 3)]
        return next(
            spot
            for spot in sorted(spots, key=lambda spot: math.dist(spot, near_in))
            if terrain.distance(shapely.Point(spot)) > room_in
            and all(math.dist(spot, at) > room_in + 0.4 for at in things)
        )

    def found(self, server):
        """The game's id for each simulated model that the camera has found."""
        return {name: model.id for name in self.table.miniatures if (model := model_at(server, self.place_of(name)))}


def model_at(server, place_in, within_in=0.4):
    """The game's model that stands there, if any."""
    return next(
        (m for m in server.game.table.models if m.on_table and math.dist((m.x, m.y), place_in) < within_in), None
    )
