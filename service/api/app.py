"""The FastAPI application."""

from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import PydanticSerializationError

from rules_core import RuleSet, TableState, Text
from rules_core.text import say
from rules_core.validation import MOST_ERRORS_SHOWN, in_players_words
from service.access import Access, Guard
from service.access.routes import router as devices_router
from service.api import armies, calibrating, camera, cards, game, games, layouts, live, pages, phone, setting_up
from service.api.questions import questions_router
from service.broadcast.routes import mount as mount_broadcast
from service.errors import ServiceError
from service.hall import seat_routes
from service.live.runtime import Runtime
from service.messages import USER_ERRORS, text_of
from service.refusals import Refusal

_SUMMARY = "Measure and referee miniature wargames. Lengths are in inches, and base sizes in millimetres."


def create_app(runtime: Runtime, access: Access) -> FastAPI:
    app = FastAPI(
        title="Tapeless",
        summary=_SUMMARY,
        version=version("tapeless"),
        docs_url=None,  # FastAPI's own pages load their scripts from the internet
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "Refused, and why"}},
    )
    app.state.runtime, app.state.access, app.state.https_port = runtime, access, None

    def current() -> tuple[TableState, RuleSet]:
        runtime.refuse_if_paused()
        game = runtime.session.game
        return game.scored_table, game.rules

    before_the_game = setting_up, layouts, armies, cards, camera, phone, calibrating
    for module in (live, game, *before_the_game, games, pages, seat_routes):
        app.include_router(module.router)
    app.include_router(devices_router)
    app.include_router(questions_router(current))
    mount_broadcast(app, runtime)
    app.mount("/web", pages.WebFiles(directory=pages.WEB))
    explain_refusals(app)
    app.add_middleware(Guard, access=access, read_only_posts=("/api/measure",))
    return app


def explain_refusals(app: FastAPI) -> None:
    for kind in USER_ERRORS:
        app.add_exception_handler(kind, _refused)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(PydanticSerializationError, _not_unicode)


def _refusal(status: int, cause: Exception | Text) -> Response:
    return Refusal(detail=str(cause), text=text_of(cause)).response(status)


def _refused(_: Request, error: Exception) -> Response:
    return _refusal(error.http_status if isinstance(error, ServiceError) else 400, error)


def _not_unicode(_: Request, error: Exception) -> Response:
    """Free-form values are first checked when they are written out, which is before anything is stored."""
    if "surrogates" not in str(error):
        raise error
    text = say(
        "the request holds text that is not valid Unicode",
        "la requête contient du texte qui n'est pas de l'Unicode valide",
    )
    return _refusal(400, text)


def _invalid(_: Request, error: Exception) -> Response:
    """One sentence, like every other refusal. FastAPI's own reply repeats the input, which may hold a password."""
    assert isinstance(error, RequestValidationError)
    if error.errors()[0]["type"] == "json_invalid":
        return _refusal(422, say("the request's body is not JSON", "le corps de la requête n'est pas du JSON"))
    faults = [
        f"{'.'.join(map(str, fault['loc'][1:])) or fault['loc'][0]}: {fault['msg'].removeprefix('Value error, ')}"
        for fault in error.errors()[:MOST_ERRORS_SHOWN]
    ]
    return Refusal(detail="; ".join(faults), text=in_players_words(error.errors(), {"body": error.body})).response(422)
