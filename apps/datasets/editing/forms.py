from typing import Any

import numpy as np
from django import forms
from django.core.files.uploadedfile import UploadedFile

from apps.datasets.models import DatasetVersion
from apps.datasets.versions import version_open
from ocrsite.ml.arrays import Pixels
from ocrsite.ml.editing.adding import image_for
from ocrsite.ml.errors import InputError
from ocrsite.ml.form import Form, measure_form
from ocrsite.ml.readers.limits import MOST_CLASS_NAME_LENGTH, MOST_IMAGE_FILE_BYTES


class ClassNameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput(
            {"list": "classes", "autocomplete": "off", "autocapitalize": "off"}
        )
        super().__init__(max_length=MOST_CLASS_NAME_LENGTH, widget=widget, **options)


class PickForm(forms.Form):
    """What to do with the ticked images, or with all that match the gallery's filters."""

    action = forms.ChoiceField(choices=[(name, name) for name in ("relabel", "remove", "fix")])
    picked = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    all = forms.BooleanField(required=False)
    name = ClassNameField(required=False, label="Class")

    def clean_picked(self) -> list[int]:
        return [forms.IntegerField().clean(value) for value in self.cleaned_data["picked"]]

    def clean(self) -> None:
        if not self.cleaned_data.get("picked") and not self.cleaned_data.get("all"):
            raise forms.ValidationError("Select some images first.")
        if self.cleaned_data.get("action") == "relabel" and self.cleaned_data.get("name") == "":
            raise forms.ValidationError("Type the class that these images belong to.")


class RenameForm(forms.Form):
    old = forms.CharField(strip=False)
    new = ClassNameField(label="New name")


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class AddImagesForm(forms.Form):
    files = forms.Field(  # type: ignore[assignment]
        label="Images",
        widget=ManyFilesInput({"accept": "image/*,.heic"}),
        help_text="One character in each, up to 1,000 at a time. Photos are cleaned and centred.",
    )
    name = ClassNameField(label="Class", help_text="A new name makes a new class.")

    def images_for(self, version: DatasetVersion) -> tuple[Pixels, list[str]]:
        """The files that can be read, at the version's size, and why each of the others cannot."""
        form = measure_form(version_open(version).images)
        images, skipped = [], []
        for file in self.cleaned_data["files"]:
            try:
                images.append(_fitted(file, form))
            except InputError as error:
                skipped.append(f"{file.name}: {error}")
        if not images:
            raise InputError(skipped[0])
        return np.stack(images), skipped


def _fitted(file: UploadedFile[bytes], form: Form) -> Pixels:
    if (file.size or 0) > MOST_IMAGE_FILE_BYTES:
        raise InputError(f"This is over the limit of {MOST_IMAGE_FILE_BYTES // 2**20} MiB.")
    return image_for(form, file.read())
