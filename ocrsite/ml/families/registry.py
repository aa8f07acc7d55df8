"""The families and recipes that this installation knows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import ValidationError

from ocrsite.ml.errors import InputError
from ocrsite.ml.families.base import Classifier, Config
from ocrsite.ml.setting_text import setting_value


@dataclass(frozen=True)
class Recipe:
    """A named config, with a plain explanation and the paper that it comes from."""

    name: str
    config: Config
    summary: str
    source: str = ""

    @property
    def family(self) -> type[Classifier[Any]]:
        return next(each for each in FAMILIES.values() if each.config_type is type(self.config))

    def with_settings(self, settings: Mapping[str, object]) -> Self:
        """This recipe with some settings changed, each to a value or to the text typed for one."""
        config_type = type(self.config)
        if unknown := settings.keys() - config_type.model_fields.keys():
            known = ", ".join(config_type.model_fields)
            raise InputError(f"{self.name} has no setting {min(unknown)!r}. It has: {known}.")
        values = {
            name: setting_value(given, is_list=config_type.is_list(name))
            for name, given in settings.items()
            if isinstance(given, str)
        }
        try:
            return replace(self, config=config_type(**{**dict(self.config), **settings, **values}))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, [self.name, *first["loc"][:1]]))
            reason = "This setting needs a value." if first["input"] is None else first["msg"]
            raise InputError(f"{place}: {reason.removeprefix('Value error, ')}") from error


FAMILIES: dict[str, type[Classifier[Any]]] = {}
RECIPES: dict[str, Recipe] = {}


def register[FamilyT: type[Classifier[Any]]](
    name: str, *recipes: Recipe
) -> Callable[[FamilyT], FamilyT]:
    """Add the decorated class as the family `name`. Its recipes all have its type of config."""

    def add(family: FamilyT) -> FamilyT:
        family.family = name
        family.config_type = type(recipes[0].config)
        FAMILIES[name] = family
        RECIPES.update((recipe.name, recipe) for recipe in recipes)
        return family

    return add


def find_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise InputError(f"There is no recipe {name!r}. Choose from: {', '.join(RECIPES)}.")
    return RECIPES[name]
