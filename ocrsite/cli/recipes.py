"""`ocrsite recipes`: what `ocrsite train` can train, and what `--set` can change."""

from typing import Annotated

import typer

from ocrsite.cli import app
from ocrsite.cli.output import AsJson, print_json, print_table


@app.command()
def recipes(
    name: Annotated[str | None, typer.Argument(help="Show this recipe's settings.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the recipes, or the settings of one."""
    from ocrsite.ml.families import RECIPES, find_recipe

    if name is None:
        rows = [
            {"recipe": recipe.name, "family": recipe.family.family, "summary": recipe.summary}
            for recipe in RECIPES.values()
        ]
    else:
        config = find_recipe(name).config
        rows = [
            {"setting": key, "value": getattr(config, key), "meaning": field.description or ""}
            for key, field in type(config).model_fields.items()
        ]
    if as_json:
        print_json(rows)
    else:
        print_table(([*map(_as_typed, row.values())] for row in rows), [*map(str.title, rows[0])])


def _as_typed(value: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "auto" if value is None else str(value)
