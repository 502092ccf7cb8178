"""What the rules core raises."""

from rules_core.text import Text, as_text, say


class WordedError(ValueError):
    """An error with a `text` for the players. It takes the arguments of `say`, or a finished Text."""

    def __init__(self, en: Text | str = "", fr: str | None = None, /, **values: object) -> None:
        self.text = say(en, fr, **values) if isinstance(en, str) and fr is not None else as_text(en)
        super().__init__(str(self.text))


class RulesError(WordedError):
    """Bad input. The message names the cause and is fit to show to a user."""
