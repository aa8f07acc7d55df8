"""What holds for the API as a whole: paging, errors and the size of uploads."""

import json

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.api.endpoints import teams
from apps.api.errors import UNEXPECTED
from apps.api.services import token_create
from apps.common.uploads import MOST_VISITOR_BYTES, LimitUploads
from apps.experiments.plans import RunPlan
from tests.apps.robustness.reports import queued_report
from tests.crowd import multiply
from tests.glyphs import glyph_dataset


def test_lists_take_as_many_queries_whatever_their_length(api, world):
    experiments = multiply(world.run, 45)
    for name in ("Glyphs", "Others"):
        world.add_version(glyph_dataset(per_class=5), name)
        queued_report(world)
    lists = ("datasets", "experiments", "runs", "jobs", "models", "reports")
    paths = [
        *(f"teams/lab/{each}" for each in lists),
        f"experiments/{experiments[0].pk}/runs",
        f"datasets/{world.version.dataset_id}/versions",
        f"jobs/{world.run.job_id}/events",
    ]
    api.get("teams")  # The first call notes that the token was used.

    def queries(path, limit):
        with CaptureQueriesContext(connection) as made:
            items = api.get(path, limit=limit)["items"]
        assert (len(items) > 1) == (limit > 1), path
        return len(made)

    assert {path: queries(path, 1) for path in paths} == {path: queries(path, 50) for path in paths}


def test_following_next_gives_each_row_once_and_keeps_the_search(api, world):
    multiply(world.run, 24)  # All made in the same instant.
    world.add_experiment(RunPlan("logistic"))
    pages = [api.get("teams/lab/runs", limit=10, q="knn")]
    while pages[-1]["next"]:
        pages.append(api.client.get(pages[-1]["next"]).json())
    assert [(len(page["items"]), page["count"]) for page in pages] == [(10, 25), (10, 25), (5, 25)]
    assert len({run["id"] for page in pages for run in page["items"]}) == 25


@pytest.mark.parametrize(
    ("request_line", "body", "status", "cause"),
    [
        ("GET nowhere", "", 404, "no endpoint /api/v1/nowhere. They are listed at /api/v1/docs."),
        ("DELETE teams", "", 405, "takes GET, not DELETE"),
        ("GET teams/elsewhere/runs", "", 404, "This token is for the team “lab”"),
        ("GET recipes/none", "", 404, "There is no recipe 'none'."),
        ("GET runs/12", "", 422, "id: Input should be a valid UUID"),
        ("GET teams/lab/runs?limit=201", "", 422, "limit: Input should be less than or equal"),
        (f"GET teams/lab/runs?offset={10**30}", "", 422, "offset: "),
        ("GET teams/lab/runs?q=%00", "", 422, "q: Null characters are not allowed."),
        ("POST teams/lab/reports", "{", 400, "EOF while parsing"),
        ("POST teams/lab/reports", "[]", 400, "It must be a JSON object."),
        ("POST teams/lab/reports", '{"seed": NaN}', 400, "Cannot parse"),
        ("POST teams/lab/reports", "{}", 422, "version_id: Field required. model_ids: Field"),
        ("POST teams/lab/reports", "", 422, "body: Field required."),
        pytest.param("POST teams/lab/reports", " " * 2**22, 400, "exceeded", id="too long"),
        ("POST teams/lab/datasets", "{}", 422, "files: Field required."),
    ],
)
def test_an_error_is_json_that_names_the_cause(request_line, body, status, cause, api):
    method, path = request_line.split()
    response = api.client.generic(method, f"/api/v1/{path}", body, "application/json")
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [("size=16", "options: expected value"), ('{"size": 1}', "The option “size” should be")],
)
def test_wrong_options_of_an_upload_are_refused_at_once(options, cause, api):
    files = SimpleUploadedFile("a.zip", b"a")
    assert cause in api.upload("teams/lab/datasets", 400, files=files, options=options)["detail"]


def test_a_fault_of_ours_is_logged_and_not_shown(api, monkeypatch, caplog):
    monkeypatch.setattr(teams, "Role", lambda role: 1 / 0)
    assert api.get("teams", 500) == {"detail": UNEXPECTED}
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.django_db(transaction=True)
def test_only_a_valid_token_may_send_more_than_a_visitor(world):
    @async_to_sync
    async def refusal(secret):
        sent = {}

        async def receive():
            return {"type": "http.request"}

        async def send(message):
            sent.update(message)

        headers = {"authorization": f"Bearer {secret}", "content-length": MOST_VISITOR_BYTES + 1}
        encoded = [(name.encode(), str(value).encode()) for name, value in headers.items()]
        scope = {"type": "http", "method": "POST", "path": "/api/v1/teams", "headers": encoded}
        await LimitUploads(lambda scope, receive, send: receive())(scope, receive, send)
        return sent and (sent["status"], json.loads(sent["body"])["detail"])

    assert not refusal(token_create(team=world.team, user=world.member, name="bulk"))
    assert refusal("wrong") == (413, "Send a valid token to upload more than 32.0\xa0MB.")
