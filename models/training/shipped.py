"""Reading the shipped ONNX weights back into a network."""

import numpy as np
import onnx
import torch
from torch import nn

from models.training.networks import new_network
from models.training.store import TrainingError
from models.weights import shipped


def mix_in_shipped(network: nn.Module, name: str, share: float) -> None:
    """Outputs that the shipped file lacks are left as they are."""
    if name == "individuals":
        raise TrainingError(
            "the individuals network cannot be read back from its shipped file: train it from the start"
        )
    stored = {t.name: onnx.numpy_helper.to_array(t) for t in onnx.load(shipped(name)).graph.initializer}

    def restored(key: str) -> torch.Tensor:
        if key in stored:
            return torch.tensor(stored[key])
        whole = stored[f"{key}_quantized"]
        scale = stored[f"{key}_scale" if f"{key}_scale" in stored else f"{key}_quantized_scale"]
        return torch.tensor(whole * np.reshape(scale, (-1, *[1] * (whole.ndim - 1)))).float()

    for key, weights in network.state_dict().items():
        known = restored(key)
        weights[: len(known)].lerp_(known, share)


def shipped_network(name: str) -> nn.Module:
    """The shipped weights, as a network that can be trained further."""
    network = new_network(name, folded=True)
    mix_in_shipped(network, name, 1)
    return network
