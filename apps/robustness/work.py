import tempfile

from django.conf import settings

from apps.common.files import file_path, file_store
from apps.datasets.versions import version_open
from apps.jobs.attempts import Attempt
from apps.jobs.handlers import handler
from apps.robustness.models import Entry
from ocrsite.ml import load_model
from ocrsite.ml.dataset import Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.model import TrainedModel
from ocrsite.ml.robustness.measuring import measure
from ocrsite.ml.robustness.plan import Plan, Point
from ocrsite.ml.robustness.results import Results
from ocrsite.ml.tensors import best_device
from ocrsite.reports.charts import live_marks


@handler("report")
def report_measure(attempt: Attempt) -> None:
    def tell(results: Results, point: Point) -> None:
        attempt.report(results.fraction, plan.describe(point), **live_marks(results, point))

    report = attempt.job.report
    plan, dataset = Plan.model_validate(report.plan), version_open(report.version)
    attempt.report(0, "Opening the models")
    models = [(entry.name, _load(entry)) for entry in report.entries.select_related("model")]
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
        measure(models, dataset, dataset.indices(Split.TEST), plan, file, tell)
        report.file = file_store(file, ".npz")
    with attempt.finishing():
        report.save(update_fields=["file"])


def _load(entry: Entry) -> TrainedModel:
    """A copy of its own, since the zoo's cached one must stay on the CPU."""
    if not entry.model:
        raise InputError(f"The model “{entry}” has been deleted.")
    model = load_model(file_path(entry.model.file.name))
    model.classifier.to(best_device())
    return model
