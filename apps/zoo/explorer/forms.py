from typing import Any

from django import forms

MOST_DRAWING_BYTES = 2**20


class Slider(forms.IntegerField):
    """Left out of a request, it stays where it does nothing."""

    def __init__(self, label: str, unit: str, least: int, neutral: int, most: int) -> None:
        widget = forms.NumberInput({"type": "range", "data-unit": unit})
        super().__init__(
            label=label, min_value=least, initial=neutral, max_value=most, widget=widget,
            required=False,
        )  # fmt: skip

    def clean(self, value: Any) -> Any:
        number = super().clean(value)
        return self.initial if number is None else number


class SlidersForm(forms.Form):
    """Moves are shares of the image, so that one address suits a model of any size."""

    angle = Slider("Turn", "°", -180, 0, 180)
    scale = Slider("Scale", "%", 40, 100, 160)
    right = Slider("Move right", "%", -30, 0, 30)
    down = Slider("Move down", "%", -30, 0, 30)
    speckle = Slider("Speckle", "%", 0, 0, 50)


class SourceForm(forms.Form):
    """A drawing or a dataset's image, and perhaps another image to lay over it."""

    image = forms.IntegerField(required=False, min_value=0)
    overlay = forms.IntegerField(required=False, min_value=0)
    drawing = forms.FileField(required=False)

    def clean_drawing(self) -> bytes:
        file = self.cleaned_data["drawing"]
        if file and file.size > MOST_DRAWING_BYTES:
            raise forms.ValidationError(f"It is over {MOST_DRAWING_BYTES // 2**20} MiB.")
        return file.read() if file else b""
