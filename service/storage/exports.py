"""A game as one JSON file."""

import json
import time
from typing import Annotated, Any

from pydantic import Field

from rules_core import RulesError
from rules_core.game import Game, parse_event, replay
from rules_core.game.record import VERSION
from rules_core.schema import Entries, Id, Tolerant
from rules_core.text import say
from rules_core.validation import checked
from service.errors import ServiceError
from service.files import decode_text
from service.storage.phase_order import phase_orders, restore_order, shipped_orders
from service.storage.timekeeping import stopped

FORMAT = "tapeless-game"
MOST_EVENTS = 200_000


class _Heading(Tolerant):
    phases: Annotated[tuple[Annotated[tuple[Id, ...], Entries(1000)], ...], Entries(1000)] | None = None
    clock_read_at: Annotated[float, Field(strict=True)] | None = None


def exported(game: Game) -> str:
    """Its version is that of its newest event, so an older Tapeless opens it for as long as it can."""
    version = max(event.version for event in game.events)
    heading: dict[str, Any] = {"format": FORMAT, "version": version, "phases": phase_orders(game.events)}
    if game.clock.running:
        heading["clock_read_at"] = time.time()
    events = ",\n".join(event.model_dump_json() for event in game.events)
    return f'{json.dumps(heading)[:-1]}, "events": [\n{events}\n]}}\n'


def imported(data: bytes) -> Game:
    text = decode_text(data, say("the game file", "le fichier de la partie"))
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise ServiceError(
            "the game file is not JSON: {why} (line {line})",
            "le fichier de la partie n'est pas du JSON : {why} (ligne {line})",
            why=error.msg,
            line=error.lineno,
        ) from None
    except RecursionError:
        raise ServiceError(
            "the game file is nested too deeply", "le fichier de la partie a trop de niveaux d'imbrication"
        ) from None
    except ValueError:
        raise ServiceError(
            "the game file holds a number that is too long", "le fichier de la partie contient un nombre trop long"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ServiceError("that is not a game exported from Tapeless", "ce n'est pas une partie exportée de Tapeless")
    if type(version := document.get("version")) is not int or version < 1:
        raise ServiceError(
            'the game file is damaged: its "version" must be a whole number, not {version}',
            "le fichier de la partie est abîmé : sa « version » doit être un nombre entier, et non {version}",
            version=repr(version)[:20],
        )
    if version > VERSION:
        raise ServiceError(
            "the game file is of version {version}, and this Tapeless reads {newest}: upgrade Tapeless",
            "le fichier de la partie est en version {version}, et ce Tapeless lit la {newest} : mettez Tapeless à jour",
            version=str(version)[:20],
            newest=VERSION,
        )
    if not isinstance(events := document.get("events"), list) or not 0 < len(events) <= MOST_EVENTS:
        raise ServiceError(
            "the game file must hold a list of 1 to {most} events",
            "le fichier de la partie doit contenir de 1 à {most} événements",
            most=MOST_EVENTS,
        )
    try:
        heading, log = checked(_Heading, document, say("its heading", "son en-tête")), [*map(parse_event, events)]
        if heading.phases is not None:
            restore_order(log, heading.phases)
        elif isinstance(events[0], dict) and next(iter(events[0])) != "version":  # as Tapeless writes it
            restore_order(log, shipped_orders())
        return stopped(replay(log), heading.clock_read_at)
    except RulesError as error:
        raise ServiceError(
            "the game file is damaged: {error}", "le fichier de la partie est abîmé : {error}", error=error
        ) from None
