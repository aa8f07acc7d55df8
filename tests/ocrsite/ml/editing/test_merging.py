import pytest
from hypothesis import given

from ocrsite.ml.editing.edits import Edit, edited
from ocrsite.ml.editing.merging import rebase
from tests.ocrsite.ml.editing.cases import BASE, edits, labelling


def merged(theirs, ours):
    rebased = rebase(ours, theirs, BASE)
    return labelling(edited(edited(BASE, theirs), rebased.edit)), rebased.overruled


@pytest.mark.parametrize(
    ("theirs", "ours", "expected", "overruled"),
    [
        (Edit(remove={1, 2}), Edit(relabel={3: "a"}), {0: "a", 3: "a", 5: "b"}, 0),
        (Edit(rename={"a": "α"}), Edit(relabel={1: "a"}), {0: "α", 1: "α"}, 0),
        (Edit(relabel={1: "a"}), Edit(rename={"a": "α"}), {0: "α", 1: "α"}, 0),
        (Edit(relabel={0: "b"}), Edit(rename={"a": "α"}), {0: "b", 4: "α"}, 0),
        (Edit(rename={"b": "β"}), Edit(rename={"a": "b"}), {0: "β", 1: "β"}, 0),
        (Edit(rename={"a": "b"}), Edit(rename={"b": "β"}), {0: "β", 1: "β"}, 0),
        (Edit(rename={"a": "b"}), Edit(rename={"b": "a"}), {0: "b", 1: "b"}, 0),
        (Edit(rename={"a": "b"}), Edit(rename={"a": "α"}), {0: "α", 1: "b"}, 1),
        (Edit(rename={"a": "x"}), Edit(rename={"a": "y"}), {0: "y"}, 1),
        (Edit(relabel={0: "b"}), Edit(relabel={0: "b"}), {0: "b"}, 0),
        (Edit(relabel={0: "b"}), Edit(relabel={0: "c"}), {0: "c"}, 1),
        (Edit(remove={1}), Edit(relabel={1: "c"}), {1: None, 2: "c"}, 1),
        (Edit(relabel={1: "c"}), Edit(remove={1}), {1: None}, 1),
    ],
)
def test_both_edits_count_and_disagreements_are_reported(theirs, ours, expected, overruled):
    result, reported = merged(theirs, ours)
    assert {image: result.get(image) for image in expected} == expected
    assert reported == overruled


@given(edits, edits)
def test_exactly_what_either_removed_is_gone(theirs, ours):
    assert set(merged(theirs, ours)[0]) == set(range(12)) - theirs.remove - ours.remove


@given(edits, edits)
def test_every_relabelling_arrives_at_its_own_image(theirs, ours):
    theirs, ours = (edit.model_copy(update={"rename": {}}) for edit in (theirs, ours))
    expected = labelling(BASE) | theirs.relabel | ours.relabel
    assert merged(theirs, ours)[0].items() <= expected.items()


@given(edits)
def test_an_empty_edit_on_either_side_changes_nothing(edit):
    alone = labelling(edited(BASE, edit))
    assert merged(edit, Edit()) == merged(Edit(), edit) == (alone, 0)
