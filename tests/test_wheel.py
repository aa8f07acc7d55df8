"""The built wheel does the whole job from a folder that holds nothing of the checkout."""

import re
import subprocess
import sys
from pathlib import Path

from tests.site import Site

ROOT = Path(__file__).parents[1]
SHIPPED = ("ocrsite", "apps", "templates", "static")


def test_the_wheel_holds_every_file_and_serves_from_another_folder(tmp_path):
    installed = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index"]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", "-w", tmp_path, ROOT], check=True
    )
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", *offline, "--target", installed, wheel], check=True)

    sources = [path for name in SHIPPED for path in (ROOT / name).rglob("*.*")]
    files = [path.relative_to(ROOT) for path in sources if path.suffix != ".pyc"]
    places = (installed, installed / "ocrsite")
    assert [file for file in files if not any((place / file).exists() for place in places)] == []

    command = [installed / "bin" / "ocrsite"]
    with Site(tmp_path / "home", command=command, PYTHONPATH=str(installed)) as site:
        assert site.shell("import apps; print(apps.__file__)").startswith(str(installed))
        site.add_account("ada")
        client = site.client("ada")
        page = client.get("/t/ada/datasets/").text
        assert "MNIST" in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert {client.get(asset).status_code for asset in assets} == {200}
