"""The multilayer perceptron, with the units, codes and optimisers of the thesis and the lecture."""

from ocrsite.ml.families.mlp.family import Mlp

__all__ = ["Mlp"]
