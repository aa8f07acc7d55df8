"""A real `ocrsite serve` and a real Chromium, for tests and benchmarks."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import sync_playwright

PASSWORD = "correct horse battery"
OCRSITE = (sys.executable, "-m", "ocrsite")
ADD_ACCOUNT = """
from apps.teams.models import User
from apps.teams.services import team_create
team_create(name={name!r}, user=User.objects.create_user({name!r}, password={password!r}))
"""


def require_program(name, path=None):
    """Its path. A test skips without it, except in CI, which must never pass by skipping."""
    if not (found := shutil.which(name, path=path)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
    return found


def wait_for(condition, timeout_s=90):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


class Site:
    """An installation in the folder `home`. As a context manager it is up, workers and all."""

    def __init__(self, home, *arguments, command=OCRSITE, **environment):
        self.home, self.arguments, self.command, self.port = Path(home), arguments, command, 0
        self.log = self.home.with_suffix(".log")
        ours = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")
        inherited = {key: value for key, value in os.environ.items() if key not in ours}
        self.environment = {**inherited, "OCRSITE_HOME": str(home), **environment}

    def __enter__(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *self.arguments],
                env=self.environment,
                cwd=self.home.parent,
                stdout=log,
                stderr=log,
            )
        try:
            self.url, self.port = wait_for(
                lambda: self._printed(r"is at (http://\S+:(\d+))/")
            ).groups()
            wait_for(self.is_healthy)
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    @property
    def first_account_link(self):
        return wait_for(lambda: self._printed(r"first account at (\S+)"))[1]

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False).is_success

    def shell(self, code):
        """Run Python in the installation, and return what it prints."""
        command = [*self.command, "manage", "shell", "--no-imports", "-v0", "-c", code]
        return subprocess.check_output(command, env=self.environment, text=True).strip()

    def add_account(self, name):
        """A user who owns a team of the same name."""
        self.shell(ADD_ACCOUNT.format(name=name, password=PASSWORD))

    def sign_in(self, page, name):
        page.goto(f"{self.url}/sign-in/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("**/t/*/")

    def client(self, name):
        """An HTTP client that is signed in, and sends the CSRF token."""
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=120)
        client.headers["X-CSRFToken"] = client.get("/sign-in/").cookies["ocrsite_csrf"]
        assert client.post("/sign-in/", data={"username": name, "password": PASSWORD}).is_redirect
        client.headers["X-CSRFToken"] = client.cookies["ocrsite_csrf"]
        return client

    def _printed(self, pattern):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(pattern, self.log.read_text())


@contextmanager
def chromium():
    executable = shutil.which("google-chrome") or require_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])
        yield browser
        browser.close()


@contextmanager
def checked_page(browser, **options):
    """A page that fails its test if a script throws or breaks the content security policy."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options})
    context.set_default_timeout(60_000)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    try:
        yield page
    finally:
        context.close()
    assert faults == []
