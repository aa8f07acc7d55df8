"""The look of a model's training images, and bringing other images into it."""

import cv2
import numpy as np
from pydantic import BaseModel

from ocrsite.ml.arrays import Pixels


class Form(BaseModel, frozen=True):
    """Measured at training time and kept in the model file."""

    height: int
    width: int


def measure_form(images: Pixels) -> Form:
    return Form(height=images.shape[1], width=images.shape[2])


def conform(images: Pixels, form: Form) -> Pixels:
    """A dataset's images as a model of this form expects them; those of its size are untouched."""
    if images.shape[1:] == (form.height, form.width):
        return images
    size = (form.width, form.height)
    return np.stack([cv2.resize(image, size, interpolation=cv2.INTER_AREA) for image in images])
