"""Fedyaev and Makhno's three tables and their distortions, for their network and for our best."""

from apps.experiments.plans import RunPlan
from apps.home.papers.paper import ACCURACY, MNIST, Paper, Row, Table

THEIRS, OURS, CLASSIC = "neocognitron-paper", "neocognitron", "neocognitron-classic"
CLEAN = 0.98
SECONDS_BY_ALPHA = {0.05: 94, 0.1: 91, 0.25: 102, 0.5: 129}
ACCURACY_BY_IMAGES = {100: 0.9, 200: 0.93, 300: 0.96, 400: 0.97, 500: CLEAN}
ACCURACY_BY_TRIAL = {"scale": 0.92, "shift": 1.0, "noise": 0.94, "rotation": 0.79, "overlay": None}


def _plan(recipe: str, images: int = 500, **settings: object) -> RunPlan:
    return RunPlan(recipe, settings, per_class=images // MNIST.classes)


def _table(title: str, note: str, rows: list[Row]) -> Table:
    return Table(title, note, MNIST, ACCURACY, rows)


PAPER = Paper(
    slug="neocognitron",
    title="The R-neocognitron",
    source="Fedyaev and Makhno",
    summary=f"The paper trains on 500 handwritten digits and tests under distortion. {THEIRS} is "
    f"its network, and {OURS} is our best. The paper used ETL-1, not MNIST, and gives no ranges "
    "for its distortions, so its figures are indicative. The runs take about five minutes on two "
    "cores.",
    button="Reproduce the paper",
    tables=[
        _table(
            "How the inhibitory cell learns",
            f"Table 1, with {THEIRS}.",
            [
                Row("Method 1: from the field’s centre", _plan(THEIRS, inhibition="centre"), 0.84),
                Row("Method 2: from the whole field", _plan(THEIRS), CLEAN),
            ],
        ),
        _table(
            "Learning rate",
            f"Table 2, with {THEIRS}. The paper finds that α changes the time and not the "
            "accuracy. Here a cell’s steps are summed at once, so their number costs no time.",
            [
                Row(
                    f"α = {alpha:.2f}",
                    # The recipe's own α needs no run of its own.
                    _plan(THEIRS) if alpha == 0.1 else _plan(THEIRS, alpha=alpha),
                    CLEAN,
                    paper_seconds=seconds,
                )
                for alpha, seconds in SECONDS_BY_ALPHA.items()
            ],
        ),
        _table(
            "Training images",
            "Table 3. Each run takes the first images of each class.",
            [
                Row(f"{recipe}, {images} images", _plan(recipe, images), accuracy)
                for recipe in (THEIRS, OURS)
                for images, accuracy in ACCURACY_BY_IMAGES.items()
            ],
        ),
        _table(
            "Distortions",
            "Scale 0.7 to 1.3, shifts of up to 4 pixels, 20% noise, and turns of up to 70°. Of "
            "two overlaid digits both must be named, which the paper says that its network fails.",
            [
                *(
                    Row(f"{recipe}, {trial}", _plan(recipe), accuracy, trial)
                    for recipe in (THEIRS, OURS)
                    for trial, accuracy in ACCURACY_BY_TRIAL.items()
                ),
                Row(f"{CLASSIC}, rotation", _plan(CLASSIC), None, "rotation"),
            ],
        ),
    ],
)
