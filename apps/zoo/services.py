"""What users do with the zoo. PyTorch loads only when a model file has to be opened."""

from typing import IO

from django.db import transaction

from apps.common.files import releasing_unclaimed
from apps.datasets.models import DatasetVersion
from apps.jobs.models import Queue
from apps.jobs.services import job_enqueue
from apps.teams.access import require_role
from apps.teams.models import Role, Team, User
from apps.zoo.models import ModelEvaluation, OnnxExport, ZooModel
from apps.zoo.store import model_open, model_store
from ocrsite.ml import load_model
from ocrsite.ml.errors import InputError

MOST_FILE_BYTES = 2**30
MOST_NAME_LENGTH = 200


def model_upload(*, team: Team, user: User, name: str, file: IO[bytes]) -> ZooModel:
    """Add a model file from any installation; a foreign or damaged one raises `InputError`."""
    from ocrsite.ml import modelfile

    require_role(user=user, team=team, at_least=Role.MEMBER)
    if file.seek(0, 2) > MOST_FILE_BYTES:
        raise InputError(f"A model file can be at most {MOST_FILE_BYTES // 2**30} GiB.")
    file.seek(0)
    with releasing_unclaimed():
        model = model_store(modelfile.loads(file.read()))
        model.team, model.created_by = team, user
        model.name = _tidy(name.removesuffix(".safetensors"))
        model.save()
    return model


def built_in_models_add(*, team: Team, **signal: object) -> None:
    from ocrsite.ml.modelfile import BUILT_IN

    for path in sorted(BUILT_IN.glob("*.safetensors")):
        model = model_store(load_model(path))
        model.team, model.name, model.built_in = team, path.stem, True
        model.save()


def model_rename(*, model: ZooModel, user: User, name: str) -> None:
    require_role(user=user, team=model.team, at_least=Role.MEMBER)
    model.name = _tidy(name)
    model.save(update_fields=["name"])


@transaction.atomic
def evaluation_start(
    *, model: ZooModel, version: DatasetVersion, user: User, every_image: bool = False
) -> ModelEvaluation:
    """Score the model on the test split or, if there is none or on request, on every image."""
    require_role(user=user, team=model.team, at_least=Role.MEMBER)
    if version.team_id != model.team_id:
        raise InputError("The model and the dataset must be of one team.")
    if set(model.classes).isdisjoint(version.classes):
        raise InputError(f"{version} has none of this model's classes, going by their exact names.")
    evaluation = ModelEvaluation(
        team=model.team,
        created_by=user,
        model=model,
        version=version,
        every_image=every_image or not version.test_images,
    )
    evaluation.job = job_enqueue(
        team=model.team,
        user=user,
        kind="evaluation",
        queue=Queue.QUICK,
        title=f"Evaluate {evaluation}",
        url=evaluation.get_absolute_url(),
    )
    evaluation.save()
    return evaluation


def onnx_export_start(*, model: ZooModel, user: User) -> None:
    """A model is exported once, however often this is called."""
    require_role(user=user, team=model.team, at_least=Role.MEMBER)
    if not model_open(model).classifier.exports_to_onnx:
        raise InputError(f"A {model.family} model has no ONNX form.")
    with transaction.atomic():
        ZooModel.objects.select_for_update().get(pk=model.pk)
        if not OnnxExport.objects.filter(model=model).exists():
            job = job_enqueue(
                team=model.team,
                user=user,
                kind="onnx",
                queue=Queue.QUICK,
                title=f"Export {model} to ONNX",
                url=model.get_absolute_url(),
            )
            OnnxExport.objects.create(model=model, job=job)


def _tidy(name: str) -> str:
    if not (name := " ".join(name.replace("\0", "").split())):
        raise InputError("A model needs a name.")
    return name[:MOST_NAME_LENGTH]
