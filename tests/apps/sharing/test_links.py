import re
from datetime import timedelta
from html import unescape
from urllib.parse import urljoin

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.experiments.plans import RunPlan
from apps.experiments.services import comment_add, experiment_create
from apps.sharing.models import Link
from apps.sharing.services import link_create
from apps.teams.models import Team, User
from tests.apps.robustness.reports import finished_report
from tests.world import run_jobs

PRIVATE = "for-the-team-alone"
ADDRESSES = re.compile(r'(?:href|src|action|hx-get|hx-post|data-[\w-]*url)="([/?][^"#]*)')


def trained(world, *recipes):
    plans = [RunPlan(recipe) for recipe in recipes]
    experiment = experiment_create(
        team=world.team, user=world.owner, version=world.version, plans=plans
    )
    run_jobs()
    return experiment


def share(world, thing):
    return link_create(thing=thing, user=world.member, days=1).get_absolute_url()


def crawl(entrance):
    """The text of what a visitor reaches by clicking: every path, tab, switch and download."""
    visitor = Client()
    pages, tried, waiting = [], set(), [visitor.get(entrance).url]
    while waiting:
        address = waiting.pop()
        parts = set(re.split("[?&]", re.sub(r"(sort=[^&]*|=[\w-]*\d[^&]*)", "", address)))
        if parts <= tried or address == "/" or address.startswith("/static/"):
            continue
        tried |= parts
        assert address.startswith(entrance)
        response = visitor.get(address)
        assert response.status_code == 200, address
        pages.append(response.getvalue().decode(errors="replace"))
        if not response.streaming:
            waiting += [urljoin(address, unescape(to)) for to in ADDRESSES.findall(pages[-1])]
    return "".join(pages)


@pytest.mark.parametrize("kind", ["experiment", "report", "model"])
def test_a_link_leads_only_to_pages_that_work_and_tell_nothing_of_the_team(world, kind):
    experiment = trained(world, "logistic", "tree")
    comment_add(experiment=experiment, user=world.member, text=PRIVATE)
    model = experiment.runs.get(recipe="logistic").model
    thing = {"experiment": experiment, "model": model}.get(kind) or finished_report(world)
    Team.objects.filter(slug="lab").update(name=PRIVATE, slug=PRIVATE)
    for user in (world.owner, world.member):
        User.objects.filter(pk=user.pk).update(username=f"{PRIVATE}{user.pk}")
    everything = crawl(share(world, thing))
    assert thing.name in everything
    assert PRIVATE not in everything


def test_a_link_to_an_experiment_opens_neither_its_models_nor_its_dataset(world, client):
    experiment = trained(world, "knn")
    for other in (experiment.runs.get().model, world.version, world.version.dataset, world.team):
        address = share(world, experiment) + other.get_absolute_url()[1:]
        assert client.get(address).status_code == 404


@pytest.mark.parametrize("recipe", ["knn", "svm", "neocognitron-classic"])
def test_a_model_that_holds_training_images_can_be_tried_but_not_taken(world, client, recipe):
    model = trained(world, recipe).runs.get().model
    entrance = share(world, model)
    everything = crawl(entrance)
    assert "/read/" in everything
    assert "data:image" not in everything
    assert client.get(f"{entrance}models/{model.pk}/download/").status_code == 403


def test_a_link_made_on_the_page_works_until_it_expires(world, client):
    page = reverse("sharing:links", args=["model", world.model.pk])
    made = world.client("member").post(page, {"days": 7, "note": "<b>x</b>"}, follow=True)
    link = Link.objects.get()
    assert f'value="http://testserver{link.get_absolute_url()}"' in made.text
    assert "For &lt;b&gt;x&lt;/b&gt;" in made.text
    assert timedelta(days=6.9) < link.expires_at - timezone.now() < timedelta(days=7)
    visit = client.get(link.get_absolute_url(), follow=True)
    assert (visit.status_code, visit["X-Robots-Tag"]) == (200, "noindex")
    assert "no-store" in visit["Cache-Control"]
    Link.objects.update(expires_at=timezone.now())
    assert client.get(visit.request["PATH_INFO"]).status_code == 404


def test_a_teammate_can_revoke_a_link_but_not_read_it(world, client):
    entrance = share(world, world.model)
    listed = world.client("owner").get("/t/lab/links/").text
    assert "A model" in listed
    assert entrance not in listed
    world.client("owner").post(f"/t/lab/links/{Link.objects.get().pk}/revoke/")
    assert client.get(entrance).status_code == 404


def test_another_teams_owner_cannot_revoke_a_link(world, client):
    entrance = share(world, world.model)
    world.client("outsider").post(f"/t/elsewhere/links/{Link.objects.get().pk}/revoke/")
    assert client.get(entrance).status_code == 302


def test_a_link_ends_when_its_maker_leaves(world, client):
    entrance = share(world, world.model)
    world.client("member").post("/t/lab/leave/")
    assert client.get(entrance).status_code == 404


def test_a_links_secret_shows_in_no_later_page(world, client):
    entrance = share(world, world.model)
    assert client.get(f"{entrance}no/such/page/").status_code == 404
    assert entrance not in world.client().get("/t/lab/").text
