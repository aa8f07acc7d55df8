"""Every failure under the API's path is `{"detail": "One line that names the cause."}`."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import reverse
from django.views import defaults
from ninja import Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

from apps.common.errors import status_of
from apps.common.files import DISK_FULL, is_disk_full
from ocrsite.ml.errors import UserError

logger = logging.getLogger(__name__)

NO_TOKEN = "Send a token from the “API tokens” page, as `Authorization: Bearer TOKEN`."
BAD_TOKEN = "This token is unknown, expired or revoked, or its maker has left the team."
UNEXPECTED = "Something unexpected went wrong. The server's log has more."


class Failure(Schema):
    detail: str


def failure(status: int, detail: str, **headers: str) -> HttpResponse:
    options = {"ensure_ascii": False}
    return JsonResponse(
        {"detail": detail}, status=status, headers=headers, json_dumps_params=options
    )


def explain(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case AuthenticationError():
            detail = BAD_TOKEN if "Authorization" in request.headers else NO_TOKEN
            return failure(401, detail, **{"WWW-Authenticate": "Bearer"})
        case PermissionDenied():
            return failure(403, str(error))
        case ValidationError():
            return failure(422, " ".join(map(_fault, error.errors)))
        case UserError():
            return failure(status_of(error), str(error))
        case HttpError():
            cause = f": {error.__cause__}" if error.__cause__ else ""
            return failure(error.status_code, f"{error}{cause}")
        case Http404():
            return failure(404, "It has just been deleted.")
        case SuspiciousOperation() | MultiPartParserError():
            return failure(400, f"Cannot read the request: {error}")
    logger.error("%s %s failed", request.method, request.path, exc_info=error)
    return failure(507, DISK_FULL) if is_disk_full(error) else failure(500, UNEXPECTED)


def explaining_methods(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """django-ninja refuses a method in plain text, before any handler of errors is asked."""

    @wraps(view)
    def explained(request: HttpRequest, **arguments: object) -> HttpResponse:
        response = view(request, **arguments)
        if isinstance(response, HttpResponseNotAllowed):
            allowed = response["Allow"]
            return failure(
                405, f"This address takes {allowed}, not {request.method}.", Allow=allowed
            )
        return response

    return explained


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The whole site's `handler404`."""
    if not request.path.startswith(settings.API_PATH):
        return defaults.page_not_found(request, exception)
    reference = reverse("api:openapi-view")
    return failure(404, f"There is no endpoint {request.path}. They are listed at {reference}.")


def _fault(fault: dict[str, Any]) -> str:
    """A place starts with the part of the request and, in a JSON body, the view's argument."""
    part, *place = fault["loc"]
    name = ".".join(map(str, place[1:] if part == "body" else place)) or part
    return f"{name}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
