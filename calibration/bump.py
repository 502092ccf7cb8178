"""Noticing that the camera or the table has been knocked, and finding the pose again without clicks."""

import cv2
import numpy as np

from calibration.arrays import Picture
from calibration.camera import Calibration
from calibration.images import grey
from calibration.patches import choose_patches, sampling_map
from calibration.recovery import LEAST_CORRELATION, exact_pose, overview, rough_pose

_TOLERANCE_IN = 0.03
_FINEST_PX = 0.4  # below this, compression and light move a patch as much as a bump does
_WATCHED = 48  # patches, checked on every frame
_FEWEST_WATCHED = 6
_LEAST_STILL_SHARE = 0.1
_STALE_SHARE = 0.7


class BumpWatch:
    """Remembers patches of one picture taken under a known calibration, and judges later pictures by them.

    Pictures are whole frames, colour or grey. One of another resolution but the same shape is accepted.
    """

    def __init__(self, calibration: Calibration, picture: Picture) -> None:
        self.calibration = calibration.for_picture(picture)
        self._anchor(self.calibration, picture)

    @property
    def can_tell(self) -> bool:
        """False for a table too plain to hold on to, such as a bare one-colour mat. `moved` is then always False."""
        return len(self._watched) >= _FEWEST_WATCHED

    def moved(self, picture: Picture) -> bool:
        """Whether most of the table that is in view has slid by over 0.03 in, or nearly none of it is recognised."""
        if not self.can_tell:
            return False
        alike, still = self._count(self._fitted(picture))
        return still < max(alike / 2, _LEAST_STILL_SHARE * len(self._watched), 3)

    def recover(self, picture: Picture) -> Calibration | None:
        """The calibration for this picture, which the watch then adopts. None rather than a doubtful one."""
        seen = grey(self._fitted(picture))
        guess = rough_pose(self._pose, self._overview, overview(seen))
        found = None if guess is None else exact_pose(self._pose, self._patches, seen, guess)
        if found is None:
            return None
        self.calibration = found.for_picture(picture)
        self._anchor(self.calibration, picture)
        return self.calibration

    def refresh(self, picture: Picture) -> None:
        """Follow a table that changes in play. Cheap while the old patches still serve, and ignored after a bump."""
        if not self.can_tell:
            self._anchor(self._pose.for_picture(picture), picture)
            return
        fitted = self._fitted(picture)
        if self._count(fitted)[0] >= _STALE_SHARE * len(self._watched) or self.moved(fitted):
            return
        # Carry over any shift too small to report, so that a slowly sagging tripod is noticed in the end.
        self._anchor(exact_pose(self._pose, self._patches, grey(fitted), self._pose) or self._pose, fitted)

    def _anchor(self, pose: Calibration, picture: Picture) -> None:
        seen = grey(picture)
        self._pose, self._overview, self._patches = pose, overview(seen), choose_patches(seen, pose)
        count = len(self._patches)
        self._watched = self._patches.subset(np.linspace(0, count - 1, min(count, _WATCHED)).astype(np.intp))
        centres_px, step_px = self._watched.centres_px, self._patches.step_px
        self._where = sampling_map(centres_px, step_px)
        points_in = pose.table_from_pixels(centres_px)
        self._crept_px = centres_px - self.calibration.for_size(*pose.image_size_px).pixels_from_table(points_in)
        self._tolerance_px = np.maximum(_TOLERANCE_IN * pose.px_per_inch(points_in), _FINEST_PX * step_px)

    def _count(self, picture: Picture) -> tuple[int, int]:
        """How many watched patches are recognised, and how many of those are where they should be."""
        correlation, shifts_px = self._watched.compare(picture, self._where)
        alike = correlation > LEAST_CORRELATION
        still = alike & (np.linalg.norm(shifts_px + self._crept_px, axis=1) < self._tolerance_px)
        return int(alike.sum()), int(still.sum())

    def _fitted(self, picture: Picture) -> Picture:
        size = picture.shape[1], picture.shape[0]
        if size == self._pose.image_size_px:
            return picture
        self._pose.for_size(*size)  # refuses another shape
        how = cv2.INTER_AREA if size > self._pose.image_size_px else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(picture, self._pose.image_size_px, interpolation=how), dtype=np.uint8)
