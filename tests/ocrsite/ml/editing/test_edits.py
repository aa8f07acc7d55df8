import pytest
from hypothesis import given

from ocrsite.ml.editing.edits import Edit, edited, relabelled
from ocrsite.ml.errors import InputError
from tests.ocrsite.ml.editing.cases import BASE, edits, labelling


def test_relabelling_changes_only_those_images_and_shares_the_pixels():
    result = edited(BASE, Edit(relabel={0: "b", 5: "new"}))
    assert labelling(result) == labelling(BASE) | {0: "b", 5: "new"}
    assert result.images is BASE.images


def test_renaming_to_a_name_in_use_merges_the_classes():
    result = edited(BASE, Edit(rename={"a": "d"}))
    assert result.classes == ("b", "c", "d")
    assert [n for n, name in labelling(result).items() if name == "d"] == [0, 3, 4, 7, 8, 11]


def test_two_classes_can_swap_names():
    result = labelling(edited(BASE, Edit(rename={"a": "b", "b": "a"})))
    assert (result[0], result[1]) == ("b", "a")


def test_classes_keep_their_case_and_sort_as_numbers():
    result = edited(BASE, Edit(rename={"b": "A", "c": "10", "d": "2"}))
    assert result.classes == ("2", "10", "A", "a")


def test_a_class_left_without_images_goes():
    assert edited(BASE, Edit(remove={1, 5}, relabel={9: "a"})).classes == ("a", "c", "d")


@pytest.mark.parametrize(
    ("edit", "message"),
    [(Edit(remove=range(12)), "every image"), (Edit(relabel={12: "a"}), "only 12 images")],
)
def test_an_impossible_edit_is_refused(edit, message):
    with pytest.raises(InputError, match=message):
        edited(BASE, edit)


@given(edits)
def test_an_image_keeps_its_side(edit):
    result = edited(BASE, edit)
    assert set(labelling(result)) == set(range(12)) - edit.remove
    assert result.split.tolist() == BASE.split[result.images.ravel()].tolist()


@given(edits, edits)
def test_chained_edits_label_as_one_after_the_other(first, second):
    in_turn = relabelled(relabelled(BASE, first), second)
    assert labelling(relabelled(BASE, first.then(second))) == labelling(in_turn)


def test_relabelling_a_removed_image_brings_it_back():
    assert Edit(remove={3, 4}).then(Edit(relabel={3: "a"})).remove == {4}


@given(edits)
def test_an_edit_survives_json(edit):
    assert Edit.model_validate_json(edit.model_dump_json()) == edit
