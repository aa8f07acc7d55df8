import os
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from tests.glyphs import glyph_dataset
from tests.installation import Installation
from tests.site import checked_page, chromium

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")
_account_numbers = count()


def pytest_itemcollected(item):
    """`-m database` picks the tests that `DATABASE_URL` makes a difference to."""
    if {"db", "transactional_db"} & {*item.fixturenames} or item.get_closest_marker("django_db"):
        item.add_marker("database")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real, public test data, which is no part of the project."""
    folder = os.environ.get("OCRSITE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("OCRSITE_TEST_DATA does not name a folder of real test data")
    return Path(folder)


@pytest.fixture(scope="session")
def glyphs():
    return glyph_dataset()


@pytest.fixture
def world(db):
    from tests.world import World

    return World()


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    """A block after which the on-commit hooks run, as they would outside a test's transaction."""
    return partial(django_capture_on_commit_callbacks, execute=True)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One running installation for all tests that can share it, each under its own account."""
    with Installation(tmp_path_factory.mktemp("site")) as site:
        yield site
    assert "Traceback" not in site.log.read_text()


@pytest.fixture
def account(site):
    name = f"user{next(_account_numbers)}"
    site.inside.add_account(name)
    return name


@pytest.fixture
def browser():
    # Per test, since Playwright's event loop would stop Django's ORM in the tests that follow.
    with chromium() as browser:
        expect.set_options(timeout=60_000)
        yield browser


@pytest.fixture
def page(site, account, browser):
    """A page signed in as the owner of a new team, whose slug is the account's name."""
    with checked_page(browser, base_url=site.url) as page:
        site.sign_in(page, account)
        yield page
