from functools import lru_cache

from apps.common.files import arrays_load
from apps.datasets.models import DatasetVersion
from ocrsite.ml.health.findings import Findings, from_arrays


def findings_of(version: DatasetVersion) -> Findings:
    """Every kind of finding, or none while the check-up has not finished."""
    checkup = getattr(version, "checkup", None)
    return _open(checkup.findings.name) if checkup and checkup.findings else {}


@lru_cache(maxsize=8)
def _open(name: str) -> Findings:
    return from_arrays(arrays_load(name))
