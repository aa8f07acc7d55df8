"""Learning without a teacher: stacks compete for patterns, then each plane is reinforced."""

from collections.abc import Iterator

import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.families.neocognitron.cells import SLayer
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.stacks import stack_of, turn

PATCHES = 2000
ROUNDS = 5
MOST_STEPS = 5000
"""A cell whose inhibition never grows (method 1, on a pattern with a dark centre) never settles."""


def reinforce(
    layer: SLayer, patterns: Tensor, threshold: float, config: NeocognitronConfig
) -> Tensor:
    """Teach one cell of each plane its pattern (planes, inputs, f, f). Return the steps each took.

    A step adds Δw = α·t·c, and Δw_v = α·Σc(centre) or α·θ·v, until |x(m+1) − x(m)| ≤ ε. The
    pattern stays the same, so after m steps the weights are m times those of one.
    """
    t, middle = layer.falloff, len(layer.falloff) // 2
    c = patterns / (t * patterns.square()).sum(dim=(1, 2, 3), keepdim=True).sqrt().clamp(min=1e-12)
    v = (t * c.square()).sum(dim=(1, 2, 3)).sqrt()
    centre = c[:, :, middle, middle].sum(dim=1).abs()
    step = config.alpha * t * c
    step_v = config.alpha * (centre if config.inhibition == "centre" else threshold * v)

    m = torch.arange(MOST_STEPS + 1, device=c.device)[:, None]
    x = (1 + m * (step * c).sum(dim=(1, 2, 3)).double()) / (1 + m * (step_v * v).double()) - 1
    steps = 1 + (x.diff(dim=0)[:-1].abs() > config.epsilon).sum(dim=0)
    layer.weights.copy_(steps.view(-1, 1, 1, 1) * step)
    layer.inhibition.copy_(steps * step_v)
    return steps


def strong_patches(layer: SLayer, c: Tensor) -> Tensor:
    """A sample (PATCHES, planes, f, f) of what the layer's cells see in `c`, the active most."""
    field = len(layer.falloff)
    v = layer.inhibitory(c)[:, 0]
    chosen = torch.multinomial((v / v.max().clamp(min=1e-12)).flatten() ** 4 + 1e-12, PATCHES, True)
    side = v.shape[1]
    image, row, column = chosen // side**2, chosen // side % side, chosen % side
    windows = F.pad(c, (field // 2,) * 4).unfold(2, field, 1).unfold(3, field, 1)
    return windows[image, :, row, column]


def compete(patches: Tensor, t: Tensor, stacks: int, orientations: int) -> Iterator[Tensor]:
    """Winner-take-all Hebbian learning. Yield the stacks' patterns (K, planes, f, f) each round.

    A stack starts from a patch that the stacks before it answer poorly. Each patch then goes to
    the plane that answers it best, and is turned back into that stack's own frame.
    """
    units = _unit(patches, t)

    def answers(patterns: Tensor) -> Tensor:
        return units @ _unit(stack_of(patterns, orientations), t).flatten(0, 1).T

    seeds, best = [], torch.zeros(len(patches), device=patches.device)
    for _ in range(stacks):
        seeds.append(patches[torch.multinomial((1 - best).clamp(min=1e-4) ** 3, 1)])
        best = torch.maximum(best, answers(seeds[-1]).amax(dim=1))
    patterns = torch.cat(seeds)
    yield patterns
    for _ in range(ROUNDS):
        won = patches.new_zeros(stacks * orientations, *patches.shape[1:])
        won.index_add_(0, answers(patterns).argmax(dim=1), patches)
        by_plane = won.unflatten(0, (stacks, orientations)).unbind(dim=1)
        sums = torch.stack([turn(each, -m, orientations) for m, each in enumerate(by_plane)]).sum(0)
        patterns = torch.where(sums.sum(dim=(1, 2, 3), keepdim=True) > 0, sums, patterns)
        yield patterns


def join_similar(patterns: Tensor, t: Tensor, count: int) -> Tensor:
    """The matrix (K·M, count·M) that joins the most similar of the stacks (K, M, planes, f, f).

    Two stacks are compared, and joined, at the turn at which they agree best.
    """
    stacks, orientations = patterns.shape[:2]
    units = _unit(patterns, t).cpu()
    similarity, offsets = torch.einsum("ad,bmd->abm", units[:, 0], units).max(dim=2)
    similarity.fill_diagonal_(-2)
    joins = torch.eye(stacks * orientations).unflatten(1, (stacks, orientations))
    kept = list(range(stacks))
    while len(kept) > count:
        keeper, joiner = divmod(int(similarity.argmax()), stacks)
        joins[:, keeper] += joins[:, joiner].roll(-int(offsets[keeper, joiner]), dims=1)
        similarity[joiner] = similarity[:, joiner] = -2
        kept.remove(joiner)
    return joins[:, kept].flatten(1).to(patterns)


def _unit(patterns: Tensor, t: Tensor) -> Tensor:
    """Patterns (..., planes, f, f) as vectors whose products are the cosines that S-cells take."""
    return F.normalize((patterns * t.sqrt()).flatten(-3), dim=-1)
