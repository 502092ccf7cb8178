"""A programme as a display list. To add a layer, write one function with `@layer` in `markings` or `panels`."""

from service.broadcast.overlay import markings, panels  # noqa: F401  (they register their layers, back to front)
from service.broadcast.overlay.scene import FULL_HD, LAYERS, OverlayScene, canvas_size

__all__ = ["FULL_HD", "LAYERS", "OverlayScene", "canvas_size"]
