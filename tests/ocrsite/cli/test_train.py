import json

import onnxruntime
import pytest

from ocrsite.ml import load_model

QUICK = ("--recipe", "cnn-fast", "--set", "epochs=8", "--set", "batch=32")


def test_trains_scores_saves_and_exports(run):
    result = json.loads(run("train", "glyphs.zip", *QUICK, "--out", "new/m.safetensors", "--json"))
    assert result["accuracy"] > 0.9
    assert result["train_seconds"] == load_model("new/m.safetensors").provenance.train_seconds
    assert "(N, 1, 20, 20)" in run("export", "new/m.safetensors", "--out", "m.onnx")
    assert onnxruntime.InferenceSession("m.onnx").get_outputs()[0].shape[1] == 4


def test_settings_seed_and_per_class_reach_the_model(run):
    settings = ["--set", "maps=8", "--set", "hidden = auto", "--set", "learning-rate=5e-2"]
    options = ["--per-class", "3", "--seed", "7", "--out", "m"]
    assert "Test accuracy" in run("train", "glyphs.zip", *QUICK, *settings, *options)
    model = load_model("m")
    config = model.classifier.config
    assert (config.maps, config.hidden, config.learning_rate) == ((8,), 128, 0.05)
    assert (len(model.seen), model.provenance.seed) == (12, 7)


def test_start_from_keeps_the_architecture(run):
    run("train", "glyphs.zip", *QUICK, "--set", "maps=6,12", "--out", "first")
    run("train", "glyphs.zip", *QUICK, "--start-from", "first", "--out", "second")
    assert load_model("second").classifier.config.maps == (6, 12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipe", "cnm"], "no recipe 'cnm'"),
        (["--set", "epochs"], "KEY=VALUE"),
        (["--set", "epoch=3"], "no setting 'epoch'"),
        (["--set", "epochs=many"], "cnn-fast.epochs"),
        (["--per-class", "0"], "--per-class"),
        (["--start-from", "nothing"], "nothing is no file"),
        (["--set", "learning_rate=1000"], "diverged"),
        (["--out", "."], "not a plain file"),
        (["--out", "glyphs.zip"], "also an input"),
        (["--out", "old/m"], "old"),
    ],
)
def test_a_mistake_gives_one_line_and_harms_no_file(run, tmp_path, arguments, message):
    (tmp_path / "old").write_text("an earlier model")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    line = run("train", "glyphs.zip", *QUICK, "--out", "old", *arguments)
    assert line.startswith("ocrsite: ")
    assert message in line
    assert "\n" not in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_recipes_lists_names_and_settings(run):
    assert "cnn-best" in {row["recipe"] for row in json.loads(run("recipes", "--json"))}
    assert "12,24" in run("recipes", "thesis-cnn")
