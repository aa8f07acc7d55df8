"""The kinds of classifier. Each module here that uses `@register` adds one, with its recipes."""

from ocrsite.ml.discovery import import_submodules
from ocrsite.ml.families.base import Classifier, Config
from ocrsite.ml.families.registry import FAMILIES, RECIPES, Recipe, find_recipe

__all__ = ["FAMILIES", "RECIPES", "Classifier", "Config", "Recipe", "find_recipe"]

import_submodules(__name__)
