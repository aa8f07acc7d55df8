import json
import re
from dataclasses import replace

import numpy as np
import pytest
from django.urls import reverse

from apps.datasets.explore.selection import gallery_url
from ocrsite.ml.readers import read_dataset
from tests.glyphs import glyph_dataset


def shown(response):
    return [tile.index for tile in response.context["tiles"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, range(150)),
        ({"page": 2}, range(150, 160)),
        ({"page": "nonsense"}, range(150)),
        ({"label": "B"}, range(1, 160, 4)),
        ({"label": "B", "split": "test"}, range(121, 160, 4)),
        ({"split": "validation"}, []),
        ({"images": "9-3-9-99999"}, [9, 3]),
    ],
)
def test_the_address_chooses_the_images(world, query, expected):
    response = world.client("viewer").get(world.version.get_absolute_url(), query)
    assert shown(response) == list(expected)


@pytest.mark.parametrize("query", [{"label": "Q"}, {"images": "1--2"}, {"split": "x"}])
def test_a_bad_filter_is_explained(world, query):
    assert world.client().get(world.version.get_absolute_url(), query).status_code == 400


def test_a_dataset_opens_at_its_newest_version(world, glyphs):
    dataset = world.version.dataset
    newest = world.add_version(glyphs)
    assert world.client().get(dataset.get_absolute_url()).url == newest.get_absolute_url()


def test_a_confusion_cell_opens_ready_to_relabel(world):
    response = world.client().get(gallery_url(world.version, np.array([121, 125]), "A"))
    assert shown(response) == [121, 125]
    assert 'name="name" value="A"' in response.text


@pytest.mark.parametrize("route", ["version_detail", "version_plot"])
def test_class_names_stay_text(world, glyphs, route):
    version = world.add_version(replace(glyphs, classes=("<b>x</b>", '"; --', "a/b", "&")))
    text = world.client().get(reverse(f"datasets:{route}", args=[version.pk])).text
    assert "<b>x" not in text
    assert "&lt;b&gt;x" in text


def test_each_point_of_the_plot_leads_to_its_own_image(world, glyphs):
    url = reverse("datasets:version_plot", args=[world.version.pk])
    query = {"space": "features", "x": 0, "y": 99999, "label": ["A", "7"]}
    response = world.client().get(url, query)
    sample = np.array(json.loads(re.search(r'data-sample="(.*?)"', response.text)[1]))
    traces = response.context["figure"]["data"]
    assert [trace["name"] for trace in traces] == ["A", "7"]
    for trace in traces:
        images = sample[trace["customdata"]]
        assert {glyphs.classes[label] for label in glyphs.labels[images]} == {trace["name"]}
        assert np.corrcoef(trace["x"], glyphs.images[images].sum(axis=(1, 2)))[0, 1] > 0.99


def test_large_images_can_be_plotted(world):
    version = world.add_version(glyph_dataset("AB", 2, side_px=64))
    assert (
        world.client().get(reverse("datasets:version_plot", args=[version.pk])).status_code == 200
    )


@pytest.mark.parametrize("kind", ["zip", "npz"])
def test_the_export_holds_the_version(world, glyphs, kind, tmp_path):
    response = world.client().get(reverse("datasets:version_export", args=[world.version.pk, kind]))
    path = tmp_path / response.filename
    path.write_bytes(response.getvalue())
    assert path.name == f"Glyphs-v1.{kind}"
    np.testing.assert_array_equal(read_dataset([path]).dataset.images, glyphs.images)
