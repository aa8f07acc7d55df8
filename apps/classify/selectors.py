"""Answers in the forms in which the page, the API and a spreadsheet take them."""

from typing import Any

from django.db.models import Count, QuerySet

from apps.classify.models import Batch, BatchPhoto
from apps.common.downloads import csv_bytes
from apps.teams.models import Team
from ocrsite.figures.pictures import data_uri
from ocrsite.ml.images.transcript import Transcript


def transcript_json(transcript: Transcript, *, with_seen: bool = False) -> dict[str, Any]:
    """`box` is left, top, width and height in shares of the photo; `seen` is what the model saw."""
    return {
        "text": transcript.text,
        "confidence": transcript.confidence,
        "sure": transcript.sure,
        "characters": [
            {
                "label": character.label,
                "confidence": character.confidence,
                "sure": character.sure,
                "line": number,
                "box": [round(share, 4) for share in character.box],
                "top": [
                    {"label": label, "probability": probability}
                    for label, probability in transcript.top_classes(character)
                ],
                **({"seen": data_uri(character.seen)} if with_seen else {}),
            }
            for number, line in enumerate(transcript.lines)
            for character in line
        ],
    }


def batches_of(team: Team) -> QuerySet[Batch]:
    return Batch.objects.filter(team=team).select_related("job", "model").order_by("-created_at")


def batch_counts(batch: Batch) -> dict[BatchPhoto.Verdict, int]:
    """How many photos got each verdict that any got."""
    counts = dict(batch.photos.order_by().values_list("verdict").annotate(Count("pk")))
    return {verdict: counts[verdict] for verdict in BatchPhoto.Verdict if verdict in counts}


def batch_csv(batch: Batch) -> bytes:
    rows = batch.photos.values_list("file", "text", "confidence", "error")
    return csv_bytes(("file", "text", "confidence", "error"), rows)
