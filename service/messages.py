"""Putting any package's errors and messages into words."""

from calibration.messages import Inches, Message, MessageError
from rules_core.errors import WordedError
from rules_core.text import Text, joined, length, say

# What a user can mend. Any other error is a bug of ours.
USER_ERRORS = (MessageError, WordedError)


def text_of(said: object) -> Text:
    """What has no translation, such as a driver's error or a file's name, is the same in both languages."""
    if isinstance(said, MessageError):
        said = said.message
    if isinstance(said, Message):
        return say(said.en, said.fr, **{name: text_of(value) for name, value in said.values.items()})
    return length(*said.sides) if isinstance(said, Inches) else joined([said])
