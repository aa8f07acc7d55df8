"""The named settings of the convolutional family."""

from ocrsite.ml.families.cnn.config import CnnConfig
from ocrsite.ml.families.registry import Recipe

LECUN = "LeCun et al. 1998, Gradient-based learning applied to document recognition"
THESIS = "Lehmusvaara 2014"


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
        CnnConfig(maps=(48, 64, 128, 128), effort=80),
        "A wider, deeper network that trains for minutes, for the lowest error from one network.",
        LECUN,
    ),
    Recipe(
        "cnn-robust",
        CnnConfig(maps=(32, 64, 128), effort=20, robust=True),
        "Trained on turned, scaled, shifted, noisy and damaged images, so that it reads them too.",
        "Simard, Steinkraus and Platt 2003, Best practices for convolutional neural networks",
    ),
    Recipe(
        "cnn-committee",
        CnnConfig(maps=(48, 64, 128, 128), effort=40, members=5),
        "Several networks that start and train differently, and vote. They seldom make the same "
        "mistake, so together they make fewer.",
        "Cireşan, Meier and Schmidhuber 2012, Multi-column deep neural networks",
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
