"""Is A really better than B, and where?"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from django.core.paginator import Paginator

from apps.experiments.comparing.comparison import Comparison, Opened
from apps.experiments.comparing.images import with_answers
from apps.experiments.comparing.matrices import IMAGES_A_PAGE, class_order, matrix_figure
from apps.experiments.models import Run
from ocrsite.ml.arrays import Integers
from ocrsite.ml.comparison import wrong_in_all
from ocrsite.ml.setting_text import setting_text
from ocrsite.ml.statistics import SIGNIFICANCE, PairedTest, holm, mcnemar


@dataclass(frozen=True)
class Verdict:
    """`p_value` is corrected for all the pairs that the page compares."""

    first: Opened
    second: Opened
    test: PairedTest
    p_value: float

    @property
    def is_real(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def lead(self) -> int:
        return self.test.only_first - self.test.only_second

    @property
    def p_text(self) -> str:
        return "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"

    @property
    def words(self) -> str:
        better, worse = (self.first, self.second) if self.lead >= 0 else (self.second, self.first)
        if self.is_real:
            return f"{better.run} is better than {worse.run}, by more than chance would give"
        if self.lead:
            return f"{better.run} is ahead of {worse.run}, but by no more than chance could give"
        return f"{better.run} and {worse.run} make the same number of mistakes"

    def turned(self) -> Verdict:
        test = PairedTest(self.test.only_second, self.test.only_first, self.test.p_value)
        return Verdict(self.second, self.first, test, self.p_value)


def verdicts(models: list[Opened]) -> dict[tuple[Opened, Opened], Verdict]:
    """Every pair, both ways round."""
    pairs = list(combinations(models, 2))
    tests = [mcnemar(first.answers.right, second.answers.right) for first, second in pairs]
    corrected = holm([test.p_value for test in tests])
    one_way = [
        Verdict(*pair, test, p) for pair, test, p in zip(pairs, tests, corrected, strict=True)
    ]
    return {(v.first, v.second): v for each in one_way for v in (each, each.turned())}


def differences(comparison: Comparison) -> dict[str, Any]:
    models, options = comparison.paired, comparison.options
    if len(models) < 2:
        return {}
    ranked = sorted(models, key=lambda each: -(each.run.validation_accuracy or 0))
    a = next((each for each in models if each.run.pk == options.a), ranked[0])
    others = [each for each in ranked if each is not a]
    b = next((each for each in others if each.run.pk == options.b), others[0])
    all_verdicts = verdicts(models)
    return {
        "a": a,
        "b": b,
        "verdict": all_verdicts[a, b],
        "pair_count": len(all_verdicts) // 2,
        "verdict_rows": [
            (row, [all_verdicts.get((row, column)) for column in models]) for row in models
        ],
        "figure": matrix_figure(comparison, class_order(comparison), a, minus=b),
        "config_rows": config_difference(a.run, b.run),
        "only_a": _paged([a, b], np.flatnonzero(a.answers.right & ~b.answers.right), options.page),
    }


def hardest(comparison: Comparison) -> dict[str, Any]:
    """The images that all get wrong; first those on which they agree, as likely wrong labels."""
    models = comparison.paired
    places = wrong_in_all([each.answers for each in models])
    answers = np.array([each.answers.answers[places] for each in models])
    sureness = np.mean([each.answers.confidence[places] for each in models], axis=0)
    places = places[np.lexsort((-sureness, (answers != answers[0]).any(axis=0)))]
    return {"hardest": _paged(models, places, comparison.options.page)}


def config_difference(first: Run, second: Run) -> list[tuple[str, str, str]]:
    facts = [
        {
            "recipe": run.recipe,
            "dataset": str(run.experiment.version),
            "training images": run.training_images,
            "starts from": run.start_from_name or "nothing",
            "seed": run.seed,
            **run.config,
        }
        for run in (first, second)
    ]
    texts = [{name: setting_text(value) for name, value in each.items()} for each in facts]
    rows = [
        (name, texts[0].get(name, "–"), texts[1].get(name, "–")) for name in texts[0] | texts[1]
    ]
    return sorted((row for row in rows if row[1] != row[2]), key=lambda row: "–" in row)


def _paged(models: list[Opened], places: Integers, number: int) -> dict[str, Any]:
    page = Paginator(places.tolist(), IMAGES_A_PAGE).get_page(number)
    return {
        "page": page,
        "images": with_answers(models, np.array(page.object_list, np.int64)),
        "indices": models[0].answers.indices[places],
    }
