"""Parsing either syntax, within limits, into the nested dictionaries of the JSON one."""

import json
from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from rules_core.text import say
from service.nesting import json_excess
from service.rosters import limits
from service.rosters.limits import RosterError, check_at_most

Node = dict[str, Any]

_LISTS = frozenset({"forces", "selections", "categories", "costs", "profiles", "characteristics", "associations"})
_WEB_PAGE = say(
    "this is a web page, not a roster file: use the builder's .rosz file or its text export",
    "c'est une page web, pas une liste : prenez le fichier .rosz ou l'export texte du créateur de listes",
)


class _Builder:
    """A parser target that turns `<costs><cost/></costs>` into `{"costs": [{}]}`."""

    def __init__(self) -> None:
        self.root: Node = {}
        self._open: list[Node | list[Node]] = []
        self._elements = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        check_at_most(self._elements, limits.MAX_ELEMENTS, say("XML elements", "éléments XML"))
        check_at_most(len(self._open) + 1, limits.MAX_DEPTH, say("levels of nesting", "niveaux d'imbrication"))
        name = tag.rpartition("}")[2]
        node: Node = dict(attributes)
        opened: Node | list[Node] = node
        if not self._open:
            if name == "html":
                raise RosterError(_WEB_PAGE)
            if name != "roster":
                raise RosterError(
                    "this XML holds a “{name}”, not a roster",
                    "ce XML contient un « {name} », pas une liste d'armée",
                    name=name[:40],
                )
            self.root = node
        elif isinstance(parent := self._open[-1], list):
            parent.append(node)
        elif name in _LISTS:
            opened = parent[name] = []
        self._open.append(opened)

    def data(self, text: str) -> None:
        if isinstance(node := self._open[-1], dict):
            node.setdefault("$text", text)

    def end(self, tag: str) -> None:
        self._open.pop()


def document_from_xml(text: str) -> Node:
    if text[:20].lower().startswith(("<!doctype html", "<html")):
        raise RosterError(_WEB_PAGE)
    builder = _Builder()
    # The text is decoded already, whatever encoding it declares.
    parser = DefusedXMLParser(target=builder, encoding="utf-8", forbid_dtd=True)
    try:
        parser.feed(text.encode("utf-8", "replace"))
        parser.close()
    except DefusedXmlException as error:
        raise RosterError(
            "the XML declares a document type or entities, which no roster does",
            "le XML déclare un type de document ou des entités, ce qu'aucune liste ne fait",
        ) from error
    except ParseError as error:
        raise RosterError(
            "the roster's XML is damaged or incomplete: {error}",
            "le XML de la liste est abîmé ou incomplet : {error}",
            error=error,
        ) from error
    return builder.root


def document_from_json(text: str) -> Node:
    if excess := json_excess(text, max_depth=limits.MAX_DEPTH, max_containers=limits.MAX_ELEMENTS):
        raise RosterError(excess)
    try:
        document = json.loads(text)
    except ValueError as error:
        raise RosterError(
            "the roster's JSON is damaged or incomplete: {error}",
            "le JSON de la liste est abîmé ou incomplet : {error}",
            error=error,
        ) from error
    roster = document.get("roster", document) if isinstance(document, dict) else None
    if not isinstance(roster, dict) or "forces" not in roster:
        raise RosterError(
            "this JSON is not a New Recruit export: it has no “roster” with “forces”",
            "ce JSON n'est pas un export de New Recruit : il n'a pas de « roster » avec des « forces »",
        )
    return roster


def children(node: Node, key: str) -> list[Node]:
    found = node.get(key) or []
    if not isinstance(found, list) or not all(isinstance(child, dict) for child in found):
        raise RosterError(
            "“{key}” of “{name}” should be a list of objects",
            "« {key} » de « {name} » devrait être une liste d'objets",
            key=key,
            name=text_of(node, "name"),
        )
    return found


def text_of(node: Node, *keys: str) -> str:
    """The value of the first of these keys that has one."""
    values = (str(node[key]).strip() for key in keys if isinstance(node.get(key), str | int | float))
    return next(filter(None, values), "")[: 2 * limits.MAX_NAME_CHARACTERS]
