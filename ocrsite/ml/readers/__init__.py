"""Reading a dataset in whatever layout it comes. Nothing here imports PyTorch."""

from ocrsite.ml.readers.listing import Bundle
from ocrsite.ml.readers.options import AmbiguityError, ReadOptions
from ocrsite.ml.readers.reading import Reading, read_dataset

__all__ = ["AmbiguityError", "Bundle", "ReadOptions", "Reading", "read_dataset"]
