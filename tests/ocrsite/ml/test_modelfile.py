import json
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch

from ocrsite.ml import load_model, modelfile
from ocrsite.ml.errors import InputError
from ocrsite.ml.families import RECIPES
from ocrsite.ml.training import train


@pytest.fixture(scope="module")
def files(glyphs):
    recipes = [RECIPES["knn"], RECIPES["tree"], RECIPES["mlp"].with_settings({"epochs": 1})]
    return {recipe.name: modelfile.dumps(train(glyphs, recipe)) for recipe in recipes}


def rewritten(content, change):
    """The file after `change(header, tensors)`, with a checksum that agrees."""
    header = json.loads(modelfile._metadata(content)["ocrsite"])
    tensors = safetensors.torch.load(content)
    change(header, tensors)
    text = json.dumps(header)
    checksum = modelfile._checksum(text, tensors)
    return safetensors.torch.save(tensors, {"ocrsite": text, "checksum": checksum})


def test_load_model_opens_a_path_or_a_built_in_name(files, glyphs, tmp_path):
    named = replace(modelfile.loads(files["knn"]), classes=("Ä", "β", "<b>", " 7"))
    (tmp_path / "model").write_bytes(modelfile.dumps(named))
    assert load_model(tmp_path / "model").predict(glyphs.images[:4]) == ["Ä", "β", "<b>", " 7"]
    assert load_model("digits").classes == tuple("0123456789")
    with pytest.raises(InputError, match="no file, nor a built-in model"):
        load_model(tmp_path)


def test_images_of_the_wrong_type_are_refused(files, glyphs):
    with pytest.raises(InputError, match="uint8 array"):
        modelfile.loads(files["knn"]).predict(glyphs.images / 255)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not an ocrsite model"),
        (b"<!doctype html><title>Sign in</title>", "not an ocrsite model"),
        (pickle.dumps({"weights": [1.0]}), "not an ocrsite model"),
        (safetensors.torch.save({"weight": torch.ones(2)}), "not made by ocrsite"),
    ],
)
def test_foreign_file_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        modelfile.loads(content)


def test_file_cut_or_changed_anywhere_is_refused_or_unharmed(files, glyphs):
    content, generator = files["tree"], random.Random(0)
    expected = modelfile.loads(content).probabilities(glyphs.images)
    for place in generator.sample(range(len(content)), 200):
        with pytest.raises(InputError):
            modelfile.loads(content[:place])
        changed = bytearray(content)
        changed[place] ^= 1 << generator.randrange(8)
        try:
            model = modelfile.loads(bytes(changed))
        except InputError:
            continue
        np.testing.assert_array_equal(model.probabilities(glyphs.images), expected)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("knn", lambda header, _: header.update(format_version=2), "newer ocrsite"),
        ("knn", lambda header, _: header.update(family="transformer"), "Upgrade"),
        ("knn", lambda header, _: header["config"].update(metric="cosine"), "Upgrade"),
        ("knn", lambda header, _: header.update(classes=list("AAB4")), "damaged"),
        ("knn", lambda header, _: header.update(temperature=0), "damaged"),
        ("knn", lambda _, tensors: tensors["labels"][-1:].fill_(4), "damaged"),
        ("knn", lambda _, tensors: tensors.pop("rows"), "damaged"),
        ("tree", lambda _, tensors: tensors["nodes.branches"][-1].fill_(0), "damaged"),
        ("mlp", lambda _, tensors: tensors["network.biases.0"].fill_(torch.nan), "damaged"),
        ("mlp", lambda header, _: header["config"].update(hidden=[8192] * 8), "damaged"),
    ],
)
def test_newer_or_unsound_file_is_refused(files, name, change, message):
    modelfile.loads(rewritten(files[name], lambda header, tensors: None))
    with pytest.raises(InputError, match=message):
        modelfile.loads(rewritten(files[name], change))
