"""What the answers of several endpoints have in common."""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Field, Schema

from apps.jobs.models import Job
from apps.teams.addresses import public_url


class Linked(Schema):
    page: str = Field(description="Where a browser shows it.")

    @staticmethod
    def resolve_page(row: Any, context: dict[str, Any]) -> str:
        return public_url(context["request"], row.get_absolute_url())


class Owned(Linked):
    id: UUID
    created_at: datetime


class JobOut(Schema):
    id: UUID
    kind: str
    title: str
    status: Job.Status
    is_active: bool = Field(description="It is queued or running.")
    fraction: float = Field(description="How far it is, from 0 to 1.")
    stage: str
    error: str = Field(description="Why it failed.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


def a_file(content_type: str) -> dict[str, Any]:
    """The OpenAPI description of an endpoint that answers with a download."""
    content = {content_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"responses": {200: {"description": "The file", "content": content}}}
