"""Gluing painted solids together into a piece, and pieces into one mesh. Lengths are inches."""

import math
from collections import defaultdict
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from models.sim.paint import Paint
from models.sim.shapes import ROD, Array, Primitive


def turn(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Array:
    """A rotation about x by `roll`, then y by `pitch`, then z by `yaw`, in radians."""
    cy, sy, cp, sp, cr, sr = (f(angle) for angle in (yaw, pitch, roll) for f in (math.cos, math.sin))
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
            [-sp, cp * sr, cp * cr],
        ]
    )


@dataclass(frozen=True)
class Mesh:
    corners: Array  # (F, 3, 3)
    normals: Array  # (F, 3, 3)
    texture_at: Array  # (F, 3, 2), in pattern tiles
    paint: Array  # (F, 9): colour, under, pattern, gloss, relief
    owner: Array  # (F,): which piece, for labels; 0 for none

    @staticmethod
    def join(meshes: "list[Mesh]") -> "Mesh":
        return Mesh(*(np.concatenate([getattr(mesh, field.name) for mesh in meshes]) for field in fields(Mesh)))

    def only(self, faces: Array) -> "Mesh":
        return Mesh(*(getattr(self, field.name)[faces] for field in fields(Mesh)))


_IDENTITY = np.eye(3)
_NO_FACES = np.zeros((0, 3, 3), np.float32)
_NO_MESH = Mesh(_NO_FACES, _NO_FACES, _NO_FACES[..., :2], _NO_FACES.reshape(0, 9), np.zeros(0, np.int32))


class Kit:
    def __init__(self) -> None:
        self._parts: list[tuple[Primitive, Array, Array, Paint, int]] = []

    def add(self, shape: Primitive, half_size: ArrayLike, at: ArrayLike, paint: Paint, pose: Array = _IDENTITY) -> None:
        self._parts.append((shape, pose * np.asarray(half_size), np.asarray(at, float), paint, 0))

    def limb(
        self, start: ArrayLike, end: ArrayLike, radius: float, paint: Paint, shape: Primitive = ROD, flat: float = 1
    ) -> None:
        x, y, z = along = np.subtract(end, start)
        pose = turn(math.atan2(y, x), math.atan2(math.hypot(x, y), z))
        self.add(shape, (radius * flat, radius, math.hypot(x, y, z) / 2 + 1e-3), np.add(start, along / 2), paint, pose)

    def attach(self, other: "Kit", at: ArrayLike = (0, 0, 0), pose: Array = _IDENTITY, owner: int = 0) -> None:
        offset = np.asarray(at, float)
        self._parts += [
            (shape, pose @ matrix, pose @ centre + offset, paint, owner or part_owner)
            for shape, matrix, centre, paint, part_owner in other._parts
        ]

    def mesh(self) -> Mesh:
        by_shape = defaultdict(list)
        for shape, *rest in self._parts:
            by_shape[shape].append(rest)
        return Mesh.join([_NO_MESH, *(_copies(shape, *zip(*parts, strict=True)) for shape, parts in by_shape.items())])


def _copies(
    shape: Primitive, poses: ArrayLike, centres: ArrayLike, paints: tuple[Paint, ...], owners: ArrayLike
) -> Mesh:
    matrices = np.array(poses, np.float32)
    faces = len(shape.corners)
    corners = shape.corners.reshape(-1, 3) @ matrices.transpose(0, 2, 1) + np.array(centres, np.float32)[:, None]
    normals = shape.normals.reshape(-1, 3) @ np.linalg.inv(matrices)
    normals /= np.sqrt(np.einsum("pvk,pvk->pv", normals, normals))[..., None] + 1e-12
    # Each face takes its pattern from the two axes that it most nearly lies along.
    axes = np.array([[1, 2], [0, 2], [0, 1]])[np.abs(shape.normals.sum(1)).argmax(1)]
    tiles = np.linalg.norm(matrices, axis=1) / np.array([paint.tile_in for paint in paints], np.float32)[:, None]
    texture_at = np.take_along_axis(shape.corners, axes[:, None], 2) * tiles[:, axes][:, :, None]
    texture_at += tiles.sum(1)[:, None, None, None] * 7 % 1
    rows = np.array([(*p.colour, *p.under, p.pattern, p.gloss, p.relief) for p in paints], np.float32)
    return Mesh(
        corners.reshape(-1, 3, 3),
        normals.reshape(-1, 3, 3),
        texture_at.reshape(-1, 3, 2),
        rows.repeat(faces, 0),
        np.array(owners, np.int32).repeat(faces),
    )
