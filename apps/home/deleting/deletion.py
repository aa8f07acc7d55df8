"""What deleting a thing would take and break, for its confirmation to list."""

from dataclasses import dataclass
from functools import cached_property

from django.apps import apps
from django.db.models import CharField, Model, Q, QuerySet
from django.db.models.functions import Cast

from apps.classify.models import Batch
from apps.datasets.editing.models import DraftStep
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.experiments.models import Comment, Experiment, Run
from apps.home.deleting.cascade import Rows, cascade
from apps.jobs.models import Job
from apps.robustness.models import Report
from apps.teams.models import User
from apps.teams.secrets import secret_hash
from apps.zoo.models import ModelEvaluation, ZooModel

Deletable = TeamDataset | Experiment | ZooModel | Report
KINDS: dict[str, type[Deletable]] = {
    "dataset": TeamDataset,
    "experiment": Experiment,
    "model": ZooModel,
    "report": Report,
}
NOUNS: dict[type[Model], str] = {
    DatasetVersion: "version",
    DraftStep: "unsaved edit",
    Experiment: "experiment",
    Run: "run",
    Comment: "comment",
    ZooModel: "model",
    ModelEvaluation: "evaluation",
    Report: "report",
    apps.get_model("sharing.Link"): "sharing link",
}
"""What a confirmation counts. Other rows are parts of these, and mean nothing without them."""
MOST_NAMED = 8


@dataclass(frozen=True)
class Group:
    noun: str
    rows: Rows

    @cached_property
    def ids(self) -> list[str]:
        # As text, since making thousands of UUID objects would take longer than finding them.
        return sorted(self.rows.values_list(Cast("pk", CharField()), flat=True))

    @cached_property
    def named(self) -> list[Model]:
        """The newest few, if they are things that have names."""
        if self.rows.model not in (*KINDS.values(), Job):
            return []
        return list(self.rows.select_related("created_by").order_by("-created_at")[:MOST_NAMED])

    @property
    def unnamed(self) -> int:
        return len(self) - len(self.named)

    def __len__(self) -> int:
        return len(self.ids)


class Deletion:
    """That of `thing` and, `with_models`, of the models that were trained in it or on it."""

    def __init__(self, thing: Deletable, *, with_models: bool = False) -> None:
        self.thing, self.with_models = thing, with_models
        self.its_models = Group("model", _models_from(thing))
        itself = type(thing).objects.filter(pk=thing.pk)
        self.roots: list[Rows] = [self.its_models.rows, itself] if with_models else [itself]
        self._rows = cascade(*self.roots)

    def rows(self, model: type[Model]) -> Rows:
        """Those that would go."""
        return self._rows.get(model, model._base_manager.none())

    @cached_property
    def taken(self) -> list[Group]:
        others = {model: noun for model, noun in NOUNS.items() if model is not type(self.thing)}
        return [group for model in others if (group := Group(others[model], self.rows(model)))]

    @cached_property
    def cancelled(self) -> Group:
        return Group("unfinished job", self.rows(Job).filter(status__in=Job.ACTIVE))

    @cached_property
    def stranded(self) -> Group:
        """Jobs that stay, but need a model that goes, and so could no longer finish."""
        models = self.rows(ZooModel)
        needy = Job.objects.filter(
            Q(pk__in=Run.objects.filter(start_from__in=models).values("job"))
            | Q(pk__in=Report.objects.filter(entries__model__in=models).values("job"))
            | Q(pk__in=Batch.objects.filter(model__in=models).values("job"))
        )
        return Group("job", needy.exclude(status=Job.Status.DONE).exclude(pk__in=self.rows(Job)))

    @cached_property
    def reports_kept(self) -> Group:
        """Finished reports that measured a model that goes. They keep their numbers."""
        reports = Report.objects.filter(entries__model__in=self.rows(ZooModel)).exclude(file="")
        kept = Report.objects.filter(pk__in=reports).exclude(pk__in=self.rows(Report))
        return Group("report", kept)

    @property
    def fingerprint(self) -> str:
        """Changes whenever something else would be taken or broken."""
        return secret_hash(
            repr([(group.noun, group.ids) for group in (*self.taken, self.stranded)])
        )

    def is_all_made_by(self, user: User) -> bool:
        things = (self.rows(model) for model in KINDS.values())
        return not any(rows.exclude(created_by=user).exists() for rows in things)


def _models_from(thing: Deletable) -> QuerySet[ZooModel]:
    if isinstance(thing, TeamDataset):
        return ZooModel.objects.filter(version__in=thing.versions.all())
    if isinstance(thing, Experiment):
        return ZooModel.objects.filter(pk__in=thing.runs.values("model"))
    return ZooModel.objects.none()
