"""Reading what a caller sends, by the same rules as the pages' forms."""

from typing import Annotated, Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import AfterValidator, BaseModel, Field
from pydantic_core import from_json

from apps.experiments.forms import ExperimentForm, SearchForm


class Input(BaseModel, extra="forbid"):
    """A JSON body, in which a misspelt key is an error and not a default."""


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        return json_object(request.body.decode())


def json_object(text: str) -> dict[str, Any]:
    """Raise `ValueError` for anything else, and for the JSON that PostgreSQL cannot store."""
    value = from_json(text, allow_inf_nan=False)
    if not isinstance(value, dict):
        raise ValueError("It must be a JSON object.")
    if r"\u0000" in text.replace("\\\\", ""):
        raise ValueError("Null characters are not allowed.")
    return value


def as_on_page(form: type[forms.Form], name: str) -> AfterValidator:
    """Check a value as this field of the form would."""

    def clean(value: object) -> object:
        try:
            return form.base_fields[name].clean(value)
        except ValidationError as error:
            raise ValueError(error.messages[0]) from None

    return AfterValidator(clean)


Name = Annotated[
    str, as_on_page(ExperimentForm, "name"), Field(description="If blank, one is made up.")
]
Search = Annotated[
    str, as_on_page(SearchForm, "q"), Field(description="Words that must all occur.")
]
