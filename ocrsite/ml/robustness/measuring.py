"""Scoring models at every point of a plan, all on the same images."""

import io
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import IO

import numpy as np

from ocrsite.ml.arrays import Integers, Mask, Pixels
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.evaluation import IMAGES_BETWEEN_REPORTS, fair_test, match_classes
from ocrsite.ml.model import TrainedModel
from ocrsite.ml.robustness import scoring
from ocrsite.ml.robustness.plan import CLEAN, Plan, Point, Sweep
from ocrsite.ml.robustness.presets import make_plan
from ocrsite.ml.robustness.reportfile import ReportWriter
from ocrsite.ml.robustness.results import Entrant, Results, check_model_count, distinct_names
from ocrsite.ml.robustness.stimuli import Stimuli

OnPoint = Callable[[Results, Point], None]
"""Told of each point once it is in the results; an exception from it cancels."""


def measure(
    models: Sequence[tuple[str, TrainedModel]],
    dataset: Dataset,
    candidates: Integers,
    plan: Plan,
    file: IO[bytes],
    on_point: OnPoint = lambda results, point: None,
) -> Results:
    """Score named models on those `candidates` that test all of them fairly; write the report."""
    check_model_count(len(models))
    with closing(ReportWriter(file)) as writer:
        return _Measurement(models, dataset, candidates, plan, writer, on_point).run()


def protocol_accuracies(
    model: TrainedModel, dataset: Dataset, candidates: Integers, seed: int = 0
) -> dict[str, float]:
    """One model's accuracy on clean images and in each of the protocol's trials."""
    plan = make_plan("protocol", min(dataset.images.shape[1:]), ranges={}, seed=seed)
    return measure([("model", model)], dataset, candidates, plan, io.BytesIO()).protocol(0)


class _Measurement:
    def __init__(
        self,
        models: Sequence[tuple[str, TrainedModel]],
        dataset: Dataset,
        candidates: Integers,
        plan: Plan,
        writer: ReportWriter,
        on_point: OnPoint,
    ) -> None:
        self.started = time.perf_counter()
        self.models = [model for _, model in models]
        self.writer = writer
        self.on_point = on_point
        test = fair_test(self.models, dataset, candidates)
        self.stimuli = Stimuli.for_plan(dataset, test.indices, plan, self.models[0].device)
        self.views = [self.stimuli.seen_by(model.form) for model in self.models]
        # A model may answer with a class that the dataset lacks.
        answerable = dict.fromkeys(name for model in self.models for name in model.classes)
        classes = list(dict.fromkeys(n for n in dataset.classes if n in answerable) | answerable)
        self.from_dataset = match_classes(dataset.classes, classes)
        self.from_model = [match_classes(model.classes, classes) for model in self.models]
        names = distinct_names([name for name, _ in models])
        height, width = dataset.images.shape[1:]
        self.results = Results(
            plan=self._possible(plan),
            entrants=[_entrant(n, m) for n, m in zip(names, self.models, strict=True)],
            classes=classes,
            height=height,
            width=width,
            test_images=len(test.indices),
            sampled_images=len(self.stimuli.sample),
            seen_in_training=test.seen_in_training,
            of_unknown_class=test.of_unknown_class,
        )

    def run(self) -> Results:
        results, stimuli = self.results, self.stimuli
        right_when_clean = self._compare(CLEAN)[:, np.searchsorted(stimuli.test, stimuli.sample)]
        readers = right_when_clean.sum(axis=0)
        for sweep in results.plan.sweeps:
            self._sweep(sweep, legible=np.flatnonzero(readers == readers.max()))
        for trial in results.plan.trials:
            self._compare(trial.point)
        for key, point in results.plan.points.items():
            if key not in results.tallies:
                self._score(point)
        results.seconds = time.perf_counter() - self.started
        self.writer.finish(results, stimuli.test, stimuli.sample)
        return results

    def _possible(self, plan: Plan) -> Plan:
        can_show = self.stimuli.can_show
        sweeps = tuple(sweep for sweep in plan.sweeps if all(map(can_show, sweep.points)))
        trials = tuple(trial for trial in plan.trials if can_show(trial.point))
        return Plan.model_validate(dict(plan) | {"sweeps": sweeps, "trials": trials})

    def _compare(self, point: Point) -> Mask:
        right = self._score(point)
        self.results.contests[point.key] = scoring.point_contest(right)
        return right

    def _sweep(self, sweep: Sweep, legible: Integers) -> None:
        """The example under its curve is the `legible` image that suffers as the median does."""
        stimuli = self.stimuli
        distorted = [point for point in sweep.points if point != CLEAN]
        times_right = np.zeros((len(self.models), len(stimuli.sample)), np.int64)
        for point in distorted:
            times_right += self._score(point)
        self.results.contests[sweep.name] = scoring.sweep_contest(times_right, len(distorted))
        by_harm = legible[np.argsort(times_right.sum(axis=0)[legible], kind="stable")]
        example = stimuli.sample[by_harm[[len(by_harm) // 2]]]
        examples = [stimuli.images(point, example) for point in sweep.points]
        self.writer.add_examples(sweep, np.concatenate(examples))

    def _score(self, point: Point) -> Mask:
        """Record every model's answers at a point, and return which were right (M, N)."""
        truth = self.from_dataset[self.stimuli.truth(point)]
        images = {view: view.images(point) for view in set(self.views)}
        answers = np.stack(
            [self._ask(m, images[view], truth.shape[1]) for m, view in enumerate(self.views)]
        )
        right = scoring.is_right(truth, answers)
        self.writer.add_answers(point, answers)
        tally = scoring.tally(truth[:, 0], right, len(self.results.classes))
        self.results.tallies[point.key] = tally
        self.on_point(self.results, point)
        return right

    def _ask(self, model: int, images: Pixels, count: int) -> Integers:
        """In the batches of `evaluate`, so that clean accuracy equals a run's to the last bit."""
        answers = []
        for start in range(0, len(images), IMAGES_BETWEEN_REPORTS):
            started = time.perf_counter()
            scores = self.models[model].probabilities(images[start:][:IMAGES_BETWEEN_REPORTS])
            self.results.model_seconds += time.perf_counter() - started
            answers.append(scoring.top_answers(scores, count))
        return self.from_model[model][np.concatenate(answers)]


def _entrant(name: str, model: TrainedModel) -> Entrant:
    classifier = model.classifier
    return Entrant(
        name=name,
        family=classifier.title,
        recipe=model.provenance.recipe,
        form=model.form,
        training_images=classifier.size.images,
        trained_with=classifier.trained_with(),
        built_in=classifier.built_in(),
    )
