"""The tracker's memory as JSON, so that ids, looks and corrections outlive a restart."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

from models.channels import EMBEDDING, EMBEDDING_SPACE
from vision.errors import VisionError
from vision.evidence import Interval
from vision.sighting import Place, Sighting, checked_base, checked_place
from vision.tracking.corrections import amend
from vision.tracking.priors import Listed, Priors, Status
from vision.tracking.track import UNCHECKED, Stay, Track
from vision.tracking.track_store import TrackStore
from vision.tracking.updates import Presence

VERSION = 1
_ROLES = {Status.PLAYING: "playing", Status.WAITING: "waiting", Status.DEAD: "ignored"}


def snapshot(store: TrackStore) -> dict[str, Any]:
    tracks = [_entry(track) for track in store.tracks if track.on_table or track.listed.status is not Status.DEAD]
    mixed = [[[a.id, b.id] for a, b in pairs] for pairs in store.mixed.values()]
    counts = {"ids_given": store.ids_given, "offers_made": store.offers_made}
    return {"version": VERSION, **counts, "tracks": tracks, "mixed": mixed, "embedding_space": EMBEDDING_SPACE}


def _entry(track: Track) -> dict[str, Any]:
    listed, stay = track.listed, track.stay
    return stay.sighting.as_state(track.id) | {
        "side": listed.side,
        "unit": listed.unit,
        "role": _ROLES[listed.status],
        "presence": track.presence.value,
        "assigned": track.assigned,
        "vouched": track.vouched,
        "arrived": not track.vouched,
        "unseen": stay.key is None,
        "guessed": stay.guessed,
        "base_mm": list(stay.sighting.base_mm),
        "measured_mm": [round(size, 1) for size in track.measured_mm or stay.sighting.measured_mm],
        "colours": track.colours.round(4).tolist(),
        "embedding": [round(value, 2) for value in stay.embedding],
        "given_place": stay.given and list(astuple(stay.given)),
        "given_base_shape": listed.sighting.base_shape,
        "given_base_mm": list(listed.sighting.base_mm) if track.sized and not listed.sighting.hull_in else None,
    }


def restore(store: TrackStore, stored: Mapping[str, Any]) -> None:
    """Fill an empty store from a snapshot, or from the `models` of a table state."""
    try:
        if "tracks" in stored:
            _from_snapshot(store, stored)
        else:
            for listed in Priors.from_state(stored).miniatures:
                amend(store, listed).assigned = listed.side is not None
    except VisionError:
        raise
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise VisionError(
            "the stored tracking is damaged ({kind}: {error})",
            "le suivi enregistré est abîmé ({kind} : {error})",
            kind=type(error).__name__,
            error=error,
        ) from error
    if len({track.id for track in store.tracks}) < len(store.tracks):
        raise VisionError(
            "the stored tracking has two miniatures with one id",
            "le suivi enregistré a deux figurines de même identifiant",
        )


def _from_snapshot(store: TrackStore, stored: Mapping[str, Any]) -> None:
    if (version := stored["version"]) > VERSION:
        raise VisionError(
            "the stored tracking is from a newer Tapeless (format {version}): upgrade to open it",
            "le suivi enregistré vient d'un Tapeless plus récent (format {version}) : mettez-le à jour pour l'ouvrir",
            version=version,
        )
    store.ids_given, store.offers_made = int(stored["ids_given"]), int(stored["offers_made"])
    for entry in stored["tracks"]:
        seen, status = Sighting.from_state(entry), {role: status for status, role in _ROLES.items()}[entry["role"]]
        base_mm = entry["given_base_mm"] and checked_base(tuple(entry["given_base_mm"]))
        cornered = entry.get("given_base_shape") == "rectangle"
        given = seen.on_base((base_mm, "rectangle" if cornered else None)) if base_mm else seen
        stay = Stay(seen, None if entry["unseen"] or status is Status.WAITING else UNCHECKED, told=entry["unseen"])
        stay.given = entry["given_place"] and checked_place(Place(*entry["given_place"]))
        stay.waiting = status is Status.WAITING
        stay.guessed = entry.get("guessed", False)
        if stored.get("embedding_space") == EMBEDDING_SPACE and len(entry["embedding"]) == EMBEDDING:
            stay.embedding = tuple(map(float, entry["embedding"]))
        if Presence(entry["presence"]) in (Presence.LIFTED, Presence.GONE) and status is not Status.WAITING:
            stay.key, stay.left, stay.given_up = UNCHECKED, Interval(by_s=-1e3), True
        listed = Listed(str(entry["id"]) or store.fresh_id(), given, entry["side"], entry["unit"], status)
        track = Track(listed, stay, vouched=not entry["arrived"], assigned=bool(entry["assigned"]), sized=bool(base_mm))
        track.settle()
        store.tracks.append(track)
    pairs = [[(store.known(a), store.known(b)) for a, b in ids] for ids in stored.get("mixed", ())]
    store.doubt([[(a, b) for a, b in group if a and b] for group in pairs])
