"""A player as the camera sees them: an arm that reaches in, or a head and back that lean over the table."""

from functools import cached_property

import cv2
import numpy as np

from models.sim import clutter
from models.sim import paint as p
from models.sim.camera import SimCamera
from models.sim.hands import Arm, Point
from models.sim.kit import Kit
from models.sim.render import Lamp, Layer, Lighting, Window, lay_over, render
from models.sim.shapes import DRUM, FINE_BALL, Array

_PX_PER_IN = 12
_LIGHTING = Lighting((Lamp((-0.1, -0.15), 0.4, 0.3),))
_ARM, _BODY = Window((-5, -7), (840, 168), _PX_PER_IN), Window((-3, -15), (480, 360), _PX_PER_IN)
_GRIP_IN = 1.5  # from the fingertips to what they hold


def _cut_out(kit: Kit, window: Window) -> Layer:
    return render(kit.mesh(), (0, 0, 1000), _LIGHTING, window, oversample=2)


class Player:
    """Each part is rendered once, pointing along -x, and then warped on to the frames."""

    def __init__(self, rng: p.Rng, camera: SimCamera) -> None:
        self._camera = camera
        shirt = p.weathered(rng, p.any_colour(rng), (p.BLOTCH, p.STRIPES), 7, 0.4)
        arm, body = Kit(), Kit()
        arm.attach(clutter.arm(rng), (-_GRIP_IN, 0, 0))
        points = arm.mesh().corners.reshape(-1, 3)
        elbow = points[points[:, 0] > 24].mean(0)
        arm.limb(elbow * 0.7, (64, 0, 9), 2.5, shirt, DRUM)
        hair = p.weathered(rng, p.hsv(0.07, 0.5, rng.uniform(0.1, 0.5)), (p.GRAIN,), 3)
        body.add(FINE_BALL, (4.6, 3.9, 4), (4, 0, 14), hair)
        body.add(FINE_BALL, (14, 10.5, 5), (19, 0, 9), shirt)
        self._arm_kit, self._body_kit = arm, body

    @cached_property
    def _arm(self) -> Layer:
        return _cut_out(self._arm_kit, _ARM)

    @cached_property
    def _body(self) -> Layer:
        return _cut_out(self._body_kit, _BODY)

    def with_arm(self, frame: Array, arm: Arm) -> Array:
        return self._pasted(frame, self._arm, _ARM, arm.shoulder_in, arm.hand_in)

    def with_body(self, frame: Array, feet_in: Point, head_in: Point) -> Array:
        return self._pasted(frame, self._body, _BODY, feet_in, head_in)

    def _pasted(self, frame: Array, layer: Layer, window: Window, root_in: Point, tip_in: Point) -> Array:
        along = np.subtract(root_in, tip_in) / np.linalg.norm(np.subtract(root_in, tip_in))
        marks_in = np.array([[0.0, 0], [15, 0], [0, 5]])
        seen_px = self._camera.pixels(tip_in + marks_in @ np.array([along, (-along[1], along[0])]))
        marks_px = np.column_stack(window.pixels(*marks_in.T))
        warp = cv2.getAffineTransform(marks_px.astype(np.float32), seen_px.astype(np.float32))
        corners_px = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * window.size_px @ warp[:, :2].T + warp[:, 2]
        (left, top), (right, bottom) = (
            end.clip(0, frame.shape[1::-1]).astype(int).tolist() for end in (corners_px.min(0), corners_px.max(0))
        )
        if right <= left or bottom <= top:
            return frame
        warp[:, 2] -= left, top
        size_px, part, frame = (right - left, bottom - top), np.s_[top:bottom, left:right], frame.copy()
        things = cv2.warpAffine(layer.things, warp, size_px)
        light = cv2.warpAffine(layer.light, warp, size_px, borderValue=(int(layer.light.max()),))
        frame[part] = lay_over(things, light, frame[part])
        return frame
