from typing import TYPE_CHECKING, Any

from ninja import Field, Schema
from ninja.errors import HttpError
from ninja.pagination import RouterPaginated

from apps.api.access import Request
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from ocrsite.ml.families import Recipe

router = RouterPaginated(tags=["Recipes"])


class RecipeOut(Schema):
    name: str
    family: str
    summary: str
    source: str = Field(description="The paper that it comes from.")
    settings: dict[str, Any] = Field(description="Null is worked out from the data.")

    @staticmethod
    def resolve_family(recipe: Recipe) -> str:
        return recipe.family.family

    @staticmethod
    def resolve_settings(recipe: Recipe) -> dict[str, Any]:
        return recipe.config.model_dump(mode="json")


class RecipeDetail(RecipeOut):
    settings_schema: dict[str, Any] = Field(description="JSON Schema: meanings, types and bounds.")

    @staticmethod
    def resolve_settings_schema(recipe: Recipe) -> dict[str, Any]:
        return recipe.config.model_json_schema()


@router.get("/recipes", response=list[RecipeOut], summary="List the recipes")
def recipe_list(request: Request) -> list[Recipe]:
    from ocrsite.ml.families import RECIPES

    return list(RECIPES.values())


@router.get("/recipes/{name}", response=RecipeDetail, summary="Describe a recipe's settings")
def recipe_detail(request: Request, name: str) -> Recipe:
    from ocrsite.ml.families import find_recipe

    try:
        return find_recipe(name)
    except InputError as error:
        raise HttpError(404, str(error)) from None
