"""The packaged sample of MNIST: every sixth training image and every fifth test image."""

from pathlib import Path

import numpy as np

from ocrsite.ml.dataset import Dataset, Split

SAMPLE_PATH = Path(__file__).with_name("mnist.npz")
SAMPLE_NAME = "MNIST sample"
SAMPLE_CREDIT = (
    "10,000 training and 2,000 test images of MNIST, by Yann LeCun, Corinna Cortes and "
    "Christopher Burges, from NIST data. Licence: commonly given as CC BY-SA 3.0."
)


def mnist_sample() -> Dataset:
    with np.load(SAMPLE_PATH) as arrays:
        images = np.concatenate([arrays["x_train"], arrays["x_test"]])
        labels = [arrays["y_train"], arrays["y_test"]]
    split = np.repeat(np.array([Split.TRAIN, Split.TEST], np.uint8), [len(part) for part in labels])
    return Dataset(images, np.concatenate(labels, dtype=np.int64), split, tuple("0123456789"))
