"""From a preset and a user's changes to a plan, refusing what makes no sense."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ocrsite.ml.distortions import DISTORTIONS, Distortion
from ocrsite.ml.distortions.protocol import PAPER_CLEAN_ACCURACY, TRIALS
from ocrsite.ml.errors import InputError
from ocrsite.ml.robustness.plan import Grid, Plan, ProtocolTrial, Sweep
from ocrsite.ml.severity import Span

FEWEST_IMAGES = 20
LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Preset:
    """`steps` divide each range; rotation's, being far the widest, gets `rotation_steps`."""

    summary: str
    steps: int
    rotation_steps: int
    grid_steps: tuple[int, int] | None = None
    most_images: int | None = None
    spans: Mapping[str, Span] | None = None
    """The distortions and their ranges at 28 px, if not every one over its usual range."""

    def ranges(self, side_px: int) -> dict[str, Span]:
        spans = self.spans or {name: each.axis.usual for name, each in DISTORTIONS.items()}
        return {name: DISTORTIONS[name].axis.resize(span, side_px) for name, span in spans.items()}


PRESETS = {
    "quick": Preset(
        "Every distortion in a few steps, on a sample of 500 test images.",
        steps=6,
        rotation_steps=12,
        grid_steps=(6, 4),
        most_images=500,
    ),
    "full": Preset(
        "Every distortion in fine steps, on all test images.",
        steps=12,
        rotation_steps=24,
        grid_steps=(12, 6),
    ),
    "protocol": Preset(
        "The neocognitron paper's five trials and a curve for each, on all test images.",
        steps=4,
        rotation_steps=4,
        spans={
            "rotation": (-70, 70),
            "scale": (0.7, 1.3),
            "shift": (0, 4),
            "noise": (0, 20),
            "overlay": (0, 100),
        },
    ),
}


def find_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"There is no preset {name!r}. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[name]


def make_plan(
    preset_name: str,
    side_px: int,
    *,
    ranges: Mapping[str, Span] | None = None,
    seed: int = 0,
    most_images: int | None = None,
) -> Plan:
    """`ranges`, if given, names the distortions to sweep in place of the preset's.

    Every plan holds the protocol's trials, which cost five points.
    """
    preset = find_preset(preset_name)
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"The seed must be between 0 and {LARGEST_SEED}.")
    if most_images is not None and most_images < FEWEST_IMAGES:
        raise InputError(f"A sample needs at least {FEWEST_IMAGES} images.")
    spans = preset.ranges(side_px) if ranges is None else ranges

    def sweep(name: str, steps: int) -> Sweep:
        return make_sweep(name, spans[name], steps, side_px)

    sweeps = [sweep(n, preset.rotation_steps if n == "rotation" else preset.steps) for n in spans]
    grid = None
    if preset.grid_steps and {"rotation", "scale"} <= spans.keys():
        across, down = map(sweep, ("rotation", "scale"), preset.grid_steps, strict=True)
        grid = Grid(across=across, down=down)
    return Plan(
        preset=preset_name,
        seed=seed,
        most_images=most_images or preset.most_images,
        sweeps=tuple(sweeps),
        grid=grid,
        paper_clean_accuracy=PAPER_CLEAN_ACCURACY,
        trials=tuple(
            ProtocolTrial(name=name, summary=trial.summary, paper_accuracy=trial.paper_accuracy)
            for name, trial in TRIALS.items()
        ),
    )


def make_sweep(name: str, span: Span, steps: int, side_px: int) -> Sweep:
    """About `steps` even steps across `span`, laid so that they meet the neutral severity."""
    distortion = check_range(name, span, side_px)
    axis, (low, high) = distortion.axis.for_side(side_px), span
    sides = [(axis.neutral, low), (axis.neutral, high)] if low < axis.neutral < high else [span]
    severities = {axis.snap(axis.neutral)}
    for start, end in sides:
        share = max(1, round(steps * abs(end - start) / (high - low)))
        severities.update(map(axis.snap, np.linspace(start, end, share + 1).tolist()))
    return Sweep(
        name=name,
        title=distortion.title,
        summary=distortion.summary,
        axis=axis,
        severities=tuple(sorted(severities)),
    )


def check_range(name: str, span: Span, side_px: int) -> Distortion:
    """The distortion of that name, if it can be swept over `span` on images of this size."""
    if name not in DISTORTIONS:
        raise InputError(f"There is no distortion {name!r}. Choose from: {', '.join(DISTORTIONS)}.")
    distortion = DISTORTIONS[name]
    axis, (low, high) = distortion.axis.for_side(side_px), span
    least, most = axis.limits
    if not (least <= low <= most and least <= high <= most):
        raise InputError(
            f"{distortion.title} must stay between {axis.format(least)} and {axis.format(most)}."
        )
    if axis.snap(low) >= axis.snap(high):
        raise InputError(
            f"{distortion.title} must end at least {axis.format(axis.step)} above its start, "
            f"but goes from {axis.format(low)} to {axis.format(high)}."
        )
    return distortion
