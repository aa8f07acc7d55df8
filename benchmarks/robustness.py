"""Reports on MNIST's test images: their time, the models' share of it, and their memory."""

import io
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Result, median_s, ocrsite, real_data
from ocrsite.ml import modelfile
from ocrsite.ml.dataset import Split
from ocrsite.ml.families import find_recipe
from ocrsite.ml.readers import read_dataset
from ocrsite.ml.robustness import measuring
from ocrsite.ml.robustness.presets import make_plan
from ocrsite.ml.training import train


def measure() -> Iterator[Result]:
    folder = real_data() / "mnist"
    mnist = read_dataset([folder]).dataset
    # How long a network has trained makes no difference to how fast it answers.
    recipe = find_recipe("cnn").with_settings({"epochs": 5})
    cnns = [("cnn", train(mnist, recipe, seed=seed, per_class=50)) for seed in range(3)]
    test, plan = mnist.indices(Split.TEST), make_plan("quick", 28)
    quick_s = median_s(lambda: measuring.measure(cnns, mnist, test, plan, io.BytesIO()), 3)
    yield Result("quick report of three CNNs", quick_s, "s", at_most=10)

    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "cnn.safetensors")
        model.write_bytes(modelfile.dumps(cnns[0][1]))
        command = ("robustness", model, folder, "--json")
        yield Result("the command: protocol, one CNN", ocrsite(*command).seconds, "s")
        coarse = ocrsite(*command, "--preset", "quick", "--images", len(test))
        full = ocrsite(*command, "--preset", "full")
    times = json.loads(full.output)
    yield Result("full report of one CNN", times["seconds"], "s")
    yield Result("the CNN's share", times["model_seconds"] / times["seconds"], "", at_least=0.8)
    yield Result(
        f"peak memory at {len(make_plan('full', 28).points)} points",
        full.peak_mb,
        "MB",
        at_most=round(1.05 * coarse.peak_mb),
        peer=f"{coarse.peak_mb:.0f} MB at {len(plan.points)}",
    )
