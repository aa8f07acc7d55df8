from django import forms


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)
    days = forms.TypedChoiceField(
        label="Expires after",
        choices=[(7, "A week"), (90, "90 days"), (365, "A year"), ("", "Never")],
        coerce=int,
        empty_value=None,
        required=False,
        initial=90,
    )
