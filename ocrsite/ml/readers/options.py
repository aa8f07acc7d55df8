"""The choices that a user can make about how data is read."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.limits import LEAST_SIDE_PX, MOST_SIDE_PX
from ocrsite.ml.readers.patterns import marks_a_label


class ReadOptions(BaseModel, frozen=True, extra="forbid"):
    """Whatever is left as None is worked out from the data."""

    invert: bool | None = Field(default=None, description="The ink is darker than the paper.")
    transpose: bool | None = Field(default=None, description="Rows and columns are swapped.")
    clean: bool | None = Field(default=None, description="Clean, crop and centre, as photos.")
    size: int | None = Field(
        default=None, ge=LEAST_SIDE_PX, le=MOST_SIDE_PX, description="The side in pixels."
    )
    width: int | None = Field(default=None, ge=2, description="The width of flattened images.")
    label_column: str | None = Field(default=None, description="A name, `first` or `last`.")
    label_pattern: str | None = Field(default=None, max_length=200, description="`{label}_*`")
    class_names: dict[str, str] = Field(default={}, description="New names, by class.")
    encoding: str | None = Field(default=None, description="Of names and text that are not UTF-8.")
    only: str | None = Field(default=None, max_length=200, description="Part of the files' paths.")
    resplit: bool = Field(default=False, description="Ignore the split that the data brings.")

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Raise `InputError` for a value that cannot be used."""
        try:
            return cls(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            option = str(problem["loc"][0]).replace("_", " ")
            reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
            raise InputError(f"The option “{option}” {reason}.") from None

    @field_validator("label_pattern")
    @classmethod
    def _marks_the_label(cls, pattern: str | None) -> str | None:
        if pattern and not marks_a_label(pattern):
            raise ValueError("must say where the label is, as in {label}_*")
        return pattern

    @field_validator("encoding")
    @classmethod
    def _is_a_text_encoding(cls, encoding: str | None) -> str | None:
        try:
            b"a".decode(encoding or "ascii", "replace")
        except LookupError, ValueError:
            raise ValueError("is not the name of a text encoding, such as cp866") from None
        return encoding


class AmbiguityError(InputError):
    """Several readings are equally good. `choices` says what each value of `option` would give."""

    def __init__(self, question: str, option: str, choices: dict[str, str]) -> None:
        flag = "--" + option.replace("_", "-")
        answers = " or ".join(f"{flag} '{value}' ({gives})" for value, gives in choices.items())
        super().__init__(f"{question} Choose {answers}.")
        self.question = question
        self.option = option
        self.choices = choices
