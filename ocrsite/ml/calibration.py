"""Turning a classifier's scores into probabilities that mean what they say."""

import torch
import torch.nn.functional as F

from ocrsite.ml.training_data import HeldOut


def fit_temperature(held_out: HeldOut) -> float:
    """The divisor of the scores under which the held-out labels are likeliest (Guo et al. 2017).

    Labels are smoothed by one imagined mistake, as in Platt scaling, so that a few images that all
    came out right do not make the model certain.
    """
    count = len(held_out.labels)
    if not count:
        return 1.0
    scores = held_out.scores.double()

    def loss(temperature: float) -> float:
        smoothing = 1 / (count + 2)
        return F.cross_entropy(
            scores / temperature, held_out.labels, label_smoothing=smoothing
        ).item()

    # The loss has one minimum, so a coarse grid and then a fine one around its best find it.
    best = 1.0
    for decades in (4, 0.5, 0.0625):
        best = min((best * torch.logspace(-decades, decades, 17)).tolist(), key=loss)
    return best
