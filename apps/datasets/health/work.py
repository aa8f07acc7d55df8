from apps.common.files import arrays_store
from apps.datasets.versions import version_open
from apps.jobs.attempts import Attempt
from apps.jobs.handlers import handler
from ocrsite.ml.health.checkup import examine
from ocrsite.ml.health.findings import as_arrays, tally


@handler("checkup")
def checkup_run(attempt: Attempt) -> None:
    checkup = attempt.job.checkup
    data = version_open(checkup.version)
    findings = examine(data, attempt.report)
    checkup.findings = arrays_store(**as_arrays(findings))
    checkup.counts = tally(findings, data)
    with attempt.finishing():
        checkup.save()
