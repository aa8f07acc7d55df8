from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from apps.teams.models import Tally, User
from apps.teams.services import first_account_token
from tests.site import PASSWORD

NEWCOMER = {"username": "Ada", "password1": PASSWORD, "password2": PASSWORD, "team_name": "Ours"}


def sign_in(name="owner", password=PASSWORD, address="10.0.0.1", client=None):
    data = {"username": name, "password": password}
    return (client or Client()).post("/sign-in/", data, REMOTE_ADDR=address)


def test_username_may_be_typed_as_a_phone_types_it(world):
    assert sign_in("Owner ").status_code == 302


def test_five_wrong_passwords_stop_even_the_right_one_for_a_while(world):
    assert [sign_in(password="guess").status_code for _ in range(6)] == [200] * 5 + [429]
    assert "Try again in 5 minutes" in sign_in("OWNER").text
    Tally.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert sign_in().status_code == 302


def test_right_passwords_are_never_throttled(world):
    assert {sign_in().status_code for _ in range(8)} == {302}


def test_guesses_from_one_address_do_not_keep_out_another(world):
    for _ in range(30):
        sign_in(password="guess")
    assert sign_in(address="10.0.0.2").status_code == 302


def test_guesses_from_many_addresses_are_stopped_but_a_known_browser_is_not(world):
    known = Client()
    sign_in(client=known)
    known.post("/sign-out/")
    for number in range(25):
        sign_in(password="guess", address=f"10.0.1.{number}")
    assert sign_in(address="10.0.2.1").status_code == 429
    assert sign_in(client=known).status_code == 302


def test_a_browser_is_known_to_one_account_only(world):
    known = Client()
    sign_in("viewer", client=known)
    for _ in range(5):
        sign_in(password="guess")
    assert sign_in(client=known).status_code == 429


def test_sign_in_leads_to_no_other_site(client, world):
    data = {"username": "owner", "password": PASSWORD, "next": "https://example.com/"}
    assert client.post("/sign-in/", data).url == "/"


def test_sign_up_is_closed_by_default(client, world):
    assert client.post("/sign-up/", NEWCOMER).url == "/sign-in/"
    assert not User.objects.filter(username="Ada").exists()


def test_open_sign_up_gives_a_team_of_ones_own(client, world, settings):
    settings.OPEN_SIGN_UP = True
    response = client.post("/sign-up/", NEWCOMER | {"team_name": "Lab"})
    assert response.url.startswith("/t/lab-")
    assert client.get("/t/lab/").status_code == 404


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"username": "OWNER"}, "That username is taken"),
        ({"password1": "password", "password2": "password"}, "too common"),
        ({"team_name": "a\0b"}, "Null characters"),
    ],
)
def test_sign_up_says_what_is_wrong(client, world, settings, change, complaint):
    settings.OPEN_SIGN_UP = True
    assert complaint in client.post("/sign-up/", NEWCOMER | change).text


def test_first_account_needs_the_printed_link_which_works_once(client, db):
    link = f"/welcome/{first_account_token()}/"
    assert client.post("/welcome/guess/", NEWCOMER).status_code == 404
    assert client.post(link, NEWCOMER).url == "/t/ours/"
    Client().post(link, NEWCOMER | {"username": "second"})
    assert [user.username for user in User.objects.all()] == ["Ada"]
