from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest

from apps.common.errors import ThrottledError
from apps.teams.models import Role, User, fold
from apps.teams.signing_in import guessing

PASSWORD_RULES = "At least 8 characters, not a common password and not like your username."


class SignInForm(auth_forms.AuthenticationForm):
    request: HttpRequest
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match.",
    }

    def clean(self) -> dict[str, Any]:
        try:
            with guessing(self.request, self.cleaned_data.get("username", "")):
                return super().clean()
        except ThrottledError as error:
            raise forms.ValidationError(str(error), code="throttled") from error


class NewUserForm(auth_forms.BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username", "email")
        field_classes = {"username": auth_forms.UsernameField}
        help_texts = {"username": "", "email": "Optional. Used only to reset your password."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_RULES
        self.fields["password2"].help_text = ""
        if not settings.SENDS_MAIL:
            del self.fields["email"]

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if User.objects.filter(folded_name=fold(name)).exists():
            raise forms.ValidationError("That username is taken.")
        return name


class NewOwnerForm(NewUserForm):
    team_name = forms.CharField(max_length=80, initial="My lab")


class PasswordSetForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_RULES
        self.fields["new_password2"].help_text = ""


class PasswordChangeForm(PasswordSetForm, auth_forms.PasswordChangeForm):
    pass


class EmailForm(forms.Form):
    """It asks for the password, since whoever chooses the address can reset that."""

    email = forms.EmailField(
        label="Email address",
        required=False,
        max_length=254,
        help_text="Used only to reset your password.",
    )
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=80)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role, coerce=int, initial=Role.MEMBER)


class InvitationForm(RoleForm):
    note = forms.CharField(label="For whom (optional)", max_length=100, required=False)
    days = forms.TypedChoiceField(
        label="Expires after",
        choices=[(1, "A day"), (7, "A week"), (30, "30 days")],
        coerce=int,
        initial=7,
    )

    field_order = ["note"]
