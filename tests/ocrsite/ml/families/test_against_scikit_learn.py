"""Our own solvers, checked against the library's on the same rows."""

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ocrsite.ml.dataset import Dataset
from ocrsite.ml.families import RECIPES, svm
from ocrsite.ml.families.trees.nodes import grow
from ocrsite.ml.training import train
from ocrsite.ml.training_data import Examples

RNG = np.random.default_rng(0)
LABELS = np.arange(600) % 3
MEANS = RNG.normal(128, 15, (3, 4, 4))
IMAGES = RNG.normal(MEANS[LABELS], 30).clip(0, 255).astype(np.uint8)
"""Classes that overlap, so that a penalty, a margin and a neighbour all matter."""
ROWS = IMAGES.reshape(600, -1) / np.float32(255)


def fitted(name, **settings):
    dataset = Dataset(IMAGES[:500], LABELS[:500], np.zeros(500, np.uint8), tuple("abc"))
    return train(dataset, RECIPES[name].with_settings({"inputs": "pixels", **settings}))


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_elastic_net_finds_the_same_weights(alpha):
    model = fitted("logistic", alpha=alpha, penalty=0.01, tolerance=0, iterations=200)
    peer = LogisticRegression(
        alpha=0.01 * 500, l1_ratio=alpha, solver="saga", tol=1e-6, max_iter=5000, random_state=0
    ).fit(ROWS[:500], LABELS[:500])
    weights = model.classifier.linear.weight.numpy()
    np.testing.assert_allclose(weights, peer.coef_, atol=0.03)
    assert (weights == 0).any() == (alpha > 0)


def test_path_starts_without_weights_and_takes_the_least_validation_loss():
    model = fitted("logistic", alpha=1, refit=False)
    _, validation, used = model.classifier.exhibits(model.classes)
    assert used.series["not zero"][0] == 0 < used.series["not zero"][1]
    assert validation.chosen_x == validation.x[np.argmin(validation.series["loss"])]
    assert validation.x[0] > validation.chosen_x > validation.x[-1]


def test_nearest_neighbours_are_exact_and_shown():
    model = fitted("knn", neighbours=5)
    distances, indices = NearestNeighbors(n_neighbors=5).fit(ROWS[:500]).kneighbors(ROWS[500:])
    found, _ = model.classifier.nearest(torch.from_numpy(ROWS[500:]), 5)
    np.testing.assert_allclose(found, distances, atol=1e-4)
    (shown,) = model.explain(IMAGES[500])
    np.testing.assert_allclose(shown.images * 255, IMAGES[indices[0]], atol=1e-3)


def test_chunked_machines_decide_as_those_that_saw_everything(monkeypatch):
    monkeypatch.setattr(svm, "FIRST_CHUNK", 60)
    classifier = fitted("svm", cost=1).classifier
    scores = classifier.decide(torch.from_numpy(ROWS[500:]))
    for label in range(3):
        peer = SVC(gamma=float(classifier.gamma)).fit(ROWS[:500], LABELS[:500] == label)
        np.testing.assert_allclose(scores[:, label], peer.decision_function(ROWS[500:]), atol=0.2)


def test_tree_as_tensors_answers_as_the_tree_itself():
    rows, labels = torch.from_numpy(ROWS), torch.from_numpy(LABELS)
    answers = grow(Examples(rows[:500], labels[:500]), seed=1).tally(rows, 3).argmax(dim=1)
    peer = DecisionTreeClassifier(random_state=1).fit(ROWS[:500], LABELS[:500])
    assert answers.tolist() == peer.predict(ROWS).tolist()
