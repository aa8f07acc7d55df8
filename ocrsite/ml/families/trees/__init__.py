"""The families made of decision trees. scikit-learn grows them; they are kept as tensors."""

from ocrsite.ml.families.trees.boosting import Boosting
from ocrsite.ml.families.trees.forest import Forest
from ocrsite.ml.families.trees.tree import Tree

__all__ = ["Boosting", "Forest", "Tree"]
