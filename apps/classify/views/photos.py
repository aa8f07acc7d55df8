"""One photo or drawing at a time, read in the web process so that it never waits for a worker."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from apps.classify.forms import MOST_MODELS, AddForm, ModelsForm, PhotoForm
from apps.classify.pictures import photo_uri
from apps.classify.selectors import batches_of, transcript_json
from apps.classify.services import characters_add, characters_start_dataset, photo_open
from apps.common.errors import ConflictError
from apps.common.forms import cleaned
from apps.common.uploads import MOST_VISITOR_BYTES
from apps.datasets.models import TeamDataset
from apps.teams.access import Request, find, find_team, shareable
from apps.teams.models import Role, Team
from apps.teams.throttle import Limit, client_address
from apps.zoo.models import ZooModel
from apps.zoo.store import model_open
from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import require_file_bytes
from ocrsite.ml.images.photos import Photo
from ocrsite.ml.images.sheets import label_sheet
from ocrsite.ml.images.transcript import Transcript

PREVIEW_PX = 1100
MOST_OFFERED_MODELS = 200
RECENT_BATCHES = 5
TRIES_OF_A_VISITOR = Limit("tries", most=120, minutes=5)
TRIES_OF_A_MODEL = Limit("tries of this model", most=600, minutes=5)


def classify(request: Request, team: str) -> HttpResponse:
    owner = find_team(request, team)
    if request.method == "POST":
        asked = cleaned(PhotoForm(request.POST, request.FILES))
        return _answers(asked, _models(owner, asked["models"]))
    zoo = ZooModel.objects.filter(team=owner).select_related("version__dataset")
    newest = zoo.defer("classes", "version__counts").order_by("-built_in", "-created_at")
    offered = list(newest[:MOST_OFFERED_MODELS])
    asked_for = newest.filter(pk__in=cleaned(ModelsForm(request.GET))["models"])
    chosen = list(asked_for) or offered[:1]
    context = {
        "chosen": chosen,
        "models": dict.fromkeys([*chosen, *offered]),
        "most_models": MOST_MODELS,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "datasets": TeamDataset.objects.filter(team=owner).order_by("name"),
        "batches": batches_of(owner)[:RECENT_BATCHES],
    }
    return render(request, "classify/classify.html", context)


@shareable
def model_read(request: Request, pk: UUID) -> HttpResponse:
    """The same page for one model alone, which is all that a sharing link shows."""
    model = find(request, ZooModel, pk)
    if request.method != "POST":
        return render(request, "classify/classify.html", {"only": model})
    if request.shared:
        TRIES_OF_A_VISITOR.spend(client_address(request))
        TRIES_OF_A_MODEL.spend(model.pk)
    asked = cleaned(PhotoForm(request.POST, request.FILES))
    if request.shared:
        require_file_bytes(asked["photo"].size, MOST_VISITOR_BYTES)
    return _answers(asked, [model])


@require_POST
def dataset_add(request: Request, team: str) -> HttpResponse:
    owner = find_team(request, team, at_least=Role.MEMBER)
    asked = cleaned(AddForm(request.POST, request.FILES))
    transcript = _read(_photo(asked), _models(owner, asked["models"])[0], asked)
    if len(asked["labels"]) != len(transcript.characters):
        raise ConflictError("These labels are for another reading of the photo. Read it again.")
    labels = {place: label for place, label in enumerate(asked["labels"]) if label is not None}
    if asked["dataset"]:
        dataset = get_object_or_404(TeamDataset, team=owner, pk=asked["dataset"])
        version = characters_add(
            transcript=transcript, labels=labels, dataset=dataset, user=request.user
        )
    else:
        version = characters_start_dataset(
            transcript=transcript, labels=labels, name=asked["name"], team=owner, user=request.user
        )
    return JsonResponse(
        {
            "summary": version.summary,
            "version": str(version),
            "url": version.get_absolute_url(),
            "dataset": {"id": version.dataset_id, "name": version.dataset.name},
        }
    )


def _models(team: Team, ids: list[UUID]) -> list[ZooModel]:
    if not ids:
        raise InputError("Choose a model.")
    found = ZooModel.objects.filter(team=team).only("name", "file").in_bulk(ids)
    if len(found) < len(ids):
        raise Http404
    return [found[pk] for pk in ids]


def _photo(asked: dict[str, Any]) -> Photo:
    return photo_open(asked["photo"], quarter_turns=asked["quarter_turns"], crop=asked["crop"])


def _read(photo: Photo, model: ZooModel, asked: dict[str, Any]) -> Transcript:
    if asked["text"]:
        return label_sheet(photo, asked["text"], model_open(model))
    return photo.read(model_open(model), single=asked["single"])


def _answers(asked: dict[str, Any], models: list[ZooModel]) -> HttpResponse:
    photo = _photo(asked)
    transcripts = [_read(photo, model, asked) for model in models]
    return JsonResponse(
        {
            "preview": photo_uri(photo.pixels, PREVIEW_PX) if asked["preview"] else None,
            "answers": [
                {"model": model.pk, "name": model.name, "separator": read.separator}
                | transcript_json(read, with_seen=True)
                for model, read in zip(models, transcripts, strict=True)
            ],
        }
    )
