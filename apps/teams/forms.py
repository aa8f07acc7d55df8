from django import forms
from django.contrib.auth.forms import UserCreationForm

from apps.teams.models import User


class FirstAccountForm(UserCreationForm[User]):
    team_name = forms.CharField(max_length=80, initial="My lab")

    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": ""}
