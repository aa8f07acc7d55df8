"""The sizes of a network's feature maps, worked out before any weight exists."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ocrsite.ml.errors import InputError

SMALLEST_UNPADDED_PX = 3


@dataclass(frozen=True)
class Convolution:
    """A convolution and the pooling after it. Pairs are (height, width)."""

    inputs: int
    maps: int
    kernel: int
    stride: int
    pool: int
    padding: tuple[int, int]
    grid: tuple[int, int]
    """The size of the maps before pooling."""

    @property
    def output(self) -> tuple[int, int, int]:
        height, width = (math.ceil(side / self.pool) for side in self.grid)
        return self.maps, height, width

    @property
    def weights(self) -> int:
        return self.inputs * self.maps * self.kernel**2

    @property
    def values(self) -> int:
        return self.maps * math.prod(self.grid)


def lay_out(
    layers: Iterable[tuple[int, int, int, int]], height: int, width: int, *, may_pad: bool
) -> list[Convolution]:
    """Place layers of (maps, kernel, stride, pool) on an image, one after another."""
    convolutions, inputs = [], 1
    for number, (maps, kernel, stride, pool) in enumerate(layers, start=1):
        above, beside = (_padding(side, kernel, stride) * may_pad for side in (height, width))
        room = (height + 2 * above - kernel, width + 2 * beside - kernel)
        if min(room) < 0:
            raise InputError(
                f"Convolution {number} has a {kernel}×{kernel} kernel, but only {width}×{height} "
                "pixels reach it. Use smaller kernels, less pooling or larger images."
            )
        grid = (room[0] // stride + 1, room[1] // stride + 1)
        convolutions.append(Convolution(inputs, maps, kernel, stride, pool, (above, beside), grid))
        inputs, height, width = convolutions[-1].output
    return convolutions


def _padding(side: int, kernel: int, stride: int) -> int:
    """Only what the last stride needs to reach the edge, unless the maps would all but vanish."""
    if (side - kernel) // stride + 1 < SMALLEST_UNPADDED_PX:
        return kernel // 2
    return math.ceil((kernel - side) % stride / 2)
