from itertools import count

import pytest

from ocrsite.ml.readers import ReadOptions, read_dataset


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Write files, given by their paths, into a new folder, and read what lies at its top."""
    root, numbers = tmp_path_factory.mktemp("read"), count()

    def read(files, **options):
        folder = root / str(next(numbers))
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return read_dataset(sorted(folder.iterdir()), ReadOptions(**options))

    return read
