"""The loop itself. It goes in rounds: prepare some batches at once, step through them, report."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.batches import at_once
from ocrsite.ml.descent.losses import Loss
from ocrsite.ml.descent.plan import Plan
from ocrsite.ml.descent.reporter import Reporter
from ocrsite.ml.descent.state import State
from ocrsite.ml.progress import Monitor
from ocrsite.ml.tensors import as_float, mixed_precision
from ocrsite.ml.training_data import Examples, HeldOut
from ocrsite.ml.watching import FEWEST_POINTS, MOST_WATCHED_IMAGES

Augment = Callable[[Tensor, torch.Generator, float], Tensor]
"""Float images, a generator and the fraction of the steps that are done, to varied images."""

ROUND_VALUES = 512 * 28 * 28
"""Input prepared at once: enough to spread each call's fixed cost, and little enough to cache."""
FEWEST_WATCHED_IMAGES, SHOWN_PER_WATCHED_IMAGE = 200, 200
"""A short descent measures its curves on fewer validation images, so that they cost it little."""


def descend(
    network: nn.Module,
    plan: Plan,
    training: Examples,
    validation: Examples,
    monitor: Monitor,
    *,
    loss: Loss = F.cross_entropy,
    augment: Augment | None = None,
) -> HeldOut:
    """Train `network` in place, and return its outputs for the validation examples.

    The examples are uint8 images, which reach the network as float32 in [0, 1], or float features.
    Only a report or a checkpoint ever waits for the device.
    """
    precision = mixed_precision(training.labels.device, plan.mixed_precision)
    batch = min(plan.batch, len(training))
    watched = max(FEWEST_WATCHED_IMAGES, plan.steps * batch // SHOWN_PER_WATCHED_IMAGE)
    reporter = Reporter(
        network, validation.sample(min(watched, MOST_WATCHED_IMAGES)), monitor, precision
    )
    state = State(network, plan, training)
    if saved := monitor.resume():
        state.restore(saved)

    cached_steps = at_once(ROUND_VALUES, training.images) // (batch * training.images[0].numel())
    round_steps = max(1, min(cached_steps, plan.steps // FEWEST_POINTS))
    while state.step < plan.steps:
        # The first round is a single step, so that the curves start at once.
        steps = min(round_steps, plan.steps - state.step) if state.step else 1
        indices = state.sampler.draw(steps * batch)
        drawn = training[indices]
        inputs = as_float(drawn.images)
        if augment:
            inputs = augment(inputs, state.generator, state.step / plan.steps)
        network.train()
        outputs = []
        for some_inputs, labels in zip(inputs.split(batch), drawn.labels.split(batch), strict=True):
            with precision:
                some_outputs = network(some_inputs)
            cost = loss(some_outputs.float(), labels)
            state.step_down(cost)
            reporter.record(cost)
            outputs.append(some_outputs.detach())
        state.sampler.observe(indices, torch.cat(outputs), drawn.labels)
        if state.step < plan.steps:
            reporter.report_if_due(state.step / plan.steps)
            monitor.checkpoint(state.save)
    held_out = reporter.report(1.0, validation)
    reporter.check_learned(training, loss)
    return held_out
