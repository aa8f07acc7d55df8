"""A run's answers as a stored file, which is small whatever the number of classes."""

from functools import lru_cache

from apps.common.files import arrays_load, arrays_store
from apps.experiments.models import Run
from ocrsite.ml.comparison import Answers


def answers_store(answers: Answers) -> str:
    return arrays_store(**{name: getattr(answers, name) for name in Answers.ARRAYS})


def answers_open(run: Run) -> Answers:
    return _open(run.answers.name, tuple(run.experiment.version.classes))


@lru_cache(maxsize=64)
def _open(name: str, classes: tuple[str, ...]) -> Answers:
    return Answers(classes, **arrays_load(name))
