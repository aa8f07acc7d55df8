"""Every route, tried by every kind of visitor. A new route fails here until it has a row."""

from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve, reverse

from apps.experiments.models import Experiment
from apps.jobs.models import Job
from apps.robustness.models import Report
from apps.sharing.models import KINDS
from apps.sharing.services import link_create
from apps.teams.models import Role
from apps.zoo.models import ZooModel
from tests.apps.api.callers import caller
from tests.apps.api.routes import Endpoint
from tests.routes import Who

ACTORS = {
    "anonymous": Who.ANYONE,
    "outsider": Who.SIGNED_IN,
    "viewer": Who.VIEWER,
    "member": Who.MEMBER,
    "owner": Who.OWNER,
}
ROUTES = {
    name: route
    for path in sorted(Path(__file__).parent.glob("apps/*/routes*.py"))
    for name, route in import_module(f"tests.apps.{path.parent.name}.{path.stem}").ROUTES.items()
}

SHOWN_BY_A_LINK = {
    "experiment": ["experiments:experiment_detail", "experiments:run_detail"],
    "model": ["zoo:model_detail", "zoo:model_download", "zoo:model_onnx", "classify:model_read"],
    "report": [
        "robustness:report_detail",
        "robustness:report_point",
        "robustness:report_playground",
        "robustness:report_html",
        "robustness:report_csv",
    ],
}


def route_names(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(
                pattern, prefix + (f"{pattern.namespace}:" if pattern.namespace else "")
            )
        else:
            yield f"{prefix}{pattern.name}"


def outcome(response):
    if response.status_code == 401 or response.get("Location", "").startswith("/sign-in/?next="):
        return "sign in"
    # Whoever gets as far as a complaint about their input, or about the workers, was let in.
    let_in = response.status_code < 400 or response.status_code in (400, 409, 422, 503)
    return "let in" if let_in else response.status_code


def expected(actor, who):
    if actor >= who:
        return "let in"
    return {Who.ANYONE: "sign in", Who.SIGNED_IN: 404}.get(actor, 403)


def tried(client, route, url, world):
    with transaction.atomic():
        data = route.data(world)
        as_json = {"content_type": "application/json"} if isinstance(data, str) else {}
        response = getattr(client, route.method.lower())(url, data, **as_json)
        transaction.set_rollback(True)
    return outcome(response)


def other_things(world):
    """One of each kind that can be shared, in the same team, at which no route points."""
    ours = {"team": world.team, "version": world.version}
    a_model = {"size_bytes": 0, "classes": [], "provenance": {}, "holds_training_images": False}
    job = Job.objects.create(team=world.team)
    return [
        Experiment.objects.create(**ours),
        ZooModel.objects.create(**ours, **a_model),
        Report.objects.create(**ours, job=job, plan={}),
    ]


def test_every_route_has_a_row():
    assert set(route_names(get_resolver())) == {name.split()[0] for name in ROUTES}


@pytest.mark.parametrize("name", ROUTES)
def test_route_answers_by_role_and_by_link(name, world):
    """A row's name may go on after a space, for a second method of one route."""
    route, name = ROUTES[name], name.split()[0]
    url = reverse(name, args=route.args(world))
    route.data(world)  # Anything that it makes must outlive the rollbacks below.
    client = partial(caller, world) if isinstance(route, Endpoint) else world.client
    outcomes = {actor: tried(client(actor), route, url, world) for actor in ACTORS}
    assert outcomes == {actor: expected(rank, route.who) for actor, rank in ACTORS.items()}

    if isinstance(route, Endpoint):
        assert tried(world.client("owner"), route, url, world) == "sign in"
        # A token made for another team stays an outsider's, even once its maker owns this one.
        world.team.memberships.create(user=world.outsider, role=Role.OWNER)
        assert tried(client("outsider"), route, url, world) == outcomes["outsider"]

    # Signed in as the owner, since that must add nothing to what a link shows.
    visitor = client("owner")

    def through_a_link_to(thing):
        link = link_create(thing=thing, user=world.owner, days=1)
        return tried(visitor, route, link.get_absolute_url() + url[1:], world)

    for kind, model in KINDS.items():
        outcomes = {through_a_link_to(thing) for thing in model.objects.all()} - {404}
        assert outcomes == ({"let in"} if name in SHOWN_BY_A_LINK[kind] else set()), kind
    if any(name in shown for shown in SHOWN_BY_A_LINK.values()):
        assert {through_a_link_to(thing) for thing in other_things(world)} == {404}
    else:
        assert not hasattr(resolve(url).func, "shareable")
