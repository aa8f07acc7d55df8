from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase

from apps.teams.addresses import public_url

MOST_ITEMS = 200
LARGEST_NUMBER = 2**31 - 1


class Pages(PaginationBase):
    """Limit and offset, with the address of the next page."""

    class Input(Schema):
        limit: int = Field(50, ge=1, le=MOST_ITEMS)
        offset: int = Field(0, ge=0, le=LARGEST_NUMBER)

    class Output(Schema):
        items: list[Any]
        count: int = Field(description="On all pages together.")
        next: str | None = Field(description="The address of the next page, if there is one.")

    def paginate_queryset(
        self, queryset: QuerySet[Any] | list[Any], pagination: Input, request: HttpRequest, **_: Any
    ) -> dict[str, Any]:
        if isinstance(queryset, QuerySet):
            # Rows made in the same instant must keep their order from one page to the next.
            queryset = queryset.order_by(*queryset.query.order_by, "pk")
        count = queryset.count() if isinstance(queryset, QuerySet) else len(queryset)
        end = pagination.offset + pagination.limit
        query = request.GET.copy()
        query["offset"] = str(end)
        following = public_url(request, f"{request.path}?{query.urlencode()}")
        return {
            "items": queryset[pagination.offset : end],
            "count": count,
            "next": following if end < count else None,
        }
