"""The training loop: saves as it goes, and carries on from its last save."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.sim.paint import Rng
from models.sim.shapes import Array
from models.training.crops import miniature_example
from models.training.footprints import shrunk, terrain_example
from models.training.losses import individual_losses, miniature_losses, terrain_losses
from models.training.networks import new_network
from models.training.portraits import portrait_examples
from models.training.shipped import shipped_network
from models.training.store import Stored, TrainingError, list_stored, read_stored

_POOL = 220  # scenes in memory; one is swapped every few steps
_SAVE_EVERY_S = 60
# Learning rates for teaching the shipped weights something new, as shares of each layer's typical weight.
_FINE_SHARE = 0.004
_FINE_SHARES = {"layer2": 0.002, "head": 0.002}


@dataclass(frozen=True)
class Task:
    example: Callable[[Rng, Stored, Stored], tuple[Array, ...]]
    losses: Callable[..., dict[str, Tensor]]
    prepare: Callable[[Stored], Stored | None]
    batch: int
    rate: float
    join: Callable[[Sequence[Array]], Array] = np.stack  # the examples of a batch
    batches_a_scene: int = 10  # before the next is read


def _if_squads(wanted: bool, stored: Stored) -> Stored | None:
    return stored if any("individual" in thing for thing in stored.labels["things"]) == wanted else None


TASKS = {
    "miniatures": Task(miniature_example, miniature_losses, partial(_if_squads, False), 10, 1.5e-3),
    "terrain": Task(terrain_example, terrain_losses, shrunk, 12, 4e-3),
    "individuals": Task(portrait_examples, individual_losses, partial(_if_squads, True), 4, 4e-3, np.concatenate, 3),
}


def batches(
    task: Task, rng: Rng, scenes: Path, samples: Path | None = None, pool_size: int = _POOL
) -> Iterator[list[Tensor]]:
    """Endless batches. With `samples`, a third of each comes from those: the rest keeps what was learnt before."""
    own = [read_stored(path) for path in list_stored(samples, ".zip")] if samples else []
    pool: list[Stored] = []
    while True:
        paths = list_stored(scenes, ".json")  # listed again, since `generate` may still be adding to them
        chosen = (task.prepare(read_stored(paths[index])) for index in rng.permutation(len(paths))[:100])
        for stored in filter(None, chosen):
            pool = [*pool[1 - pool_size :], stored]
            for _ in range(task.batches_a_scene if len(pool) >= min(len(paths) // 2, pool_size * 2 // 3) else 0):
                sources = [own if own and i % 3 == 0 else pool for i in range(task.batch)]
                rows = [task.example(rng, s[rng.integers(len(s))], pool[rng.integers(len(pool))]) for s in sources]
                picture, reference, *rest = (torch.from_numpy(task.join(column)) for column in zip(*rows, strict=True))
                yield [picture.float().permute(0, 3, 1, 2), reference.float().permute(0, 3, 1, 2), *rest]
        if not pool:
            raise TrainingError(f"no scene in {scenes} suits this network: generate more")


def _follow(average: nn.Module, network: nn.Module, share: float) -> None:
    with torch.no_grad():
        for slow, fast in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
            if slow.is_floating_point():
                slow.lerp_(fast, share)


def _rates(network: nn.Module, rate: float, in_proportion: bool) -> list[dict[str, Any]]:
    """The optimiser's groups, each with its `full_rate`."""
    learning = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    if not in_proportion:
        return [{"params": list(learning.values()), "full_rate": rate}]
    # Folding leaves each layer with a scale of its own, so steps are in proportion. Early features move least.
    return [
        {"params": [parameter], "full_rate": share * float(parameter.detach().square().mean().sqrt())}
        for name, parameter in learning.items()
        for share in [_FINE_SHARES.get(name.split(".")[0], _FINE_SHARE)]
    ]


def train(
    name: str,
    scenes: Path,
    checkpoint: Path,
    steps: int,
    samples: Path | None = None,
    seed: int = 0,
    from_shipped: bool = False,
) -> None:
    """Train until the checkpoint has had `steps` in all. With `samples`, it starts from the shipped weights too."""
    task = TASKS[name]
    torch.manual_seed(seed)
    fresh: dict[str, Any] = {"step": 0, "seconds": 0.0, "folded": from_shipped or bool(samples)}
    saved = torch.load(checkpoint) if checkpoint.exists() else fresh
    if saved.get("name", name) != name:
        raise TrainingError(f"{checkpoint} holds the {saved['name']} network, not the {name} network")
    resuming, folded = "network" in saved, saved["folded"]
    network = shipped_network(name) if folded and not resuming else new_network(name, not resuming, folded)
    network = network.to(memory_format=torch.channels_last).train()
    average = copy.deepcopy(network)
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    # Players' samples are few, and a checkpoint keeps the grouping that it began with.
    in_proportion = len(saved["optimiser"]["param_groups"]) > 1 if resuming else from_shipped
    groups = _rates(network, task.rate * (0.02 if folded else 1), in_proportion)
    full_rates = [group.pop("full_rate") for group in groups]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.03, fused=True)
    if resuming:
        for part, key in ((network, "network"), (average, "average"), (optimiser, "optimiser")):
            part.load_state_dict(saved[key])
    step, half_precision = saved["step"], torch.cpu._is_avx512_bf16_supported()
    if step >= steps:
        raise TrainingError(f"{checkpoint} has had {step} steps already: ask for more, or name a new checkpoint")
    started = last_save = time.monotonic()
    recent = defaultdict(list)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    for picture, reference, hints, *targets in batches(task, np.random.default_rng([seed, step]), scenes, samples):
        step, seconds = step + 1, saved["seconds"] + time.monotonic() - started
        left = max(0, 1 - step / steps)
        for group, full_rate in zip(optimiser.param_groups, full_rates, strict=True):
            group["lr"] = full_rate * min(step / 60, 1, 0.01 + left / 0.55)
        with torch.autocast("cpu", enabled=half_precision):
            out = network(picture, reference, hints)
        losses = task.losses(out, *targets)
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(learning, 10)
        optimiser.step()
        if step % 4 == 0 or not left:
            _follow(average, network, max(0.015, 30 / (step + 30)))
        for key, loss in losses.items():
            recent[key].append(loss.item())
        if time.monotonic() - last_save > _SAVE_EVERY_S or not left:
            last_save = time.monotonic()
            state = {"network": network, "average": average, "optimiser": optimiser}
            progress = {"name": name, "step": step, "seconds": seconds, "folded": folded}
            torch.save(
                {key: part.state_dict() for key, part in state.items()} | progress, checkpoint.with_suffix(".tmp")
            )
            checkpoint.with_suffix(".tmp").replace(checkpoint)
            figures = "  ".join(f"{key} {np.mean(values):.3f}" for key, values in recent.items())
            print(f"step {step} of {steps}  {seconds / 60:.1f} min  {figures}", flush=True)
            recent.clear()
        if not left:
            return
