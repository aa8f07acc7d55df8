import json
import subprocess
from pathlib import Path

import pytest

from ocrsite.ml import modelfile
from tests.glyphs import folder_zip, glyph_dataset
from tests.site import OCRSITE
from tests.world import glyph_model

COMMAND = ("robustness", "m.safetensors", "glyphs.zip")
PROTOCOL = ("clean", "rotation", "scale", "shift", "noise", "overlay")


@pytest.fixture(autouse=True)
def model_file(tmp_path):
    (tmp_path / "m.safetensors").write_bytes(modelfile.dumps(glyph_model()))


def test_json_holds_one_accuracy_a_trial_on_the_images_that_were_not_trained_on(run):
    result = json.loads(run(*COMMAND, "--json"))
    assert all(0 <= result[trial] <= 1 for trial in PROTOCOL)
    assert result["rotation"] < result["clean"]
    evaluated = json.loads(run("evaluate", *COMMAND[1:], "--json"))
    assert (result["images"], result["clean"]) == (40, evaluated["accuracy"])
    assert result["seen_in_training"] == 120


def test_a_range_adds_a_curve_to_the_table(run):
    table = run(*COMMAND, "--versus", "m.safetensors", "--range", "Blur=0:4")
    assert "Under blur, m #1 and m #2 share the lead, within noise." in table


def test_files_are_written_where_no_site_is_set_up(run, monkeypatch):
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE", raising=False)
    subprocess.run([*OCRSITE, *COMMAND, "--html", "r.html", "--csv", "r.csv"], check=True)
    assert "Robustness of m" in Path("r.html").read_text()
    assert "m,rotation,-70.0,°" in Path("r.csv").read_text()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--range", "rotation=45"], "takes NAME=LOW:HIGH"),
        (["--range", "scale=2:1"], "goes from 2× to 1×"),
        (["--preset", "slow"], "no preset 'slow'"),
        (["--html", "glyphs.zip"], "also an input"),
        (["--level", "nan"], "between 1 and 100"),
    ],
)
def test_a_mistake_gives_one_line(run, options, reason):
    assert reason in run(*COMMAND, *options)


def test_data_of_other_classes_is_refused_and_no_file_is_left(run):
    Path("glyphs.zip").write_bytes(folder_zip(glyph_dataset("xyz", per_class=4)))
    assert "are not the model's" in run(*COMMAND, "--html", "r.html")
    assert not list(Path().glob("*html*"))
