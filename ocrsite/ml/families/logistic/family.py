"""The classifier, its choice of λ, and what it shows of itself."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Curves, Exhibit, Layer
from ocrsite.ml.families import sources
from ocrsite.ml.families.logistic.config import LogisticConfig
from ocrsite.ml.families.logistic.elastic_net import ElasticNet
from ocrsite.ml.families.registry import Recipe, register
from ocrsite.ml.families.vector import VectorClassifier, Watch
from ocrsite.ml.training_data import Examples


@register(
    "logistic",
    Recipe(
        "logistic",
        LogisticConfig(),
        "One weighted sum of shape features for each class, with the penalty on the weights "
        "chosen on validation images.",
        sources.ELASTIC_NET,
    ),
    Recipe(
        "logistic-pixels",
        LogisticConfig(inputs="pixels"),
        "One template of pixel weights for each class: the plainest baseline.",
        sources.ELASTIC_NET,
    ),
    Recipe(
        "thesis-logistic",
        LogisticConfig(
            inputs="pixels",
            refit=False,
            alpha=1,
            path_length=100,
            path_end=1e-4,
            choice="last",
            standardise=True,
            tolerance=1e-4,
        ),
        "The thesis's logistic regression, with glmnet's defaults: the lasso on standardised "
        "pixels, at the last of 100 values of λ.",
        sources.THESIS,
    ),
)
class Logistic(VectorClassifier[LogisticConfig]):
    title = "Logistic regression"
    exports_to_onnx = True

    penalties: Tensor
    path: Tensor
    """For each λ: the validation loss, the validation errors, and the weights that are not zero."""
    chosen: Tensor
    validated: Tensor

    def __init__(self, config: LogisticConfig, size: DataSize) -> None:
        super().__init__(config, size)
        self.linear = nn.Linear(self.encoder.count, size.classes).requires_grad_(False)
        length = config.path_length if config.penalty is None else 1
        self.register_buffer("penalties", torch.zeros(length))
        self.register_buffer("path", torch.zeros(length, 3))
        self.register_buffer("chosen", torch.tensor(length - 1))
        self.register_buffer("validated", torch.tensor(0))

    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        """Folds share one path and pool their losses; the fit to every image takes their choice."""
        problem = ElasticNet(training, self.size.classes, self.config)
        if not self.validated:
            self.penalties.copy_(problem.penalties())
        elif not len(validation):
            start = problem.position_of(self.linear.weight, self.linear.bias)
            self._solve(problem, start, int(self.chosen), watch, 0, 1)
            return

        position, positions = problem.without_weights(), []
        for index in range(len(self.penalties)):
            position = self._solve(problem, position, index, watch, index, len(self.penalties))
            positions.append(position)
            scores = self.decide_all(validation.images)
            self.path[index, 0] += F.cross_entropy(scores, validation.labels, reduction="sum")
            self.path[index, 1] += (scores.argmax(dim=1) != validation.labels).sum()
            self.path[index, 2] = self.linear.weight.count_nonzero()
        self.validated += len(validation)
        if self.config.choice == "validation" and self.validated:
            self.chosen = self.path[:, 0].argmin()
        self._take(problem, positions[int(self.chosen)])

    def decide(self, rows: Tensor) -> Tensor:
        return self.linear(rows)

    def own_layers(self) -> list[Layer]:
        return [Layer("Softmax", (self.size.classes,), f"elastic net, α = {self.config.alpha:g}")]

    def exhibits(self, classes: Sequence[str]) -> list[Exhibit]:
        exhibits: list[Exhibit] = [self.encoder.pictures("Weights", self.linear.weight, classes)]
        if len(self.penalties) == 1:
            return exhibits
        losses, errors, used = self.path.T
        paths = {"Weights in use": {"not zero": used}}
        if count := self.validated:
            paths["Validation"] = {"loss": losses / count, "error": errors / count}
        return exhibits + [
            Curves(
                f"{measure} along the path",
                "λ",
                measure,
                self.penalties.tolist(),
                {name: values.tolist() for name, values in series.items()},
                log_x=True,
                chosen_x=float(self.penalties[self.chosen]),
            )
            for measure, series in reversed(paths.items())
        ]

    def _solve(
        self, problem: ElasticNet, position: Tensor, index: int, watch: Watch, done: int, of: int
    ) -> Tensor:
        for count, point in enumerate(problem.descend(position, float(self.penalties[index]))):
            self._take(problem, point.position)
            # The path starts at a minimum, where the gradient is mere rounding.
            norm = float(point.gradient.norm()) if index or of == 1 else None
            watch.step((done + count / (self.config.iterations + 1)) / of, point.value, norm)
        watch.step((done + 1) / of, point.value, norm)
        return point.position

    def _take(self, problem: ElasticNet, position: Tensor) -> None:
        weight, bias = problem.weight_and_bias(position)
        self.linear.weight.copy_(weight)
        self.linear.bias.copy_(bias)
