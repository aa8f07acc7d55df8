from django import forms


class LinkForm(forms.Form):
    note = forms.CharField(label="For whom (optional)", max_length=100, required=False)
    days = forms.TypedChoiceField(
        label="Expires after",
        choices=[(1, "A day"), (7, "A week"), (30, "30 days"), (365, "A year"), (0, "Never")],
        coerce=int,
        initial=30,
    )
