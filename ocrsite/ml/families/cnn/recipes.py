"""The named settings of the convolutional family."""

from ocrsite.ml.families.cnn.config import CnnConfig
from ocrsite.ml.families.registry import Recipe
from ocrsite.ml.families.sources import THESIS

LECUN = "LeCun, Bottou, Bengio and Haffner 1998"


def _thesis(maps: tuple[int, int], kernel: int, pools: tuple[int, int]) -> CnnConfig:
    """The thesis's network, with the settings of DeepLearnToolbox, in which it ran."""
    return CnnConfig(
        form="thesis",
        maps=maps,
        widen=1,
        kernels=(kernel, kernel),
        strides=(1, 1),
        pools=pools,
        hidden=0,
        epochs=100,
        batch=50,
        optimiser="sgd",
        learning_rate=1,
        schedule="constant",
        momentum=0,
        l2=0,
        variation=0,
    )


RECIPES = (
    Recipe(
        "cnn",
        CnnConfig(),
        "A small modern convolutional network, and the best first choice: it learns its own "
        "stroke detectors from slightly varied copies of the images, in seconds.",
        LECUN,
    ),
    Recipe(
        "cnn-fast",
        CnnConfig(maps=(16, 32, 64), effort=1.2),
        "The smallest network that is still good, for a first look at a dataset.",
        LECUN,
    ),
    Recipe(
        "cnn-best",
        CnnConfig(maps=(32, 64, 96, 128), pools=(1, 1, 2, 1), effort=50, l2=0.003),
        "A wider, deeper network that trains for minutes, for the lowest error from one network.",
        LECUN,
    ),
    Recipe(
        "cnn-robust",
        CnnConfig(maps=(32, 64, 128), effort=20, robust=True),
        "Trained on turned, scaled, shifted, noisy and damaged images, so that it reads them too.",
        "Simard, Steinkraus and Platt 2003",
    ),
    Recipe(
        "cnn-committee",
        CnnConfig(maps=(32, 48, 64, 96), pools=(1, 1, 2, 1), members=6, effort=48, l2=0.004),
        "Several networks that start and train differently, and vote. They seldom make the same "
        "mistake, so together they make fewer.",
        "Cireşan, Meier and Schmidhuber 2012",
    ),
    Recipe(
        "thesis-cnn",
        _thesis(maps=(12, 24), kernel=5, pools=(2, 2)),
        "The thesis's CNN(12,24;5) for MNIST: logistic units, mean pooling and plain SGD.",
        THESIS,
    ),
    Recipe(
        "thesis-plates-cnn",
        _thesis(maps=(20, 50), kernel=7, pools=(1, 2)),
        "The thesis's CNN(20,50;7) for 16×16 licence-plate characters.",
        THESIS,
    ),
)
