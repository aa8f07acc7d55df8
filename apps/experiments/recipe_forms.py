"""A form for each recipe, generated from its family's config.

The fields give text and numbers as they were typed: the config itself validates them, so the page,
the API and the command line agree.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import QueryDict

from apps.experiments.plans import Span, Sweep
from ocrsite.ml.errors import InputError
from ocrsite.ml.setting_text import setting_text

if TYPE_CHECKING:
    from ocrsite.ml.families import Config, Recipe

SWEEP_ROWS = 3


class SettingsForm(forms.Form):
    """A setting that the request leaves out keeps the recipe's value."""

    use_required_attribute = False

    def __init__(
        self, recipe: Recipe, data: QueryDict | None, start: Mapping[str, object] = {}
    ) -> None:
        self.recipe = recipe
        self.own = recipe.config.model_dump(mode="json")
        initial = {name: _as_typed(value) for name, value in {**self.own, **start}.items()}
        super().__init__(data, prefix=recipe.name, initial=initial)
        self.fields = {
            name: _field(schema) for name, schema in _schemas(type(recipe.config)).items()
        }

    def settings(self) -> dict[str, object]:
        """Those that differ from the recipe's; raise `InputError` if the config refuses any."""
        given = {name: self[name].data for name in self.fields if self[name].data is not None}
        now = self.recipe.with_settings(given).config.model_dump(mode="json")
        return {name: value for name, value in now.items() if value != self.own[name]}


class SweepForm(forms.Form):
    """A few of a recipe's settings, each with the values to try."""

    def __init__(self, recipe: Recipe, data: QueryDict | None) -> None:
        super().__init__(data, prefix=f"{recipe.name}-sweep")
        self.recipe = recipe
        self.schemas = _schemas(type(recipe.config))
        choices = [("", "–"), *((name, schema["title"]) for name, schema in self.schemas.items())]
        for row in range(SWEEP_ROWS):
            self.fields[f"setting{row}"] = forms.ChoiceField(
                label="Sweep", choices=choices, required=False
            )
            self.fields[f"values{row}"] = forms.CharField(label="Over", required=False)

    def sweep(self) -> Sweep:
        sweep: dict[str, list[object] | Span] = {}
        for row in range(SWEEP_ROWS):
            name, text = (self[f"{part}{row}"].data or "" for part in ("setting", "values"))
            if not name and not text.strip():
                continue
            if name not in self.schemas or name in sweep or not text.strip(" ,;"):
                raise InputError(
                    f"{self.recipe.name}: each sweep needs its own setting, and values."
                )
            sweep[name] = self._values(name, text)
        return sweep

    def _values(self, name: str, text: str) -> list[object] | Span:
        kind = self.schemas[name].get("type")
        if kind in ("integer", "number") and ".." in text:
            low, high = (self._value(name, end) for end in text.split("..", 1))
            if low is None or high is None or low >= high:
                raise InputError(f"{self.recipe.name}.{name}: a range goes from low to high.")
            return Span(low, high)
        # A list's own items have commas between them, and "0,1; 0,2" must not become 0, 1, 0, 2.
        items = text.split(";") if kind == "array" or ";" in text else re.split(r"[,\s]", text)
        return list(dict.fromkeys(self._value(name, item) for item in items if item.strip()))

    def _value(self, name: str, text: str) -> Any:
        return getattr(self.recipe.with_settings({name: text.strip()}).config, name)


@cache
def _schemas(config: type[Config]) -> dict[str, dict[str, Any]]:
    """Each setting's JSON schema, with that of an optional one's value merged into it."""
    return {
        name: {**schema.get("anyOf", [{}])[0], **schema}
        for name, schema in config.model_json_schema()["properties"].items()
    }


def _field(schema: dict[str, Any]) -> forms.Field:
    is_optional = "anyOf" in schema
    widget: forms.Widget
    if options := ["yes", "no"] if schema["type"] == "boolean" else schema.get("enum"):
        automatic = [("", "auto")] if is_optional else []
        widget = forms.Select(choices=[*automatic, *zip(options, options, strict=True)])
    elif schema["type"] in ("integer", "number"):
        bounds = {"min": schema.get("minimum"), "max": schema.get("maximum")}
        step = 1 if schema["type"] == "integer" else "any"
        widget = forms.NumberInput(
            {"step": step, **{k: v for k, v in bounds.items() if v is not None}}
        )
    else:
        widget = forms.TextInput()
    if is_optional and not options:
        widget.attrs["placeholder"] = "auto"
    return forms.CharField(
        label=schema["title"],
        help_text=schema.get("description", ""),
        required=False,
        widget=widget,
    )


def _as_typed(value: object) -> str:
    return "" if value is None else setting_text(value)
