"""Names for the NumPy arrays that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""One image (H, W) or many (N, H, W). In a dataset, ink is bright on black."""

Integers = NDArray[np.int64]
"""Labels, indices or counts."""

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
