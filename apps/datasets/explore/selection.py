"""Which of a version's images an address stands for."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from django import forms
from django.http import QueryDict
from django.utils.http import urlencode

from apps.common.errors import ConflictError
from apps.common.forms import cleaned
from apps.datasets.health.selectors import findings_of
from apps.datasets.models import DatasetVersion
from apps.datasets.versions import version_open
from ocrsite.ml.arrays import Integers
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.health.findings import Fault, Finding

MOST_LISTED_IMAGES = 1000
"""An address that lists more would be too long for common proxies."""


class FilterForm(forms.Form):
    label = forms.CharField(required=False, strip=False)
    split = forms.ChoiceField(required=False, choices=[(s.name.lower(),) * 2 for s in Split])
    finding = forms.ChoiceField(required=False, choices=[(fault.value,) * 2 for fault in Fault])
    images = forms.RegexField(r"^[0-9]{1,9}(-[0-9]{1,9})*\Z", required=False)


@dataclass(frozen=True, eq=False)
class Selection:
    """`images` pass every filter and `among` all but class and split, in the order to show them."""

    data: Dataset
    among: Integers
    images: Integers
    finding: Finding | None
    filters: dict[str, str]

    @classmethod
    def of(cls, version: DatasetVersion, query: QueryDict) -> Self:
        filters = cleaned(FilterForm(query))
        data = version_open(version)
        finding = _finding(version, Fault(filters["finding"])) if filters["finding"] else None
        if finding is not None:
            images = finding.images
        elif filters["images"]:
            images = np.array(list(dict.fromkeys(map(int, filters["images"].split("-")))))
            images = images[images < len(data)]
        else:
            images = np.arange(len(data))
        among = images
        if label := filters["label"]:
            if label not in data.classes:
                raise InputError(f"Version {version.number} has no class “{label}”.")
            images = images[data.labels[images] == data.classes.index(label)]
        if filters["split"]:
            images = images[data.split[images] == Split[filters["split"].upper()]]
        return cls(data, among, images, finding, filters)


def gallery_url(version: DatasetVersion, images: Iterable[int], suggestion: str = "") -> str:
    """The gallery of just these images, ready to relabel them as `suggestion`."""
    query = {"images": "-".join(map(str, islice(images, MOST_LISTED_IMAGES))), "to": suggestion}
    return f"{version.get_absolute_url()}?{urlencode(query)}"


def _finding(version: DatasetVersion, fault: Fault) -> Finding:
    if not (findings := findings_of(version)):
        raise ConflictError("This version's health has not been checked yet.")
    return findings[fault]
