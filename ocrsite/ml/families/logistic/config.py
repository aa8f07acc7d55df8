"""The settings of logistic regression."""

from typing import Literal

from pydantic import Field

from ocrsite.ml.families.vector import VectorConfig


class LogisticConfig(VectorConfig, frozen=True):
    alpha: float = Field(
        default=0.1,
        ge=0,
        le=1,
        title="L1 share (α)",
        description="0 is ridge; 1 is the lasso, which sets most weights to zero.",
    )
    penalty: float | None = Field(
        default=None,
        ge=0,
        le=1000,
        title="Penalty (λ)",
        description="Fit at this one λ. By default a whole path is fitted.",
    )
    path_length: int = Field(
        default=12, ge=2, le=200, title="Path length", description="How many values of λ."
    )
    path_end: float = Field(
        default=1e-5,
        ge=1e-9,
        lt=1,
        title="Path end",
        description="The last λ, as a share of the first, at which every weight is zero.",
    )
    choice: Literal["validation", "last"] = Field(
        default="validation",
        title="Choice of λ",
        description="The λ with the least validation loss, or the path's last.",
    )
    iterations: int = Field(
        default=50, ge=1, le=10_000, title="Iterations", description="The most at each λ."
    )
    tolerance: float = Field(
        default=3e-3,
        ge=0,
        le=0.1,
        title="Tolerance",
        description="A fit ends when three iterations lower the loss by less than this share.",
    )
