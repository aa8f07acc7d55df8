import re
import secrets
import subprocess

from tests.servers import DEPLOY
from tests.site import OCRSITE, Site

ROOT = DEPLOY.parent


def test_djangos_deployment_check_is_clean_with_the_example_settings(tmp_path):
    example = dict(re.findall(r"^(\w+)=(.*)$", (DEPLOY / "example.env").read_text(), re.M))
    site = Site(tmp_path / "home", **example | {"OCRSITE_SECRET_KEY": secrets.token_hex(32)})
    command = [*OCRSITE, "manage", "check", "--deploy", "--fail-level", "DEBUG"]
    assert "no issues" in subprocess.check_output(command, env=site.environment, text=True)


def test_the_docs_list_every_setting():
    read = re.findall(r'env\.\w+\("(\w+)"', (ROOT / "ocrsite" / "settings.py").read_text())
    listed = re.findall(r"^\| `(\w+)`", (ROOT / "docs" / "deployment.md").read_text(), re.M)
    assert len(read) > 10
    assert set(read) <= set(listed)
