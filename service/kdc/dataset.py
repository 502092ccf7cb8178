"""Loading the package's records, and comparing names as it does."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

Record = dict[str, Any]

_HYPHENS = dict.fromkeys(range(0x2010, 0x2016), "-")


@cache
def records(collection: str) -> list[Record]:
    """One of the package's collections, such as "units". The records are shared: never change them.

    The package's `raw_data` parses all 11 MB of its file, of which a list needs a fifth. Its version is pinned, and a
    test compares the two.
    """
    bundle, key = files("wh40kdc").joinpath("_bundle.json").read_bytes(), f'"{collection}":'.encode()
    found: list[Record] = json.JSONDecoder().raw_decode(bundle[bundle.index(key + b"[{") + len(key) :].decode())[0]
    return found


def name_key(name: str) -> str:
    """Equal for two spellings that differ only in case, accents, apostrophes or hyphens."""
    from wh40kdc import normalize_name

    return normalize_name(name.translate(_HYPHENS))
