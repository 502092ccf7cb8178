"""Where a miniature can stand without the camera seeing it."""

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from calibration import Calibration
from vision import params
from vision.evidence import MissMap
from vision.layout import Layout, Outline
from vision.observer.comparing import Reference
from vision.observer.plan import PX_PER_IN, disc
from vision.observer.view import Backdrop, Viewpoint
from vision.pictures import Picture
from vision.sighting import Place, behind_in

_SOLID = ("container", "hill")
_UNDER_A_HAND = 0.5


def blind_places(layout: Layout, calibration: Calibration) -> NDArray[np.float64]:
    """(N, 3): x and y of each square inch of the table that may be out of sight, and the chance."""
    camera_in = calibration.camera_position_in
    x_in, y_in = (grid.ravel() for grid in np.meshgrid(*(np.arange(0.5, side) for side in calibration.table_in)))

    def under(outline_in: Outline, *heights_in: float) -> NDArray[np.bool_]:
        """The ground that lies behind an outline at these heights."""
        points_in = [behind_in(Place(x, y, z_in), camera_in) for z_in in heights_in for x, y in outline_in]
        return np.asarray(shapely.contains_xy(shapely.MultiPoint(points_in).convex_hull, x_in, y_in))

    pixels = calibration.pixels_from_table(np.column_stack([x_in, y_in]))
    chance = 1.0 - ((pixels >= 0) & (pixels < calibration.image_size_px)).all(axis=1)
    for piece in layout.pieces:
        behind = under(piece.footprint_in, 0, piece.height_in)
        if piece.kind in _SOLID:
            behind &= ~under(piece.footprint_in, 0)
        if piece.height_in > params.HIDING_HEIGHT_IN:
            chance = np.maximum(chance, behind * params.HIDES.get(piece.kind, params.HIDES["other"]))
        for floor in piece.floors:
            chance = np.maximum(chance, under(floor.outline_in, floor.height_in) * params.HIDES["floor"])
    return np.column_stack([x_in, y_in, chance])[chance > 0]


def miss_map(
    blind: NDArray[np.float64], view: Viewpoint, now: Picture, empty: Backdrop | None, terrain: Backdrop | None
) -> MissMap:
    """What the layout or a hand may hide, less what this plan shows to be bare.

    Mat in plain sight holds nothing. A place that looks as it did with the terrain on may still be behind a wall.
    """
    plan = view.plan
    table, base = plan.table_box.slices, disc(0.35) / disc(0.35).sum()

    def unlike(backdrop: Backdrop) -> NDArray[np.float32]:
        return np.asarray(cv2.filter2D(Reference(backdrop.plan).unlike(now, plan.box, 0) / 255, -1, base)[table])

    cover: NDArray[np.float64] = np.zeros(now[table].shape[:2])
    x_px, y_px = (blind[:, :2].T * PX_PER_IN).astype(int)
    cover[y_px, x_px] = blind[:, 2]
    cover = np.asarray(cv2.dilate(cover, disc(1.0)), float)
    not_mat = unlike(empty) if empty else 1.0
    new = np.minimum(not_mat, unlike(terrain) if terrain else 1.0)
    not_bare = new if terrain else np.minimum(new, params.USUALLY_NOT_BARE)
    hidden = params.MISSED_BEHIND * cover**2 + not_bare * np.interp(cover, *params.MISSED_BY_COVER)
    ratios = params.MISSED_ON_BARE_MAT + not_mat * hidden
    # Wood and sand pass for skin, so a hand must also be something new.
    clear = cv2.resize(view.hands(), ratios.shape[::-1]) * new < _UNDER_A_HAND
    ratios = np.where(clear & (cv2.erode(plan.in_view, disc(0.5))[table] > 0), ratios.clip(0, params.HIDES["floor"]), 1)
    halved = cv2.resize(ratios, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return MissMap(np.asarray(halved, np.float32), PX_PER_IN / 2)
