"""The classical families beside scikit-learn's plain use on pixels."""

from collections.abc import Iterator

from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from benchmarks.harness import Result
from benchmarks.recipes import dataset, ours, scikit_learns, side_by_side

MNIST, PLATES = "mnist", "plates-easypr.zip"


def measure() -> Iterator[Result]:
    for name in (MNIST, PLATES):
        data = dataset(name)
        # This λ is scikit-learn's default, C = 1.
        one_penalty = {"penalty": 1 / len(data), "alpha": 0}
        contests = [
            ("logistic", one_penalty, LogisticRegression()),
            ("mlp", {}, MLPClassifier(random_state=0)),
            ("knn", {}, KNeighborsClassifier(3)),
        ]
        if name != MNIST:  # There it takes minutes: see svm_long.
            contests.append(("svm", {}, SVC(C=10)))
        for recipe, settings, peer in contests:
            our = ours(recipe, data, range(3), **settings)
            yield from side_by_side(f"{recipe} on {name}", our, scikit_learns(peer, data))
