from apps.datasets.versions import version_open
from apps.experiments.answers import answers_store
from apps.experiments.models import Run
from apps.experiments.monitor import RunMonitor
from apps.experiments.selectors import start_of
from apps.experiments.signals import run_finished
from apps.jobs.attempts import Attempt
from apps.jobs.handlers import handler
from apps.zoo.scores import scores_store
from apps.zoo.store import model_open, model_store
from ocrsite.ml.comparison import Answers
from ocrsite.ml.dataset import Split
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.families import find_recipe
from ocrsite.ml.training import train


@handler("run")
def run_train(attempt: Attempt) -> None:
    run = Run.objects.select_related("experiment__version__dataset").get(job=attempt.job)
    start = start_of(run)
    version = run.experiment.version
    dataset = version_open(version)
    monitor = RunMonitor(attempt)
    trained = train(
        dataset,
        find_recipe(run.recipe).with_settings(run.settings),
        seed=run.seed,
        per_class=run.per_class,
        start_from=model_open(start) if start else None,
        monitor=monitor,
    )

    attempt.report(1, "Scoring the test images")
    evaluation = evaluate(trained, dataset, dataset.indices(Split.TEST))
    answers = Answers.of(evaluation.scores, dataset)
    model = model_store(trained)
    results = {
        "curves": monitor.curves(),
        "scores": scores_store(evaluation.scores),
        "answers": answers_store(answers),
        "test_key": answers.test_key(dataset),
        "tested": len(answers),
        "left_out": version.test_images - len(answers),
        "accuracy": evaluation.scores.accuracy,
        "validation_accuracy": trained.provenance.validation_accuracy,
        "train_seconds": trained.provenance.train_seconds,
        "images_per_s": evaluation.images_per_s,
        "size_bytes": model.size_bytes,
    }
    model.team_id, model.created_by_id, model.version = run.team_id, run.created_by_id, version
    model.name, model.accuracy = f"{run} on {version.dataset}"[:200], evaluation.scores.accuracy
    with attempt.finishing():
        model.save()
        # An UPDATE of these alone, since the run may have been renamed meanwhile.
        Run.objects.filter(pk=run.pk).update(model=model, **results)
        run.refresh_from_db()
        run_finished.send(Run, run=run)
