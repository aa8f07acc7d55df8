"""The choices that the preview offers: only those that mean something for the files at hand."""

from collections.abc import Mapping
from typing import Any

from django import forms

from apps.datasets.importing.models import Import
from apps.datasets.importing.services import MOST_NAME_LENGTH
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import ReadOptions
from ocrsite.ml.readers.limits import LEAST_SIDE_PX, MOST_CLASS_NAME_LENGTH, MOST_SIDE_PX

MOST_CLASSES_SHOWN = 200


class SwitchField(forms.TypedChoiceField):
    """Yes, no, or left to the reader."""

    def __init__(self, label: str, yes: str, no: str) -> None:
        self.answers = {True: yes, False: no}
        super().__init__(label=label, required=False, coerce="True".__eq__, empty_value=None)
        self.show_automatic(None)

    def show_automatic(self, value: bool | None) -> None:
        automatic = "Automatic" if value is None else f"Automatic: {self.answers[value].lower()}"
        self.choices = [("", automatic), *((str(key), text) for key, text in self.answers.items())]


class SizeForm(forms.Form):
    size = forms.IntegerField(
        label="Resize to", min_value=LEAST_SIDE_PX, max_value=MOST_SIDE_PX, required=False,
        help_text="The side in pixels. Shapes are kept.",
    )  # fmt: skip


class PreviewForm(SizeForm):
    name = forms.CharField(max_length=MOST_NAME_LENGTH)
    invert = SwitchField("Invert", "Yes, the ink is dark", "No, the ink is bright")
    transpose = SwitchField("Transpose", "Yes", "No")
    clean = SwitchField("Clean, crop and centre", "Yes", "No")  # type: ignore[assignment]
    width = forms.CharField(label="Image width", required=False)
    label_column = forms.CharField(required=False, help_text="A name, a number, first or last.")
    label_pattern = forms.CharField(
        label="File-name pattern",
        required=False,
        help_text="{label}/* is the folder; {label}_* the name up to a _.",
        widget=forms.TextInput({"list": "patterns"}),
    )
    encoding = forms.CharField(label="Encoding of names", required=False)
    only = forms.CharField(label="Only paths that contain", required=False)
    resplit = forms.BooleanField(label="Ignore the data's own split", required=False)
    all_names = forms.CharField(
        label="Name all the classes at once",
        required=False,
        help_text="In the order below: one character each, or words with spaces between.",
    )

    def __init__(self, row: Import, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial={"name": row.name, **row.options})
        self.row = row
        self.classes: list[str] = row.outcome.get("classes", [])
        for option in ReadOptions.model_fields.keys() & self.fields.keys():
            self._adapt(option)
        new_names = row.options.get("class_names", {})
        for number, name in enumerate(self.classes[:MOST_CLASSES_SHOWN]):
            self.fields[f"class_{number}"] = forms.CharField(
                initial=new_names.get(name, name),
                required=False,
                max_length=MOST_CLASS_NAME_LENGTH,
                widget=forms.TextInput({"aria-label": f"Name of class {name}", "size": 1}),
            )

    @property
    def option_fields(self) -> list[forms.BoundField]:
        asked = self.row.outcome.get("question", {}).get("option")
        return [
            self[key] for key in ReadOptions.model_fields if key in self.fields and key != asked
        ]

    def options(self) -> dict[str, Any]:
        """The form's data as `ReadOptions` takes it; raise `InputError` if the names do not fit."""
        keys = ReadOptions.model_fields.keys() & self.cleaned_data.keys()
        given = {key: self.cleaned_data[key] for key in keys if self.cleaned_data[key] != ""}
        return given | {"class_names": self._class_names()}

    def _adapt(self, option: str) -> None:
        field, outcome = self.fields[option], self.row.outcome
        choices = outcome.get("choices", {}).get(option, {})
        chosen = None if option in self.row.options else outcome.get("chosen", {}).get(option)
        if not self._applies(option):
            del self.fields[option]
        elif option == outcome.get("question", {}).get("option"):
            answers = [(value, f"{value} ({gives})") for value, gives in choices.items()]
            field.label, field.help_text = outcome["question"]["text"], ""
            field.widget = forms.RadioSelect(choices=answers)
        elif isinstance(field, SwitchField):
            field.show_automatic(chosen)
        elif option == "label_pattern":
            field.widget.attrs["placeholder"] = chosen or ""
        elif choices:
            own = {str(self.row.options[option]): ""} if option in self.row.options else {}
            offers = [(value, f"{value}  {gives}") for value, gives in (own | choices).items()]
            automatic = f"Automatic: {chosen}" if chosen else "Automatic"
            field.widget, field.help_text = forms.Select(choices=[("", automatic), *offers]), ""

    def _applies(self, option: str) -> bool:
        """Until there is a reading, any option may be the one that is needed."""
        outcome = self.row.outcome
        if not self.classes or option in self.row.options or option in outcome["chosen"]:
            return True
        return option == "size" or (option == "resplit" and outcome["brought_split"])

    def _class_names(self) -> dict[str, str]:
        names = dict(self.row.options.get("class_names", {}))
        for number, old in enumerate(self.classes[:MOST_CLASSES_SHOWN]):
            names[old] = self.cleaned_data[f"class_{number}"] or old
        if text := self.cleaned_data["all_names"]:
            given = text.split() if " " in text else list(text)
            if len(given) != len(self.classes):
                raise InputError(f"There are {len(self.classes)} classes, and {len(given)} names.")
            names = dict(zip(self.classes, given, strict=True))
        return {old: new for old, new in names.items() if old != new}
