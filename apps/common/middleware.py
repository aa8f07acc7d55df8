from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from apps.common.errors import status_of
from ocrsite.ml.errors import UserError


class UserErrorMiddleware(MiddlewareMixin):
    """Show a `UserError`'s message: as a page to a navigation, as plain text to a script."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, UserError):
            return None
        status = status_of(error)
        if "text/html" in request.headers.get("Accept", ""):
            return render(request, "400.html", {"reason": error}, status=status)
        return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=status)


class TextGZipMiddleware(GZipMiddleware):
    """Compress pages and JSON, but not models, archives and photos, which would only be slowed."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(("text/", "application/json"))
        return super().process_response(request, response) if is_text else response
