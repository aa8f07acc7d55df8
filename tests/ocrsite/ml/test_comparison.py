import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import multilabel_confusion_matrix, precision_recall_fscore_support

from ocrsite.ml.comparison import Answers, class_scores, most_confused, order_by_confusion
from ocrsite.ml.evaluation import Scores, confusion_matrix

CLASSES = range(5)
pairs = st.lists(st.tuples(*[st.sampled_from(CLASSES)] * 2), min_size=1).map(np.transpose)


@given(pairs)
def test_class_scores_agree_with_scikit_learn(pair):
    ours = class_scores(confusion_matrix(*pair, len(CLASSES)))
    binary = multilabel_confusion_matrix(*pair, labels=CLASSES)
    theirs = np.transpose(
        precision_recall_fscore_support(*pair, labels=CLASSES, average=None, zero_division=np.nan)
    )
    for scores, counts, (precision, recall, f1, support) in zip(ours, binary, theirs, strict=True):
        assert (scores.true_negatives, scores.false_positives) == tuple(counts[0])
        shares = [scores.precision, scores.sensitivity, scores.f1]
        if support:
            np.testing.assert_allclose(np.array(shares, float), [precision, recall, f1])
        else:
            assert shares == [None] * 3


@given(pairs)
def test_ordering_by_confusion_keeps_every_class_once(pair):
    assert sorted(order_by_confusion(confusion_matrix(*pair, len(CLASSES)))) == list(CLASSES)


def test_classes_taken_for_each_other_come_first_and_side_by_side():
    confusion = np.eye(6, dtype=int) * 50
    confusion[1, 5], confusion[4, 0] = 9, 3
    assert most_confused(confusion, 5) == [(1, 5), (4, 0)]
    order = order_by_confusion(confusion)
    assert (set(order[:2]), set(order[2:4])) == ({1, 5}, {0, 4})


@pytest.mark.parametrize("relabelled", [0, 1])
def test_a_test_set_is_known_by_its_images_and_labels_in_any_order(glyphs, relabelled):
    def key(data):
        scores = Scores(data.classes, np.arange(len(data)), data.labels, np.eye(4)[data.labels])
        return Answers.of(scores, data).test_key(data)

    shuffled = glyphs.take(np.random.default_rng(0).permutation(len(glyphs)))
    shuffled.labels[0] = (shuffled.labels[0] + relabelled) % 4
    assert (key(shuffled) == key(glyphs)) == (not relabelled)
