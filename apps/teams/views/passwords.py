"""Changing a password, and resetting a forgotten one."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from apps.teams.access import Request, last_membership
from apps.teams.addresses import public_url
from apps.teams.forms import EmailForm, PasswordChangeForm, PasswordSetForm
from apps.teams.resets import reset_tokens
from apps.teams.signing_in import sign_in_and_go
from apps.teams.throttle import Limit, client_address

ACCOUNT_CHANGES = Limit("tries at changing this account", most=10, minutes=5)
MAILS_ASKED_FOR = Limit("requests from this address", most=20, minutes=60)
MAILS_TO_ONE_PERSON = Limit("requests for this email address", most=5, minutes=60)


def account(request: Request) -> HttpResponse:
    user, sent = request.user, request.POST
    if sent:
        ACCOUNT_CHANGES.spend(user.pk)
    password_form = PasswordChangeForm(user, sent if "old_password" in sent else None)
    email_form = EmailForm(user, sent if "email" in sent else None)
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is changed, and other browsers are signed out.")
    elif email_form.is_valid():
        user.email = email_form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, "Your email address is saved.")
    else:
        request.membership = last_membership(user)
        forms = {"password_form": password_form, "email_form": settings.SENDS_MAIL and email_form}
        return render(request, "teams/account.html", forms)
    return redirect("teams:account")


@login_not_required
def password_forgotten(request: Request) -> HttpResponse:
    form = PasswordResetForm(request.POST or None)
    if not (settings.SENDS_MAIL and form.is_valid()):
        context = {"form": settings.SENDS_MAIL and form}
        return render(request, "teams/password_forgotten.html", context)
    MAILS_ASKED_FOR.spend(client_address(request))
    MAILS_TO_ONE_PERSON.spend(form.cleaned_data["email"].casefold())
    site = urlsplit(public_url(request, "/"))
    form.save(
        domain_override=site.netloc,
        use_https=site.scheme == "https",
        token_generator=reset_tokens,
        subject_template_name="teams/reset_subject.txt",
        email_template_name="teams/reset_mail.txt",
    )
    messages.success(request, "If an account has that address, a link is on its way to it.")
    return redirect("teams:sign_in")


class PasswordSet(PasswordResetConfirmView):
    template_name = "teams/password_set.html"
    form_class = PasswordSetForm
    token_generator = reset_tokens
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        super().form_valid(form)
        return sign_in_and_go(self.request, form.user, reverse("home:index"))
