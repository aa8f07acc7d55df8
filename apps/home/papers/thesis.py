"""Lehmusvaara's comparison of logistic regression, MLPs and CNNs."""

from apps.experiments.plans import RunPlan
from apps.home.papers.paper import ERROR, MNIST, Data, Paper, Row, Table

PLATES = Data(
    "plates",
    "Licence-plate characters",
    classes=34,
    side_px=16,
    least_images=10_000,
    advice="Import EasyPR's plate characters, a folder for each class, at a size of 16.",
)


def _row(label: str, recipe: str, error_percent: float, minutes: float | None = None) -> Row:
    return Row(label, RunPlan(recipe), error_percent / 100, paper_seconds=minutes and minutes * 60)


PAPER = Paper(
    slug="thesis",
    title="The thesis",
    source="Lehmusvaara 2014",
    summary="The thesis compares logistic regression, multilayer perceptrons and convolutional "
    "networks by their test error. Each row runs here with its original settings. All of them "
    "take about half an hour on two cores.",
    button="Reproduce the thesis",
    tables=[
        Table(
            "Handwritten digits",
            "The networks train for 100 epochs unless the row says otherwise.",
            MNIST,
            ERROR,
            [
                _row("Logistic regression", "thesis-logistic", 8.04, 76),
                _row("MLP(784,10)", "thesis-mlp-10", 8.38),
                _row("MLP(784,100,10)", "thesis-mlp-100", 4.58),
                _row("MLP(784,100,10), L2, 200 epochs", "thesis-mlp-100-l2", 2.66),
                _row("MLP(784,400,100,10), L2", "thesis-mlp-400-100-l2", 2.93),
                _row("CNN(12,24;5)", "thesis-cnn", 1.17, 180),
            ],
        ),
        Table(
            "Licence-plate characters",
            "The thesis's own plates are not public, so these rows compare the order of the "
            "classifiers more than their errors. The MLPs train for 500 epochs, the CNN for 100.",
            PLATES,
            ERROR,
            [
                _row("Logistic regression", "thesis-logistic", 2.73, 5),
                _row("MLP(256,34), logistic output", "thesis-plates-mlp", 35.2, 1),
                _row("MLP(256,34), softmax output", "thesis-plates-mlp-softmax", 2.2, 1),
                _row("MLP(256,50,34), logistic output", "thesis-plates-mlp-50", 8.67, 2),
                _row("MLP(256,50,34), softmax output", "thesis-plates-mlp-50-softmax", 3.27, 2),
                _row("MLP(256,75,50,34)", "thesis-plates-mlp-75-50", 46.7, 3),
                _row("CNN(20,50;7)", "thesis-plates-cnn", 1.73, 220),
            ],
        ),
    ],
)
