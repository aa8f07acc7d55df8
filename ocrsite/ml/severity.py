"""The scale on which a distortion is measured. Stored reports hold it, and need no PyTorch."""

from dataclasses import dataclass, replace
from typing import Self

Span = tuple[float, float]

REFERENCE_SIDE_PX = 28
"""Lengths in pixels are declared for MNIST's images, and follow the size of any other."""


@dataclass(frozen=True)
class Axis:
    """A distortion's severities: all that make sense, and those that a report covers by default."""

    unit: str
    limits: Span
    usual: Span
    step: float = 1
    """The finest change worth making: every severity in a report is a multiple of it."""
    neutral: float = 0
    """The severity that leaves an image as it is."""

    @property
    def is_length(self) -> bool:
        return self.unit == "px"

    def for_side(self, side_px: int) -> Self:
        """This axis for images of another size."""
        limits, usual = self.resize(self.limits, side_px), self.resize(self.usual, side_px)
        return replace(self, limits=limits, usual=usual)

    def resize(self, span: Span, side_px: int) -> Span:
        """A range declared for 28 px images, for images of another size."""
        if not self.is_length:
            return span
        low, high = (self.snap(end * side_px / REFERENCE_SIDE_PX) for end in span)
        return low, max(high, self.step)

    def snap(self, severity: float) -> float:
        # Adding zero turns −0.0 into 0.0.
        return round(round(severity / self.step) * self.step, 6) + 0.0

    def format(self, severity: float) -> str:
        space = "" if self.unit in ("°", "%", "×", "") else " "
        return f"{severity:g}{space}{self.unit}".replace("-", "−")
