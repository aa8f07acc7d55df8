"""A neocognitron that is quick to train, and still does all that the full one does."""

from functools import cache

import torch

from ocrsite.ml.families import find_recipe
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset


@cache
def small_neocognitron():
    recipe = find_recipe("neocognitron").with_settings({"top_cells": 300, "copies": 4})
    return train(glyph_dataset(), recipe, device=torch.device("cpu"))
