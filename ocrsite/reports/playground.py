"""One image under any mix of distortions, as the context of `robustness/playground.html`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.model import TrainedModel
from ocrsite.ml.robustness.plan import CLEAN, Point
from ocrsite.ml.robustness.scoring import top_answers
from ocrsite.ml.splits import count_off
from ocrsite.reports.point import Evidence

CHOICES = 10
RUNNERS_UP = 2


def playground_context(
    evidence: Evidence,
    models: Sequence[TrainedModel | None],
    place: int,
    severities: Mapping[str, float],
) -> dict[str, Any]:
    """`place` counts through the sample, the classes taking turns. A deleted model is `None`."""
    stimuli, dataset = evidence.stimuli, evidence.stimuli.dataset
    labels = dataset.labels[stimuli.sample]
    in_turns = stimuli.sample[np.lexsort((labels, count_off(labels)))]
    place %= len(in_turns)
    first = place - place % CHOICES
    choices = in_turns[first : first + CHOICES]
    # The pen comes first, or it would thicken the noise too.
    steps = sorted(severities.items(), key=lambda step: step[0] != "thickness")
    point = Point(tuple(step for step in steps if stimuli.can_show(Point((step,)))))
    shown = {view: view.images(point, in_turns[[place]]) for view in {stimuli, *evidence.views}}
    truth = dataset.classes[dataset.labels[in_turns[place]]]
    return {
        "place": place,
        "next": (first + len(choices)) % len(in_turns),
        "choices": [
            (first + offset, pixels, dataset.classes[dataset.labels[choices[offset]]])
            for offset, pixels in enumerate(stimuli.images(CLEAN, choices))
        ],
        "pixels": shown[stimuli][0],
        "truth": truth,
        "entrants": [
            {"name": entrant.name, **(_answer(model, shown[view]) if model else {})}
            for entrant, model, view in zip(
                evidence.results.entrants, models, evidence.views, strict=True
            )
        ],
    }


def _answer(model: TrainedModel, image: Pixels) -> dict[str, object]:
    probabilities, angles = model.probabilities(image), model.angles_deg(image)
    best, *others = (
        (model.classes[label], float(probabilities[0, label]))
        for label in top_answers(probabilities, 1 + RUNNERS_UP)[0]
    )
    return {
        "answer": best[0],
        "confidence": best[1],
        "others": others,
        "angle_deg": None if angles is None else round(float(angles[0])),
    }
