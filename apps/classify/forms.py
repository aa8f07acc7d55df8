from uuid import UUID

from django import forms

from ocrsite.ml.images.transcript import WHOLE, Box

MOST_MODELS = 6


class ModelsForm(forms.Form):
    """The ids of the models that are to answer."""

    models = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_models(self) -> list[UUID]:
        given = [part for value in self.cleaned_data["models"] for part in value.split(",")]
        ids = list(dict.fromkeys(forms.UUIDField().clean(part) for part in given if part))
        if len(ids) > MOST_MODELS:
            raise forms.ValidationError(f"At most {MOST_MODELS} can answer side by side.")
        return ids


class PhotoForm(ModelsForm):
    photo = forms.FileField()
    quarter_turns = forms.TypedChoiceField(
        choices=[(turns, turns) for turns in range(4)],
        coerce=int,
        required=False,
        empty_value=0,  # type: ignore[arg-type]
    )
    crop = forms.CharField(required=False)
    single = forms.BooleanField(required=False)
    text = forms.CharField(required=False, max_length=20_000, help_text="What a sheet says.")
    preview = forms.BooleanField(required=False, help_text="Send the photo back, as it was read.")

    def clean_crop(self) -> Box:
        if not (given := self.cleaned_data["crop"]):
            return WHOLE
        share = forms.FloatField(min_value=0, max_value=1)
        if len(shares := [share.clean(part) for part in given.split(",")]) != 4:
            raise forms.ValidationError("Give left, top, width and height, each from 0 to 1.")
        left, top, width, height = shares
        return left, top, width, height


class AddForm(PhotoForm):
    """The photo again, since nothing of it is stored, and the labels of some of its characters."""

    labels = forms.JSONField(help_text="For each character, its label or null.")
    dataset = forms.UUIDField(required=False)
    name = forms.CharField(required=False, max_length=190, help_text="Of a new dataset.")

    def clean_labels(self) -> list[str | None]:
        labels = self.cleaned_data["labels"]
        if not isinstance(labels, list) or not all(isinstance(each, str | None) for each in labels):
            raise forms.ValidationError("Give a list that has a label or null for each character.")
        return labels

    def clean(self) -> None:
        if not self.cleaned_data.get("dataset") and not self.cleaned_data.get("name"):
            raise forms.ValidationError("Choose a dataset, or name a new one.")


class BatchForm(forms.Form):
    model = forms.UUIDField()
    single = forms.BooleanField(required=False)


class VerdictForm(forms.Form):
    verdict = forms.CharField(required=False)
