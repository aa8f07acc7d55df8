import json
import sys
import zipfile

import pytest

from ocrsite.cli import main
from tests.photos import saved, scene


@pytest.fixture
def classify(tmp_path, monkeypatch, capsys):
    """Run the command in a folder of photos; give what it printed, and its complaint if any."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/line.jpg").write_bytes(saved(scene("0358\n92")))
    (tmp_path / "photos/notes.txt").write_text("Taken on Monday.")
    (tmp_path / "blank.png").write_bytes(saved(scene(""), "PNG"))
    (tmp_path / "cut.jpg").write_bytes(saved(scene("7"))[:900])

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ocrsite", "classify", "digits", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return capsys.readouterr().out, ended.value.code

    return run


def test_json_names_each_file_as_it_was_given(classify):
    output, complaint = classify("./photos/line.jpg", "blank.png", "--json")
    line, blank = json.loads(output)
    assert not complaint
    assert (line["file"], line["text"], line["sure"]) == ("./photos/line.jpg", "0358\n92", True)
    assert (blank["file"], blank["text"], blank["sure"]) == ("blank.png", "", False)


def test_folders_and_archives_are_opened(classify):
    with zipfile.ZipFile("more.zip", "w") as archive:
        archive.writestr("day 1/six.heic", saved(scene("6")))
    output, complaint = classify("photos/", "more.zip", "--json")
    assert not complaint
    assert {row["file"]: row["text"] for row in json.loads(output)} == {
        "photos/line.jpg": "0358\n92",
        "photos/notes.txt": "",
        "more.zip/day 1/six.heic": "6",
    }


def test_a_bad_file_does_not_stop_the_rest(classify):
    output, complaint = classify("cut.jpg", "missing.jpg", "photos/line.jpg", "blank.png")
    assert complaint.startswith("ocrsite: cut.jpg: This image is damaged or cut short. 1 more")
    assert "0358" in output
    assert "nothing found" in output


def test_with_nothing_to_read_there_is_only_one_line(classify):
    complaint = "ocrsite: missing.jpg: There is no such file or folder."
    assert classify("missing.jpg", "--json") == ("", complaint)
