"""docs/api.md and the OpenAPI page, against a real server."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from apps.api.root import api
from ocrsite.ml import load_model
from tests.glyphs import folder_zip, glyph, glyph_dataset, png
from tests.site import require_program

GUIDE = (Path(__file__).parents[3] / "docs" / "api.md").read_text()


def make_token(page):
    page.locator(".menu summary").click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("What it is for").fill("the walk-through")
    page.get_by_role("button", name="Make token").click()
    return page.get_by_label("Copy your new token").input_value()


def test_the_guide_lists_every_endpoint():
    paths = api.get_openapi_schema(path_prefix="/")["paths"]
    served = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert set(re.findall(r"`((?:GET|POST) /[^`]+)`", GUIDE)) == served


def test_the_walk_through_runs_as_it_is_written(site, page, tmp_path):
    for program in ("curl", "jq"):
        require_program(program)
    (tmp_path / "characters.zip").write_bytes(folder_zip(glyph_dataset("AB47", 60)))
    on_paper = 255 - np.pad(glyph("4", np.random.default_rng(9), side_px=120), 60)
    (tmp_path / "photo.png").write_bytes(png(on_paper))
    yours, *steps = re.findall(r"```sh\n(.*?)```", GUIDE, re.S)
    given = {"SITE": site.url, "TOKEN": make_token(page)}
    assert re.findall(r"^(\w+)=", yours, re.M) == list(given)

    ended = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "".join(steps)],
        cwd=tmp_path,
        env=os.environ | given | {"no_proxy": "*"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert (ended.returncode, ended.stderr) == (0, ""), ended.stdout
    assert "null" not in ended.stdout
    assert '{"file":"photo.png","text":"4",' in ended.stdout
    assert load_model(tmp_path / "best.safetensors").classes == ("4", "7", "A", "B")
    assert "rotation" in (tmp_path / "report.csv").read_text().lower()


def test_the_reference_page_calls_the_api_and_loads_nothing_from_elsewhere(site, page, account):
    token, requested = make_token(page), []
    page.on("request", lambda request: requested.append(request.url))
    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(token)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).last.click()
    page.get_by_text("List the teams that the token opens").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(f'"slug": "{account}"')
    assert all(url.startswith((site.url, "data:")) for url in requested)
