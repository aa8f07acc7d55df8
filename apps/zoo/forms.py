from django import forms


class ModelFilterForm(forms.Form):
    q = forms.CharField(required=False)
    sort = forms.CharField(required=False)


class UploadForm(forms.Form):
    file = forms.FileField(label="Model file", widget=forms.FileInput({"accept": ".safetensors"}))


class VersionForm(forms.Form):
    version = forms.UUIDField(required=False, label="Dataset")


class EvaluationForm(forms.Form):
    version = forms.UUIDField(label="Dataset")
    every_image = forms.BooleanField(required=False)


class ImageChoiceForm(VersionForm):
    image = forms.IntegerField(required=False, min_value=0)


class PhotoForm(forms.Form):
    photo = forms.FileField()


class ModelChoiceForm(forms.Form):
    model = forms.UUIDField(required=False)


class CellForm(forms.Form):
    """A cell of a confusion matrix: true class `y` read as `x`."""

    x = forms.IntegerField(required=False, min_value=0)
    y = forms.IntegerField(required=False, min_value=0)
