import numpy as np
import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.common.errors import ConflictError
from apps.datasets.editing import services
from apps.datasets.editing.selectors import draft_of
from apps.datasets.versions import version_open
from ocrsite.ml.editing.edits import Edit
from tests.glyphs import glyph_dataset, png


def post(world, route, actor="owner", query="", **data):
    url = reverse(f"datasets:{route}", args=[world.version.pk])
    return world.client(actor).post(f"{url}?{query}", data, follow=True)


def newest(world):
    return world.version.dataset.versions.latest("number")


def names(version):
    data = version_open(version)
    return [data.classes[label] for label in data.labels]


def test_saving_makes_a_version_that_shares_the_pixels_and_spares_the_old_one(world):
    before = names(world.version)
    post(world, "draft_pick", action="relabel", picked=[0, 1], name=" e\u0301 ")
    assert newest(world) == world.version
    post(world, "draft_save")
    assert names(newest(world)) == ["é", "é", *before[2:]]
    assert newest(world).summary == "Relabelled 2 images."
    assert newest(world).pixels == world.version.pixels
    assert names(world.version) == before
    assert not draft_of(world.version, world.owner)


def test_all_means_every_image_that_the_filters_match(world):
    post(world, "draft_pick", query="label=B&split=test&page=7", action="remove", all="on")
    assert draft_of(world.version, world.owner).remove == set(range(121, 160, 4))


def test_a_class_can_be_renamed_twice_and_merged(world):
    post(world, "draft_rename", old="A", new="x")
    post(world, "draft_rename", old="A", new="B")
    post(world, "draft_save")
    assert newest(world).classes == ["4", "7", "B"]
    assert newest(world).summary == "Merged “A” into “B”."


def test_undo_takes_back_only_ones_own_last_step(world):
    for actor, image in [("owner", 0), ("owner", 1), ("member", 2)]:
        post(world, "draft_pick", actor, action="remove", picked=image)
    assert "Removed 1 image." in post(world, "draft_undo").text
    assert draft_of(world.version, world.owner).remove == {0}
    post(world, "draft_discard")
    assert not draft_of(world.version, world.owner)
    assert draft_of(world.version, world.member).remove == {2}


def test_two_people_editing_at_once_lose_nothing(world):
    post(world, "draft_pick", action="remove", picked=[0, 1])
    post(world, "draft_rename", old="A", new="α")
    post(world, "draft_pick", "member", action="relabel", picked=[1, 2], name="A")
    post(world, "draft_save")
    services.dataset_add_images(
        dataset=world.version.dataset,
        images=np.ones((1, 20, 20), np.uint8),
        names=["z"],
        user=world.owner,
    )
    response = post(world, "draft_save", "member")
    result = names(newest(world))
    assert (len(result), result[:4], result[-1]) == (159, ["α", "7", "α", "B"], "z")
    assert "1 thing that you changed" in response.text


def test_a_save_that_is_overtaken_while_it_writes_starts_again(world, monkeypatch):
    store = services.version_store

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        services.version_edit(version=world.version, edit=Edit(remove={0}), user=world.member)
        return store(*arguments, **options)

    monkeypatch.setattr(services, "version_store", overtaken)
    saved = services.version_edit(
        version=world.version, edit=Edit(relabel={2: "x"}), user=world.owner
    )
    assert (saved.version.number, names(saved.version)[:3]) == (3, ["B", "x", "7"])


def test_an_edit_sent_twice_makes_one_version(world):
    edit = Edit(rename={"A": "B", "B": "A"}, relabel={3: "x"}, remove={2})
    for _ in range(2):
        saved = services.version_edit(version=world.version, edit=edit, user=world.owner)
    assert (saved.version.number, saved.overruled) == (2, 0)


def test_a_draft_that_cannot_be_saved_is_kept(world):
    post(world, "draft_pick", action="remove", all="on")
    assert "every image" in post(world, "draft_save").text
    assert len(draft_of(world.version, world.owner).remove) == 160


def test_an_edit_is_not_carried_over_a_fresh_import(world):
    first = world.version
    world.add_version(glyph_dataset(seed=1))
    with pytest.raises(ConflictError, match="imported afresh"):
        services.version_edit(version=first, edit=Edit(remove={0}), user=world.owner)


def test_a_viewer_cannot_use_the_service(world):
    with pytest.raises(PermissionDenied):
        services.version_edit(version=world.version, edit=Edit(remove={0}), user=world.viewer)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({"action": "remove"}, "Select some images"),
        ({"action": "remove", "picked": "x"}, "whole number"),
        ({"action": "relabel", "picked": 0, "name": " "}, "Type the class"),
        ({"action": "fix", "picked": 0}, "finding"),
    ],
)
def test_a_bad_step_is_explained(world, data, reason):
    response = post(world, "draft_pick", **data)
    assert response.status_code == 400
    assert reason in response.text


def test_added_files_are_fitted_and_unreadable_ones_are_named(world):
    on_paper = 255 - glyph_dataset("5", 1, side_px=48).images[0]
    files = [SimpleUploadedFile("five.png", png(on_paper)), SimpleUploadedFile("notes.txt", b"hi")]
    response = post(world, "version_add_images", files=files, name="5")
    added = version_open(newest(world)).images[-1]
    assert names(newest(world))[160:] == ["5"]
    assert (added[0, 0], added.max() > 200) == (0, True)
    assert "notes.txt" in response.text


def test_adding_only_unreadable_files_makes_no_version(world):
    response = post(
        world, "version_add_images", files=[SimpleUploadedFile("a.png", b"x")], name="5"
    )
    assert "a.png" in response.text
    assert newest(world) == world.version
