import asyncio
import json
from typing import Annotated, Any

import pytest
from fastapi import Body, Depends, FastAPI, Request, WebSocket
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from service.access import Access, Guard, Role, operator_only, player_only, role_of
from service.access.bodies import Limits
from service.api.app import explain_refusals

PLAYER, VIEWER = "p" * 22, "v" * 22
LAN = Access({Role.PLAYER: PLAYER, Role.VIEWER: VIEWER}, ("192.168.1.5",), frozenset({"club.local"}))
SMALL = Limits(upload_bytes=200_000, json_bytes=100_000, json_depth=8, json_containers=1000)

routes = FastAPI()
explain_refusals(routes)


@routes.get("/")
@routes.get("/overlay")
@routes.post("/score")
@routes.post("/ask")
@routes.put("/camera", dependencies=[Depends(operator_only)])
@routes.get("/hand", dependencies=[Depends(player_only)])
async def who(role: Annotated[Role, Depends(role_of)]):
    return role


@routes.post("/echo")
async def echo(value: Annotated[Any, Body()]):
    return value


@routes.post("/upload")
async def upload(request: Request):
    return len(await request.body())


@routes.websocket("/feed")
async def feed(socket: WebSocket):
    await socket.accept()
    await socket.send_text(role_of(socket))
    await socket.close()


def laptop(access=LAN):
    return TestClient(Guard(routes, access, SMALL), "http://127.0.0.1:8000", client=("127.0.0.1", 1))


def phone(access=LAN, token=None):
    guard = Guard(routes, access, SMALL, read_only_posts=("/ask",))
    client = TestClient(guard, "http://192.168.1.5:8000", client=("192.168.1.77", 1))
    if token:
        client.get("/", params={"token": token})
    return client


def test_only_this_machine_is_served_by_default():
    assert Access().bind_host == "127.0.0.1"
    assert laptop(Access()).put("/camera").json() == "operator"
    assert phone(Access()).get("/").status_code == 403
    assert phone(Access()).get("/?token=", headers={"host": "localhost"}).status_code == 401


@pytest.mark.parametrize(
    ("token", "statuses"),
    [
        (None, [401, 401, 401, 401, 401]),
        ("wrong-é", [401, 401, 401, 401, 401]),
        (VIEWER, [200, 200, 403, 403, 403]),
        (PLAYER, [200, 200, 200, 200, 403]),
    ],
)
def test_what_each_token_allows(token, statuses):
    client = phone(token=token)
    calls = [("GET", "/"), ("POST", "/ask"), ("GET", "/hand"), ("POST", "/score"), ("PUT", "/camera")]
    assert [client.request(*call).status_code for call in calls] == statuses


def test_a_script_sends_its_token_as_a_bearer():
    assert phone().post("/score", headers={"authorization": f"Bearer {PLAYER}"}).json() == "player"


def test_the_players_token_leaves_the_address_bar():
    reply = phone().get(f"/?lang=fr&token={PLAYER}", headers={"accept": "text/html"})
    assert (str(reply.url), reply.json()) == ("http://192.168.1.5:8000/?lang=fr", "player")
    assert "HttpOnly" in reply.history[0].headers["set-cookie"]


def test_a_spectators_link_demotes_nobody_for_good():
    for client, role in ((phone(token=PLAYER), "player"), (laptop(), "operator")):
        assert client.get(f"/?token={VIEWER}", headers={"accept": "text/html"}).json() == role
        assert client.get("/").json() == role


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "[::1]:8000", "127.0.0.1"])
def test_loopback_names(host):
    assert laptop(Access()).get("/", headers={"host": host}).json() == "operator"


@pytest.mark.parametrize(
    "host", ["site.test", "localhost.site.test", "127.0.0.1.site.test", "site.test@localhost", "localhost:x", "[", ""]
)
def test_a_foreign_host_is_refused(host):
    assert laptop().get("/", headers={"host": host}).status_code == 403


def test_the_machines_own_name_works_on_the_lan():
    assert phone().get(f"/?token={VIEWER}", headers={"host": "Club.local:8000"}).json() == "viewer"


@pytest.mark.parametrize("headers", [{"x-forwarded-for": "192.168.1.77"}, {"host": "192.168.1.5:8000"}])
def test_a_proxy_on_this_machine_is_not_the_operator(headers):
    assert laptop().get("/", headers=headers).status_code == 401


@pytest.mark.parametrize("origin", ["http://site.test", "null", "http://127.0.0.1:9000", "http://127.0.0.1:8000.test"])
def test_another_sites_page_is_refused(origin):
    assert laptop().post("/score", headers={"origin": origin}).status_code == 403
    with (
        pytest.raises(WebSocketDisconnect),
        laptop().websocket_connect("ws://127.0.0.1:8000/feed", headers={"origin": origin}),
    ):
        pass


def test_our_own_page_is_served():
    own = {"origin": "http://192.168.1.5:8000"}
    assert phone(token=PLAYER).post("/score", headers=own).status_code == 200
    with phone(token=VIEWER).websocket_connect("ws://192.168.1.5:8000/feed", headers=own) as socket:
        assert socket.receive_text() == "viewer"


@pytest.mark.parametrize("url", ["ws://192.168.1.5:8000/feed", f"ws://site.test/feed?token={PLAYER}"])
def test_a_websocket_needs_a_token_and_our_host(url):
    with pytest.raises(WebSocketDisconnect), phone().websocket_connect(url):
        pass


def test_only_overlays_may_be_framed():
    assert laptop().get("/").headers["x-frame-options"] == "SAMEORIGIN"
    assert "x-frame-options" not in laptop().get("/overlay").headers


def test_upload_size():
    assert laptop().post("/upload", content=b"x" * 200_000).json() == 200_000
    assert "0.2 MB" in laptop().post("/upload", content=b"x" * 200_001).json()["detail"]
    assert "0.1 MB" in laptop().post("/echo", json="x" * 100_000).json()["detail"]


@pytest.mark.parametrize(("declared", "chunks_read"), [([(b"content-length", b"9" * 5000)], 0), ([], 3)])
def test_an_endless_upload_is_cut_short(declared, chunks_read):
    headers = [(b"host", b"localhost"), *declared]
    scope = {"type": "http", "method": "POST", "path": "/upload", "query_string": b"", "headers": headers}
    read, sent = [], []

    async def receive():
        read.append(1)
        return {"type": "http.request", "body": b"x" * 100_000, "more_body": True}

    async def send(message):
        sent.append(message)

    asyncio.run(Guard(routes, Access(), SMALL)(scope | {"client": ("127.0.0.1", 1)}, receive, send))
    assert (sent[0]["status"], len(read)) == (413, chunks_read)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("content_type", ["application/json", "text/plain"])
@pytest.mark.parametrize(
    ("text", "cause"), [("[" * 9 + "]" * 9, "8 levels"), ("[" * 40_000, "8 levels"), (str([[]] * 1000), "1,000")]
)
def test_json_that_is_too_complex(text, cause, content_type, encoding):
    reply = laptop().post("/upload", content=text.encode(encoding), headers={"content-type": content_type})
    assert reply.status_code == 413
    assert cause in reply.json()["detail"]


def test_brackets_in_names_are_not_nesting():
    value = json.loads("[" * 7 + json.dumps(['\\"' + "[" * 50, "\\", "{" * 50]) + "]" * 7)
    assert laptop().post("/echo", json=value).json() == value
