"""Measuring a descent for its curves, at a cost that stays small beside the descent's own."""

import math
import time

import torch
from torch import Tensor, nn

from ocrsite.ml.batches import in_batches
from ocrsite.ml.errors import TrainingError
from ocrsite.ml.evaluation import confusion_matrix
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.training_data import Examples, HeldOut

SHORTEST_GAP_S = 0.2
SHARE_OF_TIME = 0.03
MOST_WATCHED_IMAGES = 1000


class Reporter:
    def __init__(
        self, network: nn.Module, validation: Examples, monitor: Monitor, precision: torch.autocast
    ) -> None:
        self.network = network
        self.watched = validation[:: math.ceil(len(validation) / MOST_WATCHED_IMAGES) or 1]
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

    def _outputs(self, inputs: Tensor) -> Tensor:
        self.network.eval()
        with self.precision:
            return in_batches(self.network, inputs).float()
