"""Finding a missing miniature by its own picture, where the network does not see it."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.bases import MM_PER_IN
from vision import params
from vision.observer.plan import MARGIN_IN, PX_PER_IN, Box, Mask, Plan
from vision.observer.sliding import peak_offset
from vision.pictures import Picture
from vision.sighting import Place, Sighting


@dataclass(frozen=True, eq=False)
class PlanTemplate:
    """A miniature as the plan showed it, about the middle of its figure, on which it seems to turn."""

    pixels: Picture
    own: Mask  # which of them are the miniature's
    up_in: float  # the height of that middle
    of: Sighting

    @classmethod
    def cut(cls, plan: Plan, now: Picture, bare: Picture, sighting: Sighting) -> "PlanTemplate":
        semi_axes_px = np.multiply(sighting.measured_mm, PX_PER_IN / MM_PER_IN / 2)
        half = math.ceil(semi_axes_px[0] * params.OVERHANG) + 1
        base_in, lean_in = (
            np.array(plan.ground_in(sighting)),
            np.subtract(plan.ground_in(sighting, 1), plan.ground_in(sighting)),
        )

        def at(up_in: float) -> tuple[Picture, Mask]:
            middle_px = ((base_in + lean_in * up_in + MARGIN_IN) * PX_PER_IN - 0.5).tolist()
            pixels, table = (cv2.getRectSubPix(each, (2 * half + 1,) * 2, middle_px) for each in (now, bare))
            inner, outer = np.zeros((2, *pixels.shape[:2]), np.uint8)
            for mask, scale in ((inner, 1 / params.OVERHANG), (outer, params.OVERHANG)):
                cv2.ellipse(
                    mask,
                    (half, half),
                    np.rint(semi_axes_px * scale).astype(int).tolist(),
                    sighting.angle_deg,
                    0,
                    360,
                    255,
                    -1,
                )
            differs = cv2.absdiff(pixels, table).max(axis=2) > params.FOREGROUND_LEVELS
            return np.asarray(pixels, np.uint8), inner | outer * differs

        # A figure leans by its height, so what shows of it tells how high its middle is.
        up_in = sighting.radius_in / 2
        off_in = (np.argwhere(at(up_in)[1]).mean(axis=0)[::-1] - half) / PX_PER_IN
        up_in = float(np.clip(up_in + off_in @ lean_in / (lean_in @ lean_in + 0.01), 0, 2 * sighting.radius_in))
        return cls(*at(up_in), up_in, sighting)

    def find(self, plan: Plan, now: Picture, bare: Picture, unexplained: Mask, box: Box) -> Sighting | None:
        """The place and heading in a box at which it explains the picture best, if much better than the bare table."""
        side, half = len(self.pixels), len(self.pixels) // 2
        box = box.grown(half).cut_to(plan.box)
        picture = now[box.slices].astype(np.float32)
        if min(picture.shape[:2]) < side + 2:
            return None
        from_bare = np.square(picture - bare[box.slices]).sum(axis=2) * (unexplained[box.slices] > 0)
        template = np.dstack([self.pixels, self.own > 0]).astype(np.float32)

        def attempt(turn_deg: float) -> tuple[float, float, float, np.ndarray]:
            turned = cv2.warpAffine(template, cv2.getRotationMatrix2D((half, half), -turn_deg, 1), (side, side))
            own = (turned[..., 3] > 0.5).astype(np.float32)
            misfit = cv2.matchTemplate(picture, turned[..., :3].copy(), cv2.TM_SQDIFF, mask=own)
            gain = np.pad(cv2.matchTemplate(from_bare, own, cv2.TM_CCORR) - misfit, 1, mode="edge")
            _, best, _, (x, y) = cv2.minMaxLoc(gain[1:-1, 1:-1])
            fine = peak_offset(*gain[y + 1, x : x + 3].tolist()), peak_offset(*gain[y : y + 3, x + 1].tolist())
            return best, best / max(best + float(misfit[y, x]), 1), turn_deg, np.add((x, y), fine)

        step_deg = 15 if self.of.measured_mm[0] > params.LARGE_MM else 60  # a small figure is a few pixels
        gain, explained, turn_deg, at_px = max(map(attempt, range(0, 360, step_deg)), key=lambda each: each[0])
        if gain <= 0 or explained < params.LEAST_EXPLAINED:
            return None
        middle_in = (np.add(at_px, (box.left, box.top)) + half + 0.5) / PX_PER_IN - MARGIN_IN
        lean_in = plan.ground_in(Place(*middle_in), self.up_in) - middle_in
        found = self.of.moved_to(Place(*(middle_in - lean_in).tolist()))
        angle_deg = (self.of.angle_deg + turn_deg) % 180 if len(found.base_mm) == 2 else 0.0
        found = replace(found, score=explained * params.TEMPLATE_SCORE, sigma_in=params.TEMPLATE_SIGMA_IN)
        return replace(found, angle_deg=angle_deg, hull_in=None, other_place=None)
