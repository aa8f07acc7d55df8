import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.glyphs import glyph_dataset

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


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
