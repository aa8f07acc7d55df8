"""The settings of a neocognitron. The defaults are the `neocognitron` recipe."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.errors import InputError
from ocrsite.ml.families.base import Config

MOST_PLANES = 1024
MOST_TOP_INPUTS = 32_768
MOST_STAGE_WEIGHTS = 20_000_000

Stacks = Annotated[int, Field(ge=1, le=MOST_PLANES)]
FieldSide = Annotated[int, Field(ge=1, le=9)]
Side = Annotated[int, Field(ge=1, le=32)]
Threshold = Annotated[float, Field(ge=0.05, le=0.99)]
Share = Annotated[float, Field(ge=0, le=0.95)]


class NeocognitronConfig(Config, frozen=True):
    """A tuple holds one value for each stage below the top one."""

    orientations: int = Field(
        default=12,
        ge=1,
        le=32,
        title="Planes in a stack (M)",
        description="The rotations at which each feature is detected. 1 is the classic network.",
    )
    s_stacks: tuple[Stacks, ...] = Field(
        default=(1, 4),
        min_length=1,
        max_length=5,
        title="S-stacks",
        description="The features of each stage below the top. This sets the number of stages.",
    )
    c_stacks: tuple[Stacks, ...] | None = Field(
        default=None,
        title="C-stacks",
        description="Where there are fewer than S-stacks, the most similar features are joined.",
    )
    fields: tuple[FieldSide, ...] = Field(
        default=(5, 3),
        title="Receptive fields",
        description="The odd side of each stage's S-fields.",
    )
    sides: tuple[Side, ...] = Field(
        default=(13, 6), title="C-plane sides", description="Cells along each stage's C-planes."
    )
    thresholds: tuple[Threshold, ...] = Field(
        default=(0.1, 0.3),
        title="Thresholds (θ)",
        description="An S-cell fires when the cosine of its input and its weights is above this.",
    )
    lateral: tuple[Share, ...] = Field(
        default=(0.6, 0.6),
        title="Lateral inhibition",
        description="The share of the strongest S-cell at a place that all cells there lose.",
    )
    activation: Literal["root", "saturating", "linear"] = Field(
        default="root", title="C activation", description="√y, y / (1 + y), or y itself."
    )
    templates: Literal["edges", "strokes"] = Field(
        default="edges",
        title="First-layer templates",
        description="Light-to-dark edges, or pieces of strokes: lines, arcs, ends and corners.",
    )
    alpha: float = Field(
        default=0.1,
        ge=0.01,
        le=10,
        title="Learning rate (α)",
        description="The size of a Hebbian step.",
    )
    epsilon: float = Field(
        default=0.04,
        ge=1e-4,
        le=1,
        title="Stop criterion (ε)",
        description="A cell has learned when a step changes its response by no more than this.",
    )
    inhibition: Literal["centre", "field"] = Field(
        default="field",
        title="Inhibition learns from",
        description="The field's centre (the paper's method 1) or the whole field (method 2).",
    )
    top: Literal["fitted", "winner"] = Field(
        default="fitted",
        title="Top stage",
        description="Class subspaces and a least-squares read-out, or winner-take-all S-cells "
        "that are named after the class that they win most.",
    )
    top_cells: int | None = Field(
        default=None,
        ge=2,
        le=8192,
        title="Top-stage cells",
        description="The fitted top stage's reference cells, or the winner-take-all one's stacks.",
    )
    components: int | None = Field(
        default=None,
        ge=8,
        le=512,
        title="Code length",
        description="The principal components of the last C-layer that the fitted top stage reads.",
    )
    copies: int | None = Field(
        default=None,
        ge=0,
        le=100,
        title="Distorted copies",
        description="How many mildly distorted copies of each image the top stage learns from.",
    )
    retina: int = Field(
        default=26, ge=8, le=64, title="Retina side", description="Cells along the input layer."
    )
    attention: Literal["none", "frame", "deslant"] = Field(
        default="deslant",
        title="Attention",
        description="The retina covers the whole image, frames the ink, or also undoes its slant.",
    )
    despeckle: bool = Field(
        default=True,
        title="Remove speckle",
        description="In a speckled image, fill in black and white pixels that do not fit in.",
    )
    search_deg: float = Field(
        default=70,
        ge=0,
        le=180,
        title="Orientation search (±°)",
        description="How far from upright the top stage looks along the orientation axis.",
    )
    upright_prior: float = Field(
        default=0.45,
        ge=0,
        le=5,
        title="Upright prior",
        description="The score that an answer loses for needing the character to be turned.",
    )
    pairs: bool = Field(
        default=True,
        title="Read overlaid pairs",
        description="The fitted top stage also learns to name two characters that overlap.",
    )

    @model_validator(mode="after")
    def _stages_agree(self) -> Self:
        for name in ("c_stacks", "fields", "sides", "thresholds", "lateral"):
            values = getattr(self, name)
            if values is not None and len(values) != len(self.s_stacks):
                raise ValueError(
                    f"s_stacks has {len(self.s_stacks)} stages, so {name} needs as many values, "
                    f"not {len(values)}."
                )
        if any(field % 2 == 0 for field in self.fields):
            raise ValueError("fields must be odd, so that each has a centre.")
        if any(c > s for c, s in zip(self.joined_stacks, self.s_stacks, strict=True)):
            raise ValueError("A stage cannot have more c_stacks than s_stacks.")
        if any(c > s for c, s in zip(self.sides, self.s_sides, strict=True)):
            raise ValueError("sides cannot grow from the retina on, or from stage to stage.")
        return self

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        planes = [stacks * self.orientations for stacks in self.s_stacks]
        if max(planes) > MOST_PLANES:
            raise ValueError(f"A layer may have {MOST_PLANES} planes (stacks × orientations).")
        if self.top_inputs > MOST_TOP_INPUTS:
            raise ValueError(
                f"The last C-layer has {self.top_inputs:,} cells, and may have "
                f"{MOST_TOP_INPUTS:,}. Lower its side, its stacks or the orientations."
            )
        weights = map(
            math.prod, zip(planes[1:], planes, self.fields[1:], self.fields[1:], strict=False)
        )
        if max(weights, default=0) > MOST_STAGE_WEIGHTS:
            raise ValueError(
                f"A stage may have {MOST_STAGE_WEIGHTS:,} weights. Lower its field or its stacks."
            )
        return self

    @property
    def joined_stacks(self) -> tuple[int, ...]:
        return self.c_stacks or self.s_stacks

    @property
    def s_sides(self) -> tuple[int, ...]:
        """An S-layer has a cell over each cell of the layer before."""
        return (self.retina, *self.sides[:-1])

    @property
    def top_inputs(self) -> int:
        return self.joined_stacks[-1] * self.orientations * self.sides[-1] ** 2

    @property
    def plane_deg(self) -> float:
        return 360 / self.orientations

    @property
    def searches(self) -> bool:
        return len(self.turns) > 1

    @property
    def turns(self) -> list[int]:
        """The orientations that the top stage searches, in planes, with upright first."""
        reach = math.ceil(self.search_deg / self.plane_deg)
        around = sorted(range(-reach, reach + 1), key=abs)
        return around[: self.orientations]

    def resolve(self, size: DataSize) -> Self:
        if self.top == "winner":
            # The paper has 42 stacks for its ten digits.
            cells = self.top_cells or min(math.ceil(4.2 * size.classes), 8192)
        else:
            cells = self.top_cells or min(max(size.images // 10, 30 * size.classes, 1200), 4000)
        if self.top == "winner" and cells < size.classes:
            raise InputError(f"{size.classes} classes need at least {size.classes} top_cells.")
        is_large = size.images > 5000 or size.classes > 20
        copies = min(math.ceil(max(2500, 150 * size.classes) / size.images), 25)
        return self.filled(top_cells=cells, components=256 if is_large else 128, copies=copies)
