import pytest

from tests.apps.api.callers import caller


class Api:
    """Calls the API as the owner, checks the status, and gives the JSON."""

    def __init__(self, client):
        self.client = client

    def get(self, path, status=200, /, **query):
        return self._checked(self.client.get(f"/api/v1/{path}", query), status)

    def post(self, path, body=None, status=200):
        return self._checked(self.client.post(f"/api/v1/{path}", body, "application/json"), status)

    def upload(self, path, status=200, **fields):
        return self._checked(self.client.post(f"/api/v1/{path}", fields), status)

    def _checked(self, response, status):
        assert response.status_code == status, response.content
        return response.json()


@pytest.fixture
def api(world):
    return Api(caller(world))
