from uuid import UUID

import numpy as np
from django.http import HttpResponse

from apps.datasets.editing.selectors import draft_of
from apps.datasets.explore.frame import find_version, render_tab
from apps.datasets.explore.tiles import tiles
from apps.datasets.health.selectors import findings_of
from apps.datasets.health.wording import WORDING
from apps.datasets.versions import version_open
from apps.teams.access import Request
from ocrsite.ml.health.findings import Fault

PREVIEW_IMAGES = 14


def version_health(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk)
    data = version_open(version)
    draft = draft_of(version, request.user)
    decided = [*draft.relabel, *draft.remove]
    found, sound = [], []
    for fault, finding in findings_of(version).items():
        if not finding:
            sound.append(WORDING[fault])
            continue
        places = np.arange(len(finding))
        if fault == Fault.IMBALANCE:
            places = np.flatnonzero(np.diff(finding.groups, prepend=-1))
        shown = finding.images[places[:PREVIEW_IMAGES]]
        found.append(
            {
                "fault": fault,
                "wording": WORDING[fault],
                "count": version.checkup.counts[fault],
                "tiles": tiles(data, shown, draft, finding),
                "is_fixed": np.isin(finding.images[finding.at_fault(data)], decided).all(),
            }
        )
    return render_tab(request, version, "health", {"found": found, "sound": sound}, draft)
