from typing import Literal

from ninja import Field, Schema
from ninja.pagination import RouterPaginated

from apps.api.access import Request
from apps.teams.models import Membership, Role

router = RouterPaginated(tags=["Teams"])


class TeamOut(Schema):
    slug: str = Field(validation_alias="team.slug", description="The `{team}` in addresses.")
    name: str = Field(validation_alias="team.name")
    username: str = Field(validation_alias="user.username")
    role: Literal["viewer", "member", "owner"]

    @staticmethod
    def resolve_role(membership: Membership) -> str:
        return Role(membership.role).name.lower()


@router.get("/teams", response=list[TeamOut], summary="List the teams that the token opens")
def team_list(request: Request) -> list[Membership]:
    """A token is made for one team, so there is one."""
    return [request.auth.membership]
