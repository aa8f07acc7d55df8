"""A classifier's architecture and settings, in the shape that the pages draw them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ocrsite.ml.exhibits import Layer
from ocrsite.ml.setting_text import setting_text

if TYPE_CHECKING:
    from ocrsite.ml.families import Config

LARGEST_PX = 44
MOST_PLANES = 7


@dataclass(frozen=True)
class Box:
    """A layer as a pile of planes, each at its offset from the middle, or as a column of units."""

    name: str
    shape: str
    detail: str
    width_px: int
    height_px: int
    offsets: list[float]


@dataclass(frozen=True)
class Setting:
    name: str
    value: str
    meaning: str


def diagram(layers: Iterable[Layer]) -> list[Box]:
    """Sizes grow with the logarithm, so that ten units and ten thousand fit in one picture."""
    return [_box(layer) for layer in layers]


def settings_of(config: Config) -> list[Setting]:
    return [
        Setting(name, setting_text(getattr(config, name)), field.description or "")
        for name, field in type(config).model_fields.items()
    ]


def _box(layer: Layer) -> Box:
    if len(layer.shape) >= 3:
        *depth, height, width = layer.shape
        planes = min(1 + int(math.log2(max(math.prod(depth), 1))), MOST_PLANES)
        size = (_length_px(width, 32), _length_px(height, 32))
    else:
        planes, size = 1, (9, _length_px(math.prod(layer.shape), 1024))
    shape = "×".join(f"{side:,}" for side in layer.shape)
    return Box(
        layer.name, shape, layer.detail, *size, [n - (planes - 1) / 2 for n in range(planes)]
    )


def _length_px(count: int, full: int) -> int:
    return max(6, round(LARGEST_PX * min(math.log(count + 1, full) ** 1.5, 1)))
