"""`ocrsite recipes`: what `ocrsite train` can train, and what `--set` can change."""

from typing import Annotated

import typer

from ocrsite.cli import app
from ocrsite.cli.output import AsJson, print_json, print_table
from ocrsite.ml.setting_text import setting_text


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
        print_table(
            ([*map(setting_text, row.values())] for row in rows), [*map(str.title, rows[0])]
        )
