"""Writing a checkpoint as an ONNX file with 8-bit weights."""

import logging
import tempfile
import warnings
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from models.training.networks import fold, new_network
from models.training.shipped import mix_in_shipped
from models.training.store import TrainingError
from models.training.train import TASKS, batches

_INPUTS = ("picture", "reference", "hints")


def export(checkpoint: Path, scenes: Path, folder: Path, quantise: bool = True, keep: float = 0) -> Path:
    """`scenes` gives the pictures on which the range of each layer's values is measured.

    `keep` is the share of the shipped weights to average back in, which restores what fine-tuning forgot.
    """
    from onnxruntime import quantization

    saved = torch.load(checkpoint)
    quantise &= saved["name"] != "individuals"  # it counts colours by their indices, which 8 bits would scramble
    folder.mkdir(parents=True, exist_ok=True)
    output = folder / f"{saved['name']}.onnx"
    network = new_network(saved["name"], folded=saved["folded"])
    network.load_state_dict(saved["average"])
    if keep:
        if not saved["folded"]:
            raise TrainingError(f"{checkpoint} did not start from the shipped weights, so it cannot be mixed with them")
        mix_in_shipped(network, saved["name"], keep)
    examples = [
        batch[:3] for batch in islice(batches(TASKS[saved["name"]], np.random.default_rng(0), scenes, pool_size=24), 12)
    ]
    axes = {name: {0: "views", 2: f"{name}_rows", 3: f"{name}_columns"} for name in (*_INPUTS, "cells")}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact = Path(scratch, "exact.onnx") if quantise else output
        torch.onnx.export(
            fold(network).eval(),
            tuple(examples[0]),
            exact,
            input_names=list(_INPUTS),
            output_names=["cells"],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        if not quantise:
            return output
        feeds = (
            {name: value.contiguous().numpy() for name, value in zip(_INPUTS, row, strict=True)} for row in examples
        )

        class Examples(quantization.CalibrationDataReader):
            def get_next(self) -> dict[str, np.ndarray] | None:
                return next(feeds, None)

        logging.getLogger().setLevel(logging.ERROR)  # it advises folding that has been done already
        quantization.quantize_static(
            exact,
            output,
            Examples(),
            op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool", "Resize", "Concat"],
            # The outputs have very different ranges, and 8 bits for all of them would blur the measurements.
            nodes_to_exclude=["/head/Conv"],
            per_channel=True,
            # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.3},
        )
    return output
