"""What each network is trained to make small."""

import torch
from torch import Tensor
from torch.nn import functional

from models import channels as ch
from models.training.crops import MEASURE
from models.training.portraits import PORTRAITS


def _cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, target, reduction="none")


def miniature_losses(out: Tensor, target: Tensor, weight: Tensor) -> dict[str, Tensor]:
    cells = weight[:, MEASURE] > 0
    share = weight[:, MEASURE][cells]
    count = 3.0 * len(out)  # about how many models a batch holds
    heat = _cross_entropy(out[:, :2], target[:, :2]) * (out[:, :2].sigmoid() - target[:, :2]).abs() * weight[:, :2]
    got, want = (tensor.permute(0, 2, 3, 1)[cells] for tensor in (out, target))
    radius_px = ch.UNIT_RADIUS_PX * want[:, ch.LOG_RADIUS].exp()
    error = got - want
    miss_px = ch.STRIDE_PX * (error[:, ch.OFFSET_X] ** 2 + error[:, ch.OFFSET_Y] ** 2 + 1e-5).sqrt()
    oval = (error[:, ch.OVAL_COS] ** 2 + error[:, ch.OVAL_SIN] ** 2 + 1e-4).sqrt()
    edge_miss_px = radius_px * (error[:, ch.LOG_RADIUS].abs() + 0.7 * (oval - 0.01))
    # A logarithm keeps pressing on small errors, where a hopeless case would otherwise take all the effort.
    measure = sum(torch.log1p(px / (0.06 * radius_px)) for px in (miss_px, edge_miss_px))
    # Most bases are round, so without extra weight on the others "round" is the best guess for all of them.
    is_oval = want[:, ch.OVAL_COS].abs() + want[:, ch.OVAL_SIN].abs() > 0.1
    measure = measure + 14 * oval * is_oval + 6 * error[:, ch.LOG_RADIUS].abs()
    doubt = sum(
        functional.smooth_l1_loss(got[:, channel], (px.detach() + 0.1).log(), reduction="none", beta=1.0)
        for channel, px in ((ch.LOG_MISS, miss_px), (ch.LOG_EDGE_MISS, edge_miss_px))
    )
    kind = _cross_entropy(got[:, ch.HULL :], want[:, ch.HULL :]).sum(1)
    return {
        "heat": (heat[:, 0].sum() + 0.4 * heat[:, 1].sum()) / count * 1.2,
        "measure": (measure * share).sum() / count * 1.5,
        "doubt": (doubt * share).sum() / count * 0.3,
        "kind": (kind * share).sum() / count * 2,
        "hand": _cross_entropy(out[:, ch.HAND], target[:, ch.HAND]).mean() * 2,
    }


def terrain_losses(out: Tensor, footprint: Tensor, kinds: Tensor, weight: Tensor) -> dict[str, Tensor]:
    return {
        "footprint": (_cross_entropy(out[:, 0], footprint) * weight).mean() * 3,
        "kind": (functional.cross_entropy(out[:, 1:], kinds.long(), reduction="none") * footprint * weight).mean(),
    }


def individual_losses(out: tuple[Tensor, Tensor], shares: Tensor, numbers: Tensor) -> dict[str, Tensor]:
    """Each portrait must pick a copy of itself from the rest of its scene, by the likelihood that the tracker uses."""
    embeddings, numbers = out[0].view(-1, PORTRAITS, ch.EMBEDDING), numbers.view(-1, PORTRAITS, 1)
    squares, same = embeddings.square().sum(2, keepdim=True), numbers == numbers.mT
    logits = embeddings @ embeddings.mT - (squares + squares.mT) / 2
    others = logits.masked_fill(same, -1e4).logsumexp(2, keepdim=True)
    return {
        "who": functional.softplus(others - logits)[same & ~torch.eye(PORTRAITS, dtype=torch.bool)].mean(),
        "own": _cross_entropy(out[1][:, 0], shares).mean() * 2,
    }
