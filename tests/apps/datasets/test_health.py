from dataclasses import replace

import pytest
from django.urls import reverse

from apps.datasets.editing.selectors import draft_of
from ocrsite.ml.editing.edits import Edit
from tests.world import run_jobs


@pytest.fixture
def version(world, glyphs):
    """Image 30, a 4, is labelled A, and image 40 is blank."""
    images, labels = glyphs.images.copy(), glyphs.labels.copy()
    labels[30], images[40] = 0, 0
    return world.add_version(replace(glyphs, images=images, labels=labels))


def url(route, version):
    return reverse(f"datasets:{route}", args=[version.pk])


def test_the_page_follows_the_job_until_there_are_findings(world, version):
    client = world.client()
    assert "Queued" in client.get(url("version_health", version)).text
    assert client.get(url("version_detail", version), {"finding": "blanks"}).status_code == 409
    run_jobs()
    found = client.get(url("version_health", version)).context["found"]
    counts = {item["fault"]: item["count"] for item in found}
    assert (counts["suspects"], counts["blanks"]) == (1, 1)


def test_a_finding_opens_its_images_and_its_fix_mends_the_next_version(world, version):
    run_jobs()
    client = world.client()
    (tile,) = client.get(url("version_detail", version), {"finding": "suspects"}).context["tiles"]
    assert (tile.index, tile.name, tile.advice) == (30, "A", "4")
    for fault in ("suspects", "blanks"):
        client.post(f"{url('draft_pick', version)}?finding={fault}", {"action": "fix", "all": "on"})
    client.post(url("draft_save", version))
    run_jobs()
    mended = version.dataset.versions.get(number=2)
    assert mended.checkup.findings
    assert mended.checkup.counts.keys().isdisjoint({"suspects", "blanks"})


def test_a_fix_follows_a_class_that_the_draft_has_renamed(world, version):
    run_jobs()
    client = world.client()
    client.post(url("draft_rename", version), {"old": "4", "new": "four"})
    client.post(f"{url('draft_pick', version)}?finding=suspects", {"action": "fix", "picked": 30})
    assert draft_of(version, world.owner).relabel == {30: "four"}


def test_a_fix_does_not_bring_back_a_removed_image(world, version):
    run_jobs()
    client = world.client()
    client.post(url("draft_pick", version), {"action": "remove", "picked": 30})
    fix = f"{url('draft_pick', version)}?finding=suspects&tab=health"
    page = client.post(fix, {"action": "fix", "all": "on"}, follow=True)
    assert draft_of(version, world.owner) == Edit(remove={30})
    assert page.text.count("Among your unsaved changes") == 1


def test_the_class_list_counts_the_images_of_the_finding(world, version):
    run_jobs()
    page = world.client().get(url("version_detail", version), {"finding": "suspects"})
    assert [(row["name"], row["images"]) for row in page.context["classes"]] == [("A", "1")]
