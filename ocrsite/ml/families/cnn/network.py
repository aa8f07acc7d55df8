"""One convolutional network, in the modern form or the thesis's."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.families.cnn.config import CnnConfig
from ocrsite.ml.families.cnn.layout import Convolution


class Norm(nn.Module):
    """Batch norm with no gain. Its scale is then positive, so it can swap places with a maximum."""

    mean: Tensor
    variance: Tensor
    gain: Tensor
    EPSILON = 1e-5

    def __init__(self, features: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(features))
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("variance", torch.ones(features))
        self.register_buffer("gain", torch.ones(features), persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        statistics = self.mean, self.variance
        return F.batch_norm(
            values, *statistics, self.gain, self.bias, self.training, 0.2, self.EPSILON
        )

    def fold_into(self, kernels: Tensor) -> tuple[Tensor, Tensor]:
        """The kernels and bias of a convolution that leaves nothing for this layer to do."""
        scale = (self.variance + self.EPSILON).rsqrt()
        return kernels * scale[:, None, None, None], self.bias - self.mean * scale


class ModernBlock(nn.Module):
    """Pooling comes before the norm and the ReLU, which leaves them a quarter of the work."""

    def __init__(self, layer: Convolution) -> None:
        super().__init__()
        self.layer = layer
        self.convolution = nn.Conv2d(
            layer.inputs, layer.maps, layer.kernel, layer.stride, layer.padding, bias=False
        )
        self.norm = Norm(layer.maps)
        self.pool = nn.MaxPool2d(layer.pool, ceil_mode=True) if layer.pool > 1 else nn.Identity()

    def forward(self, maps: Tensor) -> Tensor:
        if self.training:
            return self.norm(self.pool(self.convolution(maps))).relu_()
        kernels, bias = self.norm.fold_into(self.convolution.weight)
        return self.pool(
            F.conv2d(maps, kernels, bias, self.layer.stride, self.layer.padding)
        ).relu_()


class ThesisBlock(nn.Module):
    def __init__(self, layer: Convolution) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(layer.inputs, layer.maps, layer.kernel, layer.stride)
        self.pool = nn.AvgPool2d(layer.pool, ceil_mode=True) if layer.pool > 1 else nn.Identity()

    def forward(self, maps: Tensor) -> Tensor:
        return self.pool(self.convolution(maps).sigmoid_())


class Network(nn.Module):
    """Convolutions, perhaps a hidden layer, then one logit for each class."""

    def __init__(self, config: CnnConfig, size: DataSize) -> None:
        super().__init__()
        modern = config.form == "modern"
        layers = config.convolutions(size)
        features = math.prod(layers[-1].output)
        self.blocks = nn.Sequential(*map(ModernBlock if modern else ThesisBlock, layers))
        self.hidden = nn.Sequential()
        if config.hidden:
            self.hidden.append(nn.Linear(features, config.hidden, bias=not modern))
            self.hidden.extend([Norm(config.hidden), nn.ReLU()] if modern else [nn.Sigmoid()])
        self.output = nn.Linear(config.hidden or features, size.classes)
        if modern:
            nn.init.zeros_(self.output.weight)
        else:
            self.apply(_glorot)
        self.to(memory_format=torch.channels_last)

    def embed(self, images: Tensor) -> Tensor:
        # Channels lie last in memory, so flattening in that order copies nothing.
        return self.hidden(self.blocks(images).permute(0, 2, 3, 1).flatten(1))

    def forward(self, images: Tensor) -> Tensor:
        return self.output(self.embed(images))


def _glorot(module: nn.Module) -> None:
    if isinstance(module, nn.Conv2d | nn.Linear) and module.bias is not None:
        nn.init.xavier_uniform_(module.weight)
        nn.init.zeros_(module.bias)
