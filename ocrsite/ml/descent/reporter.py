"""Measuring a descent for its curves, at a cost that stays small beside the descent's own."""

import math
import time

import torch
from torch import Tensor, nn

from ocrsite.ml.batches import in_batches
from ocrsite.ml.descent.losses import Loss
from ocrsite.ml.errors import TrainingError
from ocrsite.ml.evaluation import confusion_matrix
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.training_data import Examples, HeldOut

SHORTEST_GAP_S = 0.2
SHARE_OF_TIME = 0.03
MOST_WATCHED_IMAGES = 1000
MOST_CHECKED_IMAGES = 128
DIVERGED_LOSS_RATIO = 3


class Reporter:
    def __init__(
        self, network: nn.Module, validation: Examples, monitor: Monitor, precision: torch.autocast
    ) -> None:
        self.network = network
        self.watched = _spread(validation, MOST_WATCHED_IMAGES)
        self.monitor = monitor
        self.precision = precision
        self.costs: list[Tensor] = []
        self.due = 0.0

    def record(self, cost: Tensor) -> None:
        self.costs.append(cost.detach())

    def report_if_due(self, fraction: float) -> None:
        if time.monotonic() >= self.due:
            self.report(fraction, self.watched)

    @torch.no_grad()
    def report(self, fraction: float, examples: Examples) -> HeldOut:
        """Send the mean loss since the last report, and the answers for `examples`."""
        loss = torch.stack(self.costs).mean().item()
        self.costs.clear()
        started = time.monotonic()
        gradients = [each.grad for each in self.network.parameters() if each.grad is not None]
        gradient_norm = nn.utils.get_total_norm(gradients).item()
        if not math.isfinite(loss + gradient_norm):
            raise TrainingError(
                f"Training diverged {fraction:.0%} of the way through: the loss is no longer a "
                "finite number. Try a lower learning rate."
            )
        held_out = HeldOut(self._outputs(examples.images), examples.labels)
        confusion = confusion_matrix(
            examples.labels.cpu().numpy(),
            held_out.scores.argmax(dim=1).cpu().numpy(),
            held_out.scores.shape[1],
        )
        self.monitor.report(
            Progress(
                fraction,
                loss=loss,
                gradient_norm=gradient_norm,
                accuracy=held_out.accuracy,
                confusion=confusion if len(examples) else None,
            )
        )
        self.due = started + max(SHORTEST_GAP_S, (time.monotonic() - started) / SHARE_OF_TIME)
        return held_out

    def check_learned(self, training: Examples, loss: Loss) -> None:
        """Fail a descent that was thrown far uphill, even though its numbers stayed finite."""
        sample = _spread(training, MOST_CHECKED_IMAGES)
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


def _spread(examples: Examples, most: int) -> Examples:
    """The same few every time, from all over. A fixed stride could meet only one class."""
    order = torch.randperm(len(examples), generator=torch.Generator().manual_seed(0))
    return examples[order[:most].to(examples.labels.device)]
