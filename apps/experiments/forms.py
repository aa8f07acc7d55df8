import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict

from apps.datasets.models import DatasetVersion
from apps.experiments.models import Comment, Experiment, Run
from apps.experiments.plans import MOST_RUNS, RunPlan, plans_expand
from apps.experiments.recipe_forms import SettingsForm, SweepForm
from apps.teams.models import Team
from apps.zoo.models import ZooModel

if TYPE_CHECKING:
    from ocrsite.ml.families import Recipe

LARGEST_SEED = 2**31 - 100
MOST_PER_CLASS = 10**7
MOST_LISTED = 100
PAPER_PREFIXES = ("thesis-", "lecture-")


@dataclass(frozen=True, eq=False)
class RecipeChoice:
    """A recipe on the form. Its own forms load when the user opens them."""

    recipe: Recipe
    data: QueryDict | None
    is_ticked: bool

    @cached_property
    def was_opened(self) -> bool:
        names = [*type(self.recipe.config).model_fields, "sweep-setting0"]
        return any(f"{self.recipe.name}-{name}" in (self.data or ()) for name in names)

    @cached_property
    def settings(self) -> SettingsForm:
        return SettingsForm(self.recipe, self.data if self.was_opened else None)

    @cached_property
    def sweep(self) -> SweepForm:
        return SweepForm(self.recipe, self.data if self.was_opened else None)


class ExperimentForm(forms.Form):
    version = forms.ModelChoiceField(
        DatasetVersion.objects.none(), label="Dataset", empty_label=None
    )
    name = forms.CharField(
        max_length=200,
        required=False,
        widget=forms.TextInput({"placeholder": "From the recipes and the dataset"}),
    )
    seeds = forms.IntegerField(
        min_value=1,
        max_value=50,
        required=False,
        initial=1,
        help_text="Runs of each configuration, shown as mean and spread.",
    )
    sizes = forms.CharField(
        label="Training images a class",
        required=False,
        widget=forms.TextInput({"placeholder": "all"}),
        help_text="Several, such as 10, 50, all, give a learning curve.",
    )
    samples = forms.IntegerField(
        label="Random samples",
        min_value=1,
        max_value=MOST_RUNS,
        required=False,
        help_text="Try this many random points of each sweep, in place of its whole grid.",
    )
    start_from = forms.ModelChoiceField(
        ZooModel.objects.none(),
        required=False,
        empty_label="Nothing",
        help_text="Fine-tune a CNN from the zoo.",
    )
    needs_gpu = forms.BooleanField(label="Run only on a GPU", required=False)

    def __init__(self, data: QueryDict | None, *, team: Team, query: QueryDict) -> None:
        from ocrsite.ml.families import RECIPES

        super().__init__(data, initial=query.dict())
        self._offer("version", DatasetVersion.objects.filter(team=team).select_related("dataset"))
        self._offer("start_from", ZooModel.objects.filter(team=team, family="cnn"))
        ticked = data.getlist("recipes") if data else query.getlist("recipes", ["cnn"])
        self.recipes = [RecipeChoice(r, data, r.name in ticked) for r in RECIPES.values()]
        self.from_papers = [c for c in self.recipes if c.recipe.name.startswith(PAPER_PREFIXES)]
        self.everyday = [choice for choice in self.recipes if choice not in self.from_papers]

    def _offer(self, name: str, rows: QuerySet[Any]) -> None:
        """Accept any of the rows, but list only the newest and the one that is asked for."""
        field: Any = self.fields[name]
        field.queryset = rows
        listed = list(rows.order_by("-created_at")[:MOST_LISTED])
        with suppress(ValidationError):
            if (asked := field.to_python(self[name].value())) and asked not in listed:
                listed.append(asked)
        nothing = [("", field.empty_label)] if field.empty_label else []
        field.choices = [*nothing, *((row.pk, str(row)) for row in listed)]

    def clean_sizes(self) -> list[int | None]:
        text = self.cleaned_data["sizes"].lower()
        if re.search(r"\d[, ]0\d\d", text):
            raise ValidationError("Write each number without separators: 1000, not 1,000.")
        size = forms.IntegerField(min_value=1, max_value=MOST_PER_CLASS)
        words = dict.fromkeys(re.findall(r"[^,;\s]+", text))
        return [None if word == "all" else size.clean(word) for word in words]

    def plans(self) -> list[RunPlan]:
        """The runs that a valid form asks for; raise `InputError` for bad settings."""
        data = self.cleaned_data
        return [
            plan
            for choice in self.recipes
            if choice.is_ticked
            for plan in plans_expand(
                RunPlan(
                    choice.recipe.name, choice.settings.settings(), start_from=data["start_from"]
                ),
                sweep=choice.sweep.sweep(),
                samples=data["samples"],
                sizes=data["sizes"],
                seeds=data["seeds"] or 1,
            )
        ]


class CloneForm(forms.Form):
    name = forms.CharField(
        max_length=200, required=False, widget=forms.TextInput({"placeholder": "From the settings"})
    )
    seed = forms.IntegerField(min_value=0, max_value=LARGEST_SEED)
    per_class = forms.IntegerField(
        label="Training images a class",
        min_value=1,
        max_value=MOST_PER_CLASS,
        required=False,
        widget=forms.NumberInput({"placeholder": "all"}),
    )


class ExperimentEditForm(forms.ModelForm[Experiment]):
    class Meta:
        model = Experiment
        fields = ("name", "tags", "notes")


class RunEditForm(forms.ModelForm[Run]):
    class Meta:
        model = Run
        fields = ("name", "notes")


class CommentForm(forms.ModelForm[Comment]):
    class Meta:
        model = Comment
        fields = ("text",)


class SearchForm(forms.Form):
    q = forms.CharField(max_length=200, required=False)
