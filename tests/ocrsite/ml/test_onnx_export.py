import json

import numpy as np
import onnxruntime
import pytest

from ocrsite.ml.errors import InputError
from ocrsite.ml.families import RECIPES
from ocrsite.ml.onnx_export import to_onnx
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("cnn-fast", {"epochs": 8, "batch": 16, "members": 2}),
        ("thesis-cnn", {"epochs": 2}),
        ("mlp", {"epochs": 5}),
        ("logistic", {"penalty": 1e-3}),
    ],
)
def test_onnxruntime_gives_the_models_probabilities(name, settings):
    # An odd side leaves the pooling a partial window.
    dataset = glyph_dataset("Aä47", per_class=8, side_px=21)
    model = train(dataset, RECIPES[name].with_settings(settings))
    content = to_onnx(model)
    session = onnxruntime.InferenceSession(content)
    for images in (dataset.images, dataset.images[:1]):
        (probabilities,) = session.run(None, {"images": images[:, None] / np.float32(255)})
        np.testing.assert_allclose(probabilities, model.probabilities(images), atol=1e-3)
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == [*"Aä47"]
    assert b"site-packages" not in content


def test_other_families_are_refused_with_those_that_export(glyphs):
    with pytest.raises(InputError, match="cnn, logistic, mlp"):
        to_onnx(train(glyphs, RECIPES["knn"]))
