"""The table simulator: seeded scenes and whole games, rendered with NumPy and OpenCV alone."""

from models.sim.album import Album
from models.sim.battle import Battle
from models.sim.demo import demo_footage
from models.sim.footage import Footage
from models.sim.table import SimTable

__all__ = ["Album", "Battle", "Footage", "SimTable", "demo_footage"]
