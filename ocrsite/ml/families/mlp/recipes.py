"""Named perceptrons: ours, the lecture's and the thesis's."""

from typing import Literal

from ocrsite.ml.families import sources
from ocrsite.ml.families.mlp.config import MlpConfig
from ocrsite.ml.families.registry import Recipe


def _thesis(
    name: str,
    hidden: tuple[int, ...],
    epochs: int,
    l2: float = 0.0,
    output: Literal["logistic", "softmax"] = "logistic",
) -> Recipe:
    """A row of the thesis's table, with the defaults of DeepLearnToolbox, in which it ran.

    The thesis does not say how it scaled the pixels. The toolbox's own example standardises them.
    """
    config = MlpConfig(
        inputs="pixels",
        standardise=True,
        refit=False,
        hidden=hidden,
        units="scaled-tanh",
        output=output,
        l2=l2,
        optimiser="sgd",
        epochs=epochs,
        batch=100,
        learning_rate=2,
        momentum=0.5,
        schedule="constant",
        initial_gain=4,
        mixed_precision=False,
    )
    data = "licence plates" if "plates" in name else "MNIST"
    layers = f"{' and '.join(map(str, hidden))} hidden units" if hidden else "no hidden layer"
    summary = (
        f"The thesis's perceptron for {data} with {layers} and {output} outputs: "
        f"{epochs} epochs of SGD{f', L2 {l2:g}' if l2 else ''}."
    )
    return Recipe(name, config, summary, sources.THESIS)


RECIPES = (
    Recipe(
        "mlp",
        MlpConfig(),
        "One hidden layer of ReLU units on shape features, trained with AdamW.",
        sources.BACKPROPAGATION,
    ),
    Recipe(
        "mlp-pixels",
        MlpConfig(inputs="pixels"),
        "One hidden layer of ReLU units on the pixels themselves, trained with AdamW.",
        sources.BACKPROPAGATION,
    ),
    Recipe(
        "lecture-mlp",
        MlpConfig(
            inputs="shape-components",
            components=32,
            units="tanh",
            output="tanh",
            optimiser="conjugate-gradient",
        ),
        "The lecture's perceptron: tanh units, classes coded as ±1 and squared error, on a few "
        "features, which makes it small enough to try every optimiser on.",
        sources.LECTURE,
    ),
    _thesis("thesis-mlp-10", (), 100),
    _thesis("thesis-mlp-100", (100,), 100),
    _thesis("thesis-mlp-100-l2", (100,), 200, l2=1e-4),
    _thesis("thesis-mlp-400-100-l2", (400, 100), 100, l2=1e-4),
    _thesis("thesis-plates-mlp", (), 500),
    _thesis("thesis-plates-mlp-softmax", (), 500, output="softmax"),
    _thesis("thesis-plates-mlp-50", (50,), 500),
    _thesis("thesis-plates-mlp-50-softmax", (50,), 500, output="softmax"),
    _thesis("thesis-plates-mlp-75-50", (75, 50), 500),
)
