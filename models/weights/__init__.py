"""The shipped networks."""

from pathlib import Path


def shipped(name: str) -> Path:
    """The file of the `miniatures`, the `terrain` or the `individuals` network."""
    return Path(__file__).with_name(f"{name}.onnx")
