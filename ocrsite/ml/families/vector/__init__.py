"""What the families that see an image as one vector are built on. It is no family itself."""

from ocrsite.ml.families.vector.classifier import VectorClassifier, VectorConfig
from ocrsite.ml.families.vector.watch import Watch

__all__ = ["VectorClassifier", "VectorConfig", "Watch"]
