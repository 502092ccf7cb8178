"""What video and photographs have in common: how miniatures stay and move, and what else a detection may be."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from calibration import Calibration
from vision import params
from vision.evidence import Observation
from vision.sighting import Place, Sighting, behind_in
from vision.tracking.appearance import Floats
from vision.tracking.priors import Phase, Priors
from vision.tracking.track import Track

Choice = NDArray[np.intp]  # each row's column, or -1
Places = NDArray[np.complex128]  # x + iy in inches, so that a distance is an `abs`
Swaps = list[tuple[int, int]]  # of rows, between one pair of units


def places_of(sightings: Iterable[Sighting | Place]) -> Places:
    return np.array([complex(each.x_in, each.y_in) for each in sightings], complex)


def apparent(sightings: Sequence[Sighting | Place], calibration: Calibration) -> Places:
    """On the table's plane, as the camera sees them, whichever floor they were taken to be on."""
    camera_in = calibration.camera_position_in
    return np.array([complex(*behind_in(each, camera_in)) for each in sightings], complex)


def normal(distance_in: Floats, spread_in: Floats | float) -> Floats:
    """The density, a square inch."""
    return np.asarray(np.exp(-0.5 * (distance_in / spread_in) ** 2) / (2 * np.pi * np.square(spread_in)))


def reach_of(track: Track) -> float:
    return max(track.listed.reach_in or params.REACH_IN, params.LEAST_REACH_IN)


def unlisted_cost(priors: Priors) -> float:
    """Of a miniature that is in no army, once the players have listed their units."""
    return params.UNLISTED * (priors.phase is not Phase.SETUP and any(each.unit for each in priors.miniatures))


def could_be_new(observation: Observation, priors: Priors) -> bool:
    """Whether to show a detection that is no known miniature."""
    unlisted, seen, least = unlisted_cost(priors), observation.sighting, params.ARRIVAL
    if priors.phase is Phase.SETUP:
        least = 0
    elif observation.put_down.after_s == -math.inf:  # nobody was seen to put it down
        least = least + unlisted if unlisted else 0
    # A smudge with no clear centre may be a known miniature, but is too little to make a new one of.
    return observation.log_odds > least and seen.sigma_in < seen.radius_in


def exchanges(rows: Sequence[Track], costs: Floats, most: float) -> list[Swaps]:
    """For each pair of units, the cheap exchanges between them. No row is in two.

    `costs` has each row's for taking the place of each.
    """
    units = np.array([track.listed.unit or "" for track in rows], str)
    costs = costs + costs.T - costs.diagonal() - costs.diagonal()[:, None]
    rivals = (units[:, None] < units) & (units != "")[:, None]
    groups: dict[tuple[str, str], Swaps] = {}
    for i, k in sorted(np.argwhere(rivals & (costs < most)).tolist(), key=lambda pair: costs[*pair]):
        group = groups.setdefault((units[i], units[k]), [])
        if not any(i in pair or k in pair for pair in group):
            group.append((i, k))
    return list(groups.values())
