"""`python -m tests.releases` keeps a small data folder of this release, for later ones to open."""

import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.glyphs import folder_zip, glyph_dataset
from tests.installation import Installation
from tests.site import wait_for


def main():
    # A key from the environment is not stored, and so is no part of the backup.
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder), OCRSITE_SECRET_KEY="for this data folder only") as site,
    ):
        site.inside.add_team("lab")
        site.wait_for_job(site.inside.upload("lab", folder_zip(glyph_dataset(per_class=20))))
        for recipe, settings in {"cnn": {"maps": (8, 8), "epochs": 60}, "logistic": {}}.items():
            site.wait_for_job(*site.inside.train("lab", recipe, **settings))
        site.inside.report("lab")
        wait_for(lambda: not site.inside.jobs(status__in=["queued", "running"]))
        assert not site.inside.jobs(status="failed"), site.logs()
        print(site.ocrsite("backup", Path(__file__).with_name(f"{version('ocrsite')}.zip")), end="")


main()
