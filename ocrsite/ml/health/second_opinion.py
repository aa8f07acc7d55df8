"""What each image looks like to a classifier that was never told its label.

The classifier is kernel ridge regression on shape features, with a fixed number of centres
(Nyström's method). Its folds share one Gram matrix, so cross-validation costs little more than one
fit, and it learns from a bounded sample, so time and memory are linear in the number of images.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.arrays import Floats, Hashes, Integers
from ocrsite.ml.calibration import fit_temperature
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.inputs.shape import EDGES, shape_features
from ocrsite.ml.sampling import balanced_sample
from ocrsite.ml.splits import fold_numbers
from ocrsite.ml.training_data import HeldOut

FOLDS = 5
CENTRES = 1000
RIDGE = 0.1
MOST_LEARNED_IMAGES = 30_000
MOST_CALIBRATION_SCORES = 200_000
BATCH_IMAGES = 4096
LEAST_TYPICAL_SCORE = 0.25


@dataclass(frozen=True, eq=False)
class Opinion:
    """For each image, the likeliest class besides its label, and the doubt about the label.

    The doubt is minus the logarithm of the probability of the label, or of a class that resembles
    it. In a class too small to be learned without the image, the odds are taken to be even.
    """

    alternatives: Integers
    doubts: Floats


def second_opinion(dataset: Dataset, origins: Hashes, progress: Callable[[float], None]) -> Opinion:
    """Images with the same `origins` share a fold, so that no copy vouches for another."""
    labels, folds = dataset.labels, fold_numbers(dataset.labels, origins, FOLDS)
    sample = balanced_sample(labels, origins, MOST_LEARNED_IMAGES)
    features = _features(dataset, sample)
    scorer = _FoldScorer(features, labels[sample], folds[sample], len(dataset.classes))

    alternatives, doubts = np.empty(len(dataset), np.int64), np.empty(len(dataset), np.float32)
    for start in range(0, len(dataset), BATCH_IMAGES):
        batch = slice(start, start + BATCH_IMAGES)
        chances = scorer.logits(_features(dataset, batch), folds[batch]).softmax(dim=1)
        given = torch.tensor(labels[batch])
        alternatives[batch] = chances.scatter(1, given[:, None], -1).argmax(dim=1).numpy()
        doubts[batch] = -(chances * scorer.resemblance[given]).sum(dim=1).log().numpy()
        progress(start / len(dataset))
    class_sizes = np.bincount(labels[sample], minlength=len(dataset.classes))
    doubts[class_sizes[labels] < FOLDS] = math.log(2)
    return Opinion(alternatives, doubts)


class _FoldScorer:
    """One classifier for each fold, fitted to the images of the other folds."""

    def __init__(self, features: Tensor, labels: Integers, folds: Integers, classes: int) -> None:
        # The sample deals the classes out in turn, so every class gets its share of centres.
        self.centres = features[:CENTRES]
        self.bandwidth = 2 * self.centres.var(dim=0, correction=0).sum().clamp(min=1e-6)
        self.weights = self._fit(features, torch.from_numpy(labels), folds, classes)
        self.scale = torch.ones(classes)
        some = slice(max(MOST_CALIBRATION_SCORES // classes, FOLDS * classes))
        scores, given = self.logits(features[some], folds[some]), torch.from_numpy(labels[some])
        self.scale = _scale(scores, given)
        self.resemblance = _resemblance((scores * self.scale).softmax(dim=1), given)

    def logits(self, features: Tensor, folds: Integers) -> Tensor:
        scores = torch.empty(len(features), len(self.scale))
        for fold, weights in enumerate(self.weights):
            own = torch.from_numpy(folds == fold)
            scores[own] = self._kernel(features[own]) @ weights
        return scores * self.scale

    def _kernel(self, features: Tensor) -> Tensor:
        return torch.cdist(features, self.centres).square_().div_(-self.bandwidth).exp_()

    def _fit(self, features: Tensor, labels: Tensor, folds: Integers, classes: int) -> list[Tensor]:
        grams, sums = [], []
        for fold in range(FOLDS):
            own = torch.from_numpy(folds == fold)
            kernel = self._kernel(features[own]).double()
            grams.append(kernel.T @ kernel)
            by_class = kernel.new_zeros(classes, len(self.centres))
            sums.append(by_class.index_add_(0, labels[own], kernel).T)
        penalty = RIDGE * (self._kernel(self.centres) + 1e-3 * torch.eye(len(self.centres)))
        gram, total = sum(grams, penalty.double()), torch.stack(sums).sum(dim=0)
        return [
            torch.linalg.solve(gram - own_gram, total - own_sum).float()
            for own_gram, own_sum in zip(grams, sums, strict=True)
        ]


def _scale(scores: Tensor, labels: Tensor) -> Tensor:
    """What turns scores into logits, by each class's own typical score (Northcutt et al. 2021).

    Otherwise a rare or difficult class, whose scores are all low, would look mislabelled.
    """
    own = scores.gather(1, labels[:, None])[:, 0]
    typical = torch.ones(scores.shape[1]).scatter_reduce(0, labels, own, "mean", include_self=False)
    scale = 1 / typical.clamp(min=LEAST_TYPICAL_SCORE)
    return scale / fit_temperature(HeldOut(scores * scale, labels))


def _resemblance(chances: Tensor, labels: Tensor) -> Tensor:
    """(C, C), from 0 to 1: how far an answer in the column bears out the label of the row.

    Where "o" and "O" are taken for each other all the time, one read as the other is no news. The
    square keeps the odd wrong label from passing for such a resemblance.
    """
    classes = chances.shape[1]
    means = chances.new_zeros(classes, classes).index_add_(0, labels, chances)
    means /= labels.bincount(minlength=classes).clamp(min=1)[:, None]
    mutual = (means + means.T).div_(2 * means.diag().clamp(min=1e-9)[:, None])
    return mutual.clamp_(max=1).square_()


def _features(dataset: Dataset, which: Integers | slice) -> Tensor:
    features, _ = shape_features(dataset.images[which])
    return F.normalize(torch.from_numpy(features[:, -EDGES:]))
