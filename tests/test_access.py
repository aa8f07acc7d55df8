"""Every route, tried by every kind of visitor. A new route fails here until it has a row."""

from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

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


def test_every_route_has_a_row():
    assert set(route_names(get_resolver())) == {name.split()[0] for name in ROUTES}


@pytest.mark.parametrize("name", ROUTES)
def test_route_answers_by_role(name, world):
    """A row's name may go on after a space, for a second method of one route."""
    route = ROUTES[name]
    url = reverse(name.split()[0], args=route.args(world))
    route.data(world)  # Anything that it makes must outlive the rollbacks below.
    outcomes = {}
    for actor in ACTORS:
        with transaction.atomic():
            send = getattr(world.client(actor), route.method.lower())
            outcomes[actor] = outcome(send(url, route.data(world)))
            transaction.set_rollback(True)
    assert outcomes == {actor: expected(rank, route.who) for actor, rank in ACTORS.items()}
