"""What lies behind one point: a model's confusion matrix there, and the images that it failed."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from django.core.paginator import Paginator

from ocrsite.figures.confusion import confusion_figure
from ocrsite.ml.arrays import Integers
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.errors import InputError
from ocrsite.ml.evaluation import confusion_matrix, match_classes
from ocrsite.ml.robustness.plan import Point
from ocrsite.ml.robustness.reportfile import ReportFile
from ocrsite.ml.robustness.results import Results
from ocrsite.ml.robustness.scoring import aligned
from ocrsite.ml.robustness.stimuli import Stimuli

FAILURES_A_PAGE = 48
MOST_MATRIX_CLASSES = 400


@dataclass(frozen=True)
class Target:
    """An address in a report: `point/model`, then at will `/true class/answer/page`."""

    point: Point
    model: int
    truth: int | None = None
    answer: int | None = None
    page: int = 1

    @classmethod
    def parse(cls, text: str, results: Results) -> Self:
        key, *numbers = text.split("/")
        try:
            model, truth, answer, page = (
                int(part) if part else None for part in numbers + [""] * (4 - len(numbers))
            )
            point = results.plan.points[key]
        except KeyError, ValueError:
            raise InputError("This report has no such point.") from None
        classes = (None, *range(len(results.classes)))
        if model is None or model not in results.models or not {truth, answer} <= {*classes}:
            raise InputError("This report has no such model or class.")
        return cls(point, model, truth, answer, page or 1)

    def at_page(self, page: int) -> str:
        parts = (self.point.key, self.model, self.truth, self.answer, page)
        return "/".join("" if part is None else str(part) for part in parts)


class Evidence:
    """A report beside its dataset, from which any image that a model saw can be made again."""

    def __init__(self, report: ReportFile, dataset: Dataset) -> None:
        self.report = report
        self.results = results = report.results
        self.stimuli = Stimuli(dataset, report.test, report.sample, results.plan.seed)
        self.views = [self.stimuli.seen_by(entrant.form) for entrant in results.entrants]
        self._from_dataset = match_classes(dataset.classes, results.classes)

    def context(
        self,
        target: Target,
        *,
        per_page: int = FAILURES_A_PAGE,
        most_classes: int = MOST_MATRIX_CLASSES,
    ) -> dict[str, Any]:
        """For `robustness/report/point.html`. Past `most_classes`, there is no matrix."""
        results, point, classes = self.results, target.point, self.results.classes
        truth = self._from_dataset[self.stimuli.truth(point)]
        answers = aligned(truth, self.report.answers(point)[target.model])
        page = Paginator(_failures(truth, answers, target), per_page).get_page(target.page)
        places = np.asarray(page.object_list)
        images = self.views[target.model].images(point, self.stimuli.shown(point)[places])
        tally, matrix = results.at(point), None
        if len(classes) <= most_classes:
            counts = confusion_matrix(truth.ravel(), answers.ravel(), len(classes))
            matrix = confusion_figure(counts, classes)

        def names(labels: Integers) -> str:
            return "+".join(classes[label] for label in labels)

        return {
            "target": target,
            "title": results.plan.describe(point),
            "models": [(results.entrants[m].name, tally.accuracy(m)) for m in results.models],
            "images": tally.images,
            "interval": tally.interval(target.model),
            "matrix": matrix,
            "only_truth": None if target.truth is None else classes[target.truth],
            "only_answer": None if target.answer is None else classes[target.answer],
            "page": page,
            "previous": page.has_previous() and target.at_page(page.number - 1),
            "next": page.has_next() and target.at_page(page.number + 1),
            "failures": [
                (image, names(truth[place]), names(answers[place]))
                for image, place in zip(images, places, strict=True)
            ],
        }


def _failures(truth: Integers, answers: Integers, target: Target) -> Integers:
    """The places of the images with a wrong answer, of the kind that the target asks for."""
    wrong = truth != answers
    if target.truth is not None:
        wrong &= truth == target.truth
    if target.answer is not None:
        wrong &= answers == target.answer
    return np.flatnonzero(wrong.any(axis=1))
