"""A descent's curves, and noticing that it has diverged."""

import math

import torch
from torch import Tensor, nn

from ocrsite.ml.batches import in_batches
from ocrsite.ml.descent.losses import Loss
from ocrsite.ml.errors import TrainingError
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.training_data import Examples, HeldOut
from ocrsite.ml.watching import Pace, with_answers

MOST_CHECKED_IMAGES = 128
DIVERGED_LOSS_RATIO = 3


class Reporter:
    def __init__(
        self, network: nn.Module, watched: Examples, monitor: Monitor, precision: torch.autocast
    ) -> None:
        self.network = network
        self.watched = watched
        self.monitor = monitor
        self.precision = precision
        self.costs: list[Tensor] = []
        self.pace = Pace()

    def record(self, cost: Tensor) -> None:
        self.costs.append(cost.detach())

    def report_if_due(self, fraction: float) -> None:
        if self.pace.is_due(fraction):
            self.report(fraction, self.watched)

    @torch.no_grad()
    def report(self, fraction: float, examples: Examples) -> HeldOut:
        """Send the mean loss since the last report, and the answers for `examples`."""
        loss = torch.stack(self.costs).mean().item()
        self.costs.clear()
        with self.pace.measuring(fraction):
            gradients = [each.grad for each in self.network.parameters() if each.grad is not None]
            gradient_norm = nn.utils.get_total_norm(gradients).item()
            if not math.isfinite(loss + gradient_norm):
                raise TrainingError(
                    f"Training diverged {fraction:.0%} of the way through: the loss is no longer "
                    "a finite number. Try a lower learning rate."
                )
            held_out = HeldOut(self._outputs(examples.images), examples.labels)
            progress = Progress(fraction, loss=loss, gradient_norm=gradient_norm)
            self.monitor.report(with_answers(progress, held_out))
        return held_out

    def check_learned(self, training: Examples, loss: Loss) -> None:
        """Fail a descent that was thrown far uphill, even though its numbers stayed finite."""
        sample = training.sample(MOST_CHECKED_IMAGES)
        outputs = self._outputs(sample.images)
        reached, untrained = (loss(each, sample.labels) for each in (outputs, outputs * 0))
        if not reached <= DIVERGED_LOSS_RATIO * untrained:
            raise TrainingError(
                "Training diverged: the loss ended far above that of a blind guess. "
                "Try a lower learning rate."
            )

    def _outputs(self, inputs: Tensor) -> Tensor:
        self.network.eval()
        with self.precision:
            return in_batches(self.network, inputs).float()
