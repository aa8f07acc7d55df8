"""Support vector machines with a Gaussian kernel, one for each class against the rest.

A machine depends only on its support vectors. So LIBSVM is given just those and the images that
break the margin, round after round (Vapnik's chunking), and never the whole of a large dataset.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from pydantic import Field
from torch import Tensor

from ocrsite.ml.batches import products
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Layer
from ocrsite.ml.families import sources
from ocrsite.ml.families.registry import Recipe, register
from ocrsite.ml.families.vector import VectorClassifier, VectorConfig, Watch
from ocrsite.ml.inputs.components import sample_of
from ocrsite.ml.splits import count_off
from ocrsite.ml.tensors import as_float
from ocrsite.ml.training_data import Examples

FIRST_CHUNK = 2048
MOST_SCORES_AT_ONCE = 2**22
MOST_NEWCOMERS = 384
"""Images from each side of the margin that a machine takes on in one round."""
MOST_PER_MACHINE = 4000
MARGIN_TOLERANCE = 0.05
MOST_PASSES = 6
SETTLED_SHARE = 0.15
"""A pass is the last if it adds fewer than this share of the support vectors."""


class SvmConfig(VectorConfig, frozen=True):
    cost: float = Field(
        default=10,
        gt=0,
        le=1e4,
        title="Cost (C)",
        description="The price of an image inside the margin.",
    )
    sharpness: float = Field(
        default=0.7,
        ge=1e-3,
        le=100,
        title="Kernel sharpness",
        description="γ times the total variance of the inputs.",
    )
    most_support_vectors: int = Field(
        default=40_000,
        ge=100,
        le=200_000,
        title="Most support vectors",
        description="Once there are this many, no further images are learned from.",
    )


@dataclass(frozen=True, eq=False)
class Machine:
    """One class against the rest. `support` indexes the training rows."""

    support: Tensor
    coefficients: Tensor
    bias: float


@register(
    "svm",
    Recipe(
        "svm",
        SvmConfig(inputs="shape-components"),
        "Draws the widest margin between each class and the rest, resting on the hardest images.",
        sources.SUPPORT_VECTORS,
    ),
)
class Svm(VectorClassifier[SvmConfig]):
    title = "Support vector machine"
    holds_training_images = True
    lazy_imports = ("sklearn.svm",)

    support: Tensor
    coefficients: Tensor
    biases: Tensor
    gamma: Tensor

    def __init__(self, config: SvmConfig, size: DataSize) -> None:
        super().__init__(config, size)
        self.register_buffer("support", torch.empty(0, self.encoder.count))
        self.register_buffer("coefficients", torch.empty(0, size.classes))
        self.register_buffer("biases", torch.zeros(size.classes))
        self.register_buffer("gamma", torch.tensor(1.0))

    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        variance = as_float(sample_of(training.images)).var(dim=0, correction=0).sum()
        self.gamma = self.config.sharpness / variance.clamp(min=1e-6)
        nothing = Machine(training.labels[:0], self.biases[:0], bias=-1.0)
        machines = [nothing] * self.size.classes
        self._take(machines, training)
        chunks = list(self._chunks(training.labels))
        for number in range(MOST_PASSES):
            added = done = 0
            for chunk in chunks:
                margins = self._margins(training[chunk])
                loss = float((1 - margins).relu().sum(dim=1).mean())
                for label, machine in enumerate(machines):
                    newcomers = _newcomers(machine, label, chunk, margins[:, label], training)
                    if len(newcomers):
                        working = torch.cat([machine.support, newcomers])
                        machines[label] = self._solve(label, working, training) or machine
                        added += len(newcomers)
                    share = (done + len(chunk) * (label + 1) / len(machines)) / len(training)
                    watch.step(1 - (1 - share / 2) / 2**number, loss)
                done += len(chunk)
                self._take(machines, training)
                if self._is_full(machines):
                    return
            if added <= SETTLED_SHARE * sum(len(machine.support) for machine in machines):
                return

    def decide(self, rows: Tensor) -> Tensor:
        return self._kernel(self.support, rows).T @ self.coefficients + self.biases

    def own_layers(self) -> list[Layer]:
        count = (len(self.support),) if len(self.support) else ()
        return [
            Layer("Support vectors", count, "Gaussian kernel"),
            Layer("One against the rest", (self.size.classes,), f"C = {self.config.cost:g}"),
        ]

    def _kernel(self, rows: Tensor, others: Tensor) -> Tensor:
        gamma = self.gamma
        exponents = products(rows, 2 * gamma * others, -gamma * others.square().sum(dim=1))
        # The floor keeps out denormal numbers, with which products are very slow.
        return exponents.sub_(gamma * rows.square().sum(dim=1)[:, None]).clamp_(-40, 0).exp_()

    def _chunks(self, labels: Tensor) -> Iterator[Tensor]:
        """All rows in chunks of growing size, the classes taking turns."""
        shuffled = torch.randperm(len(labels))
        turns = torch.from_numpy(count_off(labels.cpu()[shuffled].numpy()))
        order = shuffled[turns.argsort(stable=True)].to(labels.device)
        start = 0
        while start < len(order):
            size = min(
                max(FIRST_CHUNK, 2 * start), MOST_SCORES_AT_ONCE // max(128, self.size.classes)
            )
            yield order[start : start + size]
            start += size

    def _margins(self, examples: Examples) -> Tensor:
        """(N, C): each machine's score, negated for the images of the other classes."""
        scores = self.decide_all(examples.images)
        labels = examples.labels[:, None]
        return (-scores).scatter_(1, labels, scores.gather(1, labels))

    def _solve(self, label: int, working: Tensor, training: Examples) -> Machine | None:
        from sklearn import config_context
        from sklearn.svm import SVC

        is_own = training.labels[working] == label
        if is_own.all() or not is_own.any():
            return None
        rows = as_float(training.images[working])
        with config_context(assume_finite=True, skip_parameter_validation=True):
            solver = SVC(C=self.config.cost, kernel="precomputed", tol=0.01, random_state=0)
            solver.fit(self._kernel(rows, rows).double().cpu().numpy(), is_own.cpu().numpy())
        coefficients = torch.from_numpy(solver.dual_coef_[0]).to(rows)
        return Machine(working[solver.support_], coefficients, float(solver.intercept_[0]))

    def _take(self, machines: list[Machine], training: Examples) -> None:
        """Keep each support vector once, however many machines rest on it."""
        used = torch.cat([machine.support for machine in machines]).unique()
        self.support = as_float(training.images[used])
        self.coefficients = self.support.new_zeros(len(used), len(machines))
        for label, machine in enumerate(machines):
            self.coefficients[torch.searchsorted(used, machine.support), label] = (
                machine.coefficients
            )
            self.biases[label] = machine.bias

    def _is_full(self, machines: list[Machine]) -> bool:
        largest = max(len(machine.support) for machine in machines)
        return largest >= MOST_PER_MACHINE or len(self.support) >= self.config.most_support_vectors


def _newcomers(
    machine: Machine, label: int, chunk: Tensor, margins: Tensor, training: Examples
) -> Tensor:
    """The rows of `chunk` that break the machine's margin worst, from either side of it."""
    breaking = margins < (1 - MARGIN_TOLERANCE if len(machine.support) else torch.inf)
    candidates = chunk[breaking][margins[breaking].argsort(stable=True)]
    candidates = candidates[~torch.isin(candidates, machine.support)]
    is_own = training.labels[candidates] == label
    return torch.cat([candidates[is_own][:MOST_NEWCOMERS], candidates[~is_own][:MOST_NEWCOMERS]])
