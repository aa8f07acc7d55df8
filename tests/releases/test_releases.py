"""Every release must open the data folders of those before it."""

import shutil
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.installation import Inside
from tests.site import Site

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))


def test_this_release_has_left_a_data_folder():
    assert version("ocrsite") in [path.stem for path in RELEASES], "run python -m tests.releases"


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_its_pages_open_and_its_models_still_read(release, tmp_path):
    shutil.unpack_archive(release, tmp_path / "home")
    with Inside(Site(tmp_path / "home").environment) as inside:
        inside.migrate()
        assert inside.damaged_files() == []
        statuses = inside.visit_pages("lab")
        assert len(statuses) >= 9
        assert statuses == dict.fromkeys(statuses, 200)
        now, then = zip(*inside.accuracies("lab"), strict=True)
        assert now == pytest.approx(then)
        assert min(now) > 0.7
