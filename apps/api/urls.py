from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, include, path

from apps.api import views
from apps.api.errors import explaining_methods
from apps.api.root import api

# Each endpoint asks for a token itself, in place of the session that pages need.
endpoints = [
    URLPattern(each.pattern, login_not_required(explaining_methods(each.callback)), name=each.name)
    for each in api.urls[0]
    if isinstance(each, URLPattern) and each.name != "api-root"
]

app_name = "api"
urlpatterns = [
    path("t/<slug:team>/tokens/", views.token_list, name="token_list"),
    path("t/<slug:team>/tokens/<uuid:pk>/revoke/", views.token_revoke, name="token_revoke"),
    path(settings.API_PATH.removeprefix("/"), include(endpoints)),
]
