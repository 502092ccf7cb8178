"""Table state, rule sets, and the questions that players ask of them. The game itself is in `rules_core.game`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rules_core.public import *  # noqa: F403
    from rules_core.questions.catalogue import *  # noqa: F403
else:
    # On first use, so that a command that only words a message loads no geometry.
    def __getattr__(name: str) -> object:
        return getattr(import_module("rules_core.public"), name)

    def __dir__() -> list[str]:
        return import_module("rules_core.public").__all__
