import shutil

import pytest
from asgiref.sync import async_to_sync

from apps.common.files import DISK_FULL
from apps.common.uploads import MOST_VISITOR_BYTES, LimitUploads

pytestmark = pytest.mark.django_db(transaction=True)
MB = 2**20


@async_to_sync
async def upload(client, megabytes, *, declared):
    """Give the refusal, if there is one, and how many megabytes were taken."""
    cookie = client.cookies.output(attrs=[], header="", sep=";")
    headers = [(b"cookie", cookie.encode())]
    headers += [(b"content-length", b"%d" % (megabytes * MB))] if declared else []
    taken, answer = [], {}

    async def receive():
        taken.append(1)
        return {"type": "http.request", "body": bytes(MB), "more_body": len(taken) < megabytes}

    async def send(message):
        answer.update(message)

    async def read_body(scope, receive, send):
        while (await receive()).get("more_body"):
            pass

    scope = {"type": "http", "method": "POST", "path": "/", "headers": headers}
    await LimitUploads(read_body)(scope, receive, send)
    text = answer.get("body", b"").decode().replace("\xa0", " ")
    return answer.get("status"), text, len(taken)


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_is_cut_off_at_the_limit(declared, world, settings):
    settings.MOST_UPLOAD_BYTES = 40 * MB
    assert upload(world.client(), 40, declared=declared) == (None, "", 40)
    refusal = (413, "This upload is over the limit of 40.0 MB.", 0 if declared else 41)
    assert upload(world.client(), 4000, declared=declared) == refusal


@pytest.mark.parametrize("declared", [True, False])
def test_a_visitor_may_send_a_photo_and_no_more(declared, world):
    visitor, most = world.client("anonymous"), MOST_VISITOR_BYTES // MB
    visitor.cookies["ocrsite_session"] = "x" * 32
    assert upload(visitor, most, declared=declared) == (None, "", most)
    refusal = (413, "Sign in to upload more than 32.0 MB.", 0 if declared else most + 1)
    assert upload(visitor, 100, declared=declared) == refusal


def test_an_upload_that_would_fill_the_disk_is_refused_unread(world, monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=150 * MB)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert upload(world.client(), 100, declared=True) == (507, DISK_FULL, 0)
