"""Short ways to write a table. A model's side is the first letter of its id, and its base is 1 inch across."""

from functools import cache

import shapely

from rules_core import load_rules, parse_state

INCH_MM = 25.4


def model(name, x, y, /, **more):
    return {"id": name, "side": name[0], "x": x, "y": y, "base_mm": [INCH_MM], **more}


def squad(size, dead=0, **more):
    """Unit u of side a, in a row from 10, 10. The first ones are dead."""
    statuses = ["dead"] * dead + ["active"] * (size - dead)
    return [model(f"a{i}", 10 + 1.2 * i, 10, unit="u", status=status, **more) for i, status in enumerate(statuses)]


def rectangle(x0, y0, x1, y1):
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]


def piece(kind, x0, y0, x1, y1, name="t1", **more):
    return {"id": name, "kind": kind, "footprint": rectangle(x0, y0, x1, y1), **more}


def floor(height, x0, y0, x1, y1):
    return {"height": height, "outline": rectangle(x0, y0, x1, y1)}


def objective(x, y, name="o1", **more):
    return {"id": name, "x": x, "y": y, **more}


def state(*models, size=(48, 48), **more):
    return parse_state({"table": {"width": size[0], "depth": size[1]}, "models": list(models), **more})


def shaded(answer, role="area"):
    shapes = [shape for shape in answer.shapes if (shape.kind, shape.role) == ("polygon", role)]
    return shapely.union_all([shapely.Polygon(shape.points, shape.holes).buffer(0) for shape in shapes])


def holds(region, *points):
    return [bool(shapely.intersects_xy(region, *point)) for point in points]


@cache
def rules(name, mission=None):
    return load_rules(name, mission)


def club_rules(text, mission=None):
    return load_rules("club.toml", mission, read=lambda _: text)


THOR = rules("kill-team-thor")
TENTH = rules("40k-10e")
ELEVENTH = rules("40k-11e")
CRUSADE = rules("crusade")
TACTICAL = rules("tactical-warfare")
FORMATIONS = rules("formations")
KILL_TEAM = rules("kill-team-2024")
SIGMAR = rules("age-of-sigmar")
