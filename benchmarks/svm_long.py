"""The support vector machine beside scikit-learn's, on all of MNIST."""

from sklearn.svm import SVC

from benchmarks.harness import Result
from benchmarks.recipes import dataset, ours, scikit_learns, side_by_side


def measure() -> list[Result]:
    mnist = dataset("mnist")
    return side_by_side("svm on mnist", ours("svm", mnist), scikit_learns(SVC(C=10), mnist))
