from typing import Any

from django.http import HttpRequest

from apps.teams.models import Membership, Role

SECTIONS = (
    ("Home", "home", "home:team"),
    ("Datasets", "datasets", "datasets:dataset_list"),
    ("Experiments", "experiments", "experiments:experiment_list"),
    ("Zoo", "zoo", "zoo:model_list"),
    ("Reports", "robustness", "robustness:report_list"),
    ("Classify", "classify", "classify:classify"),
)


def team(request: HttpRequest) -> dict[str, Any]:
    """Tell templates whose page this is, and what its visitor may do."""
    membership: Membership | None = getattr(request, "membership", None)
    role = membership.role if membership else 0
    return {
        "team": membership and membership.team,
        "sections": SECTIONS,
        "can_edit": role >= Role.MEMBER,
        "is_owner": role >= Role.OWNER,
        "shared": getattr(request, "shared", None),
    }
