"""Simulated mats on tables in rooms, with things lying over their edges."""

import io
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from models.sim import paint
from models.sim.mats import printed_mat
from tests.calibration.scenes import noisy, random_camera

PX_PER_INCH, MARGIN_IN = 16, 24
WOODS = [(52, 78, 110), (110, 150, 190), (30, 40, 60), (215, 220, 222), (35, 35, 35), (70, 110, 60)]


def px(inches):
    return np.rint((np.asarray(inches, float) + MARGIN_IN) * PX_PER_INCH).astype(np.int32)


def boards(rng, size_px, colour, plank_in):
    grain = cv2.resize(paint.clouds(rng, (40, size_px[1] // 2), 8), size_px)
    plank = np.arange(size_px[1]) // (plank_in * PX_PER_INCH)
    shades = rng.normal(1, 0.07, plank[-1] + 1)[plank] * np.where(np.diff(plank, prepend=0), 0.5, 1)
    level = (1 + rng.uniform(0.02, 0.08) * grain) * shades[:, None].astype(np.float32)
    return cv2.merge([cv2.convertScaleAbs(level, alpha=channel) for channel in colour])


def print_streets(rng, mat, share, tar):
    """Two streets with kerbs, which cut off a block of the mat's own shape: this share of each side."""
    width_px = round(rng.uniform(4, 6) * PX_PER_INCH)
    for inset_px, colour in ((0, rng.uniform(120, 230)), (4, tar)):
        down, across = (
            slice(round(share * n) + inset_px, round(share * n) + width_px - inset_px) for n in mat.shape[:2]
        )
        mat[down] = mat[:, across] = colour


def room_plan(rng, table_in, borders_in=None, things=6, busy=False, streets_at=None):
    """`borders_in` is how much of the table shows to the left of the mat, above, to the right and below."""
    if borders_in is None:
        borders_in = [[rng.uniform(1, 6)] * 4, rng.uniform(0.8, 9, 4), [0] * 4, [30] * 4, [5, 4, 7, 0]][rng.integers(5)]
    size_px = tuple(px(np.add(table_in, MARGIN_IN)).tolist())
    plan = boards(rng, size_px, rng.uniform(40, 150) * rng.uniform(0.8, 1.2, 3), rng.choice([5, 12, 200]))
    (x0, y0), (x1, y1) = px([np.negative(borders_in[:2]), np.add(table_in, borders_in[2:])]).clip(0)
    plan[y0:y1, x0:x1] = boards(rng, size_px, WOODS[rng.integers(len(WOODS))], rng.choice([6, 200]))[y0:y1, x0:x1]
    (x0, y0), (x1, y1) = px([(0, 0), table_in]).tolist()
    plan[y0 : y1 + 1, x0 : x1 + 1] = plan[y0 : y1 + 1, x0 : x1 + 1] * rng.uniform(0.6, 1)  # its shadow
    plan[y0:y1, x0:x1] = printed_mat(rng, (x1 - x0, y1 - y0), PX_PER_INCH, busy=busy)
    if streets_at:
        # Tar of the table's colour hides the mat's edge where a street meets it.
        print_streets(rng, plan[y0:y1, x0:x1], streets_at, tar=plan[y0 - 8, x0:x1].mean(axis=0))
    for number in range(4 * things):  # a quarter are on the edges: books, trays and tall terrain
        at = rng.random(2)
        if number < things:
            at[number % 2] = rng.integers(2) + rng.normal(0, 0.03)
        sides = rng.uniform(0.02, 0.13, 2) * max(table_in) * PX_PER_INCH
        box = cv2.boxPoints((px(at * table_in).tolist(), sides.tolist(), rng.choice([0, rng.uniform(0, 90)])))
        cv2.fillPoly(plan, [box.astype(np.int32)], (rng.uniform(20, 220) + rng.normal(0, 20, 3)).tolist(), cv2.LINE_AA)
    return plan


def shot(rng, camera, plan):
    """Unevenly lit, a little soft, and noisy."""
    width, height = camera.size_px
    pixels = np.stack(np.meshgrid(*(np.arange(side // 4) * 4 + 1.5 for side in camera.size_px)), axis=-1)
    places = np.nan_to_num(camera.calibration.table_from_pixels(pixels.reshape(-1, 2)), nan=-99)
    where = ((places + MARGIN_IN) * PX_PER_INCH - 0.5).astype(np.float32).reshape(*pixels.shape)
    picture = cv2.remap(plan, cv2.resize(where, (width, height)), None, cv2.INTER_LINEAR, borderValue=(60, 60, 60))
    light = cv2.resize(rng.uniform(0.65, 1.1, (2, 3)).astype(np.float32), (width, height))[..., None]
    return noisy(cv2.GaussianBlur(picture, (0, 0), 0.7) * light, rng)


def random_room(seed, size_px=(1280, 720), **options):
    """A true camera and its picture. One in three is held in the hand: further off, slanted and askew."""
    rng = np.random.default_rng(seed)
    by_hand = seed % 3 == 2
    camera = random_camera(rng, rng.choice(["plain", "moulded", "wide"]), 50 if by_hand else 30, size_px=size_px)
    if by_hand:
        camera = camera.bumped((0, 0, rng.normal(0, 6)))
        camera = replace(camera, matrix=camera.matrix * [[0.8, 1, 1], [1, 0.8, 1], [1, 1, 1]])
    return camera, shot(rng, camera, room_plan(rng, camera.table_in, **options))


def phone_photo(table_in, upright=False):
    """A true camera, and its JPEG with the focal length in EXIF. The phone is held nearly level, or upright too."""
    rng = np.random.default_rng(3)
    camera = random_camera(rng, "plain", 8, table_in, (1024, 768))
    picture, exif, data = shot(rng, camera, room_plan(rng, table_in, [3] * 4, things=2)), Image.Exif(), io.BytesIO()
    exif[0x0112] = 6 if upright else 1
    exif.get_ifd(0x8769)[0xA405] = round(camera.matrix[0, 0] * 34.6 / 1024)
    Image.fromarray(picture[..., ::-1]).save(data, "JPEG", quality=90, exif=exif)
    return camera, data.getvalue()
