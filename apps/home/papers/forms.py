from typing import Any

from django import forms

from apps.datasets.models import DatasetVersion
from apps.home.papers.paper import Data, Paper
from apps.home.papers.selectors import best_version, difference
from apps.teams.models import Team


class DatasetsForm(forms.Form):
    """A version for each of a paper's datasets, with the likeliest one chosen."""

    def __init__(self, *args: Any, team: Team, paper: Paper) -> None:
        super().__init__(*args)
        self.paper = paper
        versions = (
            DatasetVersion.objects.filter(team=team)
            .select_related("dataset")
            .order_by("dataset__name", "-number")
        )
        for data in paper.datasets:
            best = best_version(data, versions)
            self.fields[data.key] = forms.ModelChoiceField(
                versions,
                label=data.title,
                initial=best,
                required=False,
                empty_label="Leave these rows out",
                help_text="" if best and not difference(data, best) else data.advice,
            )

    def versions(self) -> dict[Data, DatasetVersion]:
        chosen = {data: self.cleaned_data[data.key] for data in self.paper.datasets}
        return {data: version for data, version in chosen.items() if version}
