import sys

import pytest

from ocrsite.cli import main
from tests.glyphs import folder_zip


@pytest.fixture
def run(monkeypatch, capsys, tmp_path, glyphs):
    """Runs the command beside glyphs.zip. Gives its output, or the line that it failed with."""
    (tmp_path / "glyphs.zip").write_bytes(folder_zip(glyphs))
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ocrsite", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or capsys.readouterr().out

    return run
