import numpy as np

from apps.common.files import file_store
from apps.datasets.versions import version_open
from apps.jobs.attempts import Attempt
from apps.jobs.handlers import handler
from apps.zoo.scores import scores_store
from apps.zoo.store import model_open
from ocrsite.ml.dataset import Split
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.onnx_export import to_onnx


@handler("evaluation")
def evaluation_run(attempt: Attempt) -> None:
    row = attempt.job.evaluation
    data = version_open(row.version)
    candidates = np.arange(len(data)) if row.every_image else data.indices(Split.TEST)
    result = evaluate(model_open(row.model), data, candidates, attempt.report)
    row.scores = scores_store(result.scores)
    row.images, row.right = len(result.scores.labels), int(result.scores.right.sum())
    row.seen_in_training = result.test.seen_in_training
    row.of_unknown_class = result.test.of_unknown_class
    with attempt.finishing():
        row.save()


@handler("onnx")
def onnx_export_run(attempt: Attempt) -> None:
    export = attempt.job.onnx
    export.file = file_store(to_onnx(model_open(export.model)), ".onnx")
    with attempt.finishing():
        export.save()
