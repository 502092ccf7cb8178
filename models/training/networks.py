"""The networks. All take a picture and a reference (blue, green, red from 0 to 255) and the same hints."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models import channels as ch

PRETRAINED = "timm/resnet18.a1_in1k"


class Conv(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, stride, dilation * (size // 2), dilation, bias=False)
        self.norm = nn.BatchNorm2d(outputs, momentum=0.03)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(self.conv(x))

    def fold(self) -> None:
        if isinstance(self.norm, nn.BatchNorm2d):
            self.conv = nn.utils.fuse_conv_bn_eval(self.conv.eval(), self.norm.eval())
            self.norm = nn.Identity()


def fold(network: nn.Module) -> nn.Module:
    """Merge each normalisation into its convolution, as it is shipped."""
    for module in list(network.modules()):
        if isinstance(module, Conv):
            module.fold()
    return network


class Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.first, self.second = Conv(inputs, outputs, 3, stride), Conv(outputs, outputs, dilation=dilation)
        self.skip = Conv(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return (self.second(self.first(x).relu_()) + self.skip(x)).relu_()


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0)


def _pooled(x: Tensor, training: bool) -> Tensor:
    if not training:
        return functional.max_pool2d(x, 3, 2, 1)
    # The same result several times faster, since torch also works out indices that a frozen stage never needs.
    for axis in (2, 3):
        even, odd = x.unflatten(axis, (-1, 2)).unbind(axis + 1)
        x, count = torch.maximum(even, odd), even.shape[axis] - 1
        x.narrow(axis, 1, count).clamp_(min=odd.narrow(axis, 0, count))
    return x


def _inputs(picture: Tensor, reference: Tensor) -> tuple[Tensor, Tensor]:
    level = (picture - 115) * (1 / 58)
    return level, torch.cat([level, (picture - reference) * (1 / 32)], 1)


class MiniatureNetwork(nn.Module):
    """The first three stages of ResNet-18 under a small feature pyramid.

    The first stage keeps its ImageNet weights: features learnt from photographs carry over to real tables better
    than any learnt from renders. A thin side branch brings in the reference and the lean.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = Conv(3, 64, 7, 2)
        self.layer1 = nn.Sequential(Residual(64, 64), Residual(64, 64))
        self.layer2 = nn.Sequential(Residual(64, 128, 2), Residual(128, 128))
        self.layer3 = nn.Sequential(Residual(128, 256, 2), Residual(256, 256))
        self.side2, self.side4 = Conv(6, 16, 4, 2), Conv(16, 32, 3, 2)
        self.side2.conv.padding = (1, 1)
        self.hint = nn.Conv2d(4, 32, 1)
        self.join = nn.Conv2d(32, 64, 1)
        self.from16, self.from8, self.mix8 = Conv(256, 96, 1), Conv(128, 96, 1), Conv(96, 96)
        self.to4, self.from4, self.mix4, self.last = Conv(96, 48, 1), Conv(96, 48, 1), Conv(48, 48), Conv(48, 48)
        self.head = nn.Conv2d(48, ch.CHANNELS, 1)
        with torch.no_grad():
            self.join.weight *= 0.1
            self.head.weight *= 0.1
            self.head.bias[:] = 0
            self.head.bias[[ch.MINIATURE, ch.DISC, ch.HAND, ch.HULL, ch.LYING, ch.RECTANGLE, ch.OVAL]] = -3.5

    def load_pretrained(self) -> None:
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        names = {"conv1": "first.conv", "bn1": "first.norm", "conv2": "second.conv", "bn2": "second.norm"}
        names |= {"downsample.0": "skip.conv", "downsample.1": "skip.norm"}
        weights = {}
        for key, value in load_file(hf_hub_download(PRETRAINED, "model.safetensors")).items():
            for theirs, ours in names.items():
                key = key.replace(theirs, ours)
            weights["stem" + key.removeprefix("first") if key.startswith("first") else key] = value
        weights["stem.conv.weight"] = weights["stem.conv.weight"].flip(1)  # it was trained on red, green, blue
        self.load_state_dict(weights, strict=False)

    def freeze(self) -> None:
        for part in (self.stem, self.layer1):
            fold(part).requires_grad_(False)

    def forward(self, picture: Tensor, reference: Tensor, hints: Tensor) -> Tensor:
        level, both = _inputs(picture, reference)
        at4 = self.layer1(_pooled(self.stem(level).relu_(), self.training))
        side = (self.side4(self.side2(both).relu_()) + self.hint(hints)).relu_()
        at8 = self.layer2(at4 + self.join(side))
        x = self.mix8((self.from8(at8) + _doubled(self.from16(self.layer3(at8)))).relu_()).relu_()
        x = self.mix4((self.from4(torch.cat([at4, side], 1)) + _doubled(self.to4(x))).relu_()).relu_()
        x = self.last(x).relu_()
        with torch.autocast("cpu", enabled=False):  # half precision would show in the measurements
            return self.head(x.float())


class TerrainNetwork(nn.Module):
    """A small U-Net that sees a whole piece at once."""

    def __init__(self) -> None:
        super().__init__()
        self.at2, self.at4, self.hint = Conv(6, 16, 3, 2), Conv(16, 32, 3, 2), nn.Conv2d(4, 32, 1)
        self.deep4 = Residual(32, 32)
        self.at8 = nn.Sequential(Residual(32, 48, 2), Residual(48, 48))
        self.at16 = nn.Sequential(Residual(48, 80, 2), Residual(80, 80, dilation=2))
        self.to8, self.mix8, self.to4, self.mix4 = Conv(80, 48, 1), Conv(48, 48), Conv(48, 32, 1), Conv(32, 32)
        self.to2, self.mix2 = Conv(32, 16, 1), Conv(16, 16)
        self.head = nn.Conv2d(16, 1 + len(ch.TERRAIN_KINDS), 1)

    def forward(self, picture: Tensor, reference: Tensor, hints: Tensor) -> Tensor:
        at2 = self.at2(_inputs(picture, reference)[1]).relu_()
        at4 = self.deep4((self.at4(at2) + self.hint(hints)).relu_())
        at8 = self.at8(at4)
        x = self.mix8((at8 + _doubled(self.to8(self.at16(at8)))).relu_()).relu_()
        x = self.mix4((at4 + _doubled(self.to4(x))).relu_()).relu_()
        return self.head(self.mix2((at2 + _doubled(self.to2(x))).relu_()).relu_()).float()


class IndividualNetwork(nn.Module):
    """An embedding of one miniature, from the pixels that a small U-Net takes to be its own and not a neighbour's.

    Most of it is the log of how much there is of each colour, in which one gem counts for as much as a cloak.
    Convolutions alone learn that many times more slowly.
    """

    _STEPS = (4, 8, 8)  # each way from the middle, of a grid over lightness and two tints
    _COLOURS, _PARTS, _SHAPES = 128, 2, 64

    def __init__(self) -> None:
        super().__init__()
        self.at2, self.at4, self.hint = Conv(6, 16, 3, 2), Conv(16, 32, 3, 2), nn.Conv2d(4, 32, 1)
        # A portrait is always framed alike, so where a cell lies says much about what it shows.
        self._cells = ch.PORTRAIT_PX[1] // ch.STRIDE_PX, ch.PORTRAIT_PX[0] // ch.STRIDE_PX
        self.where = nn.Parameter(0.3 * torch.randn(1, 32, *self._cells))
        self.deep4, self.at8, self.to4 = Residual(32, 32), Residual(32, 48, 2), Conv(48, 32, 1)
        self.to2, self.mix2, self.masks = Conv(32, 16, 1), Conv(16, 16), nn.Conv2d(16, 1 + self._PARTS, 1)
        self.shapes = Conv(32, self._SHAPES, 1)
        self.grid = nn.Buffer(torch.cartesian_prod(*(torch.linspace(-1, 1, 2 * steps + 1) for steps in self._STEPS)))
        self.colours = nn.Parameter(0.38 * torch.randn(self._COLOURS, 3))
        self.log_sharpness = nn.Parameter(torch.full((self._COLOURS, 3), 1.8))
        self.head = nn.Linear(self._PARTS * self._COLOURS + self._SHAPES, ch.EMBEDDING, bias=False)
        nn.init.orthogonal_(self.head.weight, 1.5)

    def _amounts(self, picture: Tensor, own: Tensor, parts: Tensor) -> Tensor:
        """Of each learnt colour in each part. Lightness is relative to its mean, so shade changes little."""
        blue, green, red = (picture.contiguous() + 12).log().flatten(2).unbind(1)
        level, own = (blue + green + red) / 3, own.detach().flatten(1)
        level = level - (level * own).sum(1, keepdim=True) / (own.sum(1, keepdim=True) + 1e-3)
        axes, cell = (level / 1.2, (red - green) / 0.8, ((red + green) / 2 - blue) / 0.8), torch.zeros_like(level)
        for axis, steps in zip(axes, self._STEPS, strict=True):
            cell = cell * (2 * steps + 1) + ((axis.clamp(-1, 1) + 1) * steps).round()
        parts = parts.flatten(2)
        counts = parts.new_zeros(parts.shape[0], self._PARTS, len(self.grid))
        counts = counts.scatter_add(2, cell.long()[:, None].expand_as(parts), parts)
        weights = (2 * self.log_sharpness).exp()
        apart = self.grid**2 @ weights.T - 2 * self.grid @ (weights * self.colours).T
        return (counts @ (-(apart + (weights * self.colours**2).sum(1)) / 2).softmax(1)).flatten(1)

    def forward(self, picture: Tensor, reference: Tensor, hints: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        at2 = self.at2(_inputs(picture, reference)[1]).relu_()
        at4 = self.deep4((self.at4(at2) + self.hint(hints) + self.where).relu_())
        at4 = (at4 + _doubled(self.to4(self.at8(at4)))).relu_()
        masks = self.masks(self.mix2((at2 + _doubled(self.to2(at4))).relu_()).relu_()).float().contiguous()
        own, own_cells = masks[:, :1].sigmoid(), functional.avg_pool2d(masks[:, :1], 2)
        shapes = functional.avg_pool2d(self.shapes(at4).relu_() * own_cells.sigmoid().to(at4.dtype), self._cells)
        with torch.autocast("cpu", enabled=False):
            amounts = self._amounts(picture, _doubled(own), _doubled(2 * own * masks[:, 1:].sigmoid()))
            features = torch.cat([(amounts + 0.8).log() / 2 - 0.7, 4 * shapes.flatten(1).float()], 1)
            out = self.head(features)[..., None, None]
        return (out, own_cells) if self.training else out


_NETWORKS = {"miniatures": MiniatureNetwork, "terrain": TerrainNetwork, "individuals": IndividualNetwork}


def new_network(name: str, pretrained: bool = False, folded: bool = False) -> nn.Module:
    network = _NETWORKS[name]()
    if isinstance(network, MiniatureNetwork):
        if pretrained:
            network.load_pretrained()
        network.freeze()
    return fold(network) if folded else network
