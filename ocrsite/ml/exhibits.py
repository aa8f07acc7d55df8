"""What a classifier shows of itself, as plain data that any page can draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ocrsite.ml.arrays import Floats


@dataclass(frozen=True)
class Layer:
    """One box of an architecture diagram."""

    name: str
    shape: tuple[int, ...]
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Pictures:
    """Small images (N, H, W): weights if `signed`, else activity or ink from zero up."""

    title: str
    images: Floats
    captions: Sequence[str] = ()
    signed: bool = False


@dataclass(frozen=True)
class Curves:
    """Named series over one axis, with the chosen place on it marked."""

    title: str
    x_title: str
    y_title: str
    x: Sequence[float]
    series: Mapping[str, Sequence[float]]
    log_x: bool = False
    chosen_x: float | None = None


Exhibit = Pictures | Curves
