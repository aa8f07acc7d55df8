from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from ocrsite.ml.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a form that no page shows again, such as an address's query or a button's."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        label = f"{form[name].label}: " if name in form.fields else ""
        raise InputError(f"{label}{errors[0]}")
    return form.cleaned_data
