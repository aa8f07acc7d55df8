from apps.classify.models import Batch, BatchPhoto
from apps.classify.pictures import photo_uri
from apps.common.files import file_path, files_release
from apps.jobs.attempts import Attempt
from apps.jobs.handlers import handler
from apps.zoo.store import model_open
from ocrsite.ml.errors import InputError
from ocrsite.ml.images.photo_files import Answer, read_photos
from ocrsite.ml.readers.files import Bundle

THUMBNAIL_PX = 200


@handler("batch")
def batch_run(attempt: Attempt) -> None:
    batch = attempt.job.batch
    if batch.model is None:
        raise InputError("The model has been deleted.")
    answers = read_photos(
        Bundle(file_path(batch.upload.name)),
        model_open(batch.model),
        lambda fraction: attempt.report(fraction, "Reading the photos"),
        single=batch.single,
    )
    if not (rows := [_row(batch, answer) for answer in answers]):
        raise InputError("There are no photos in the upload.")
    with attempt.finishing():
        BatchPhoto.objects.bulk_create(rows, batch_size=500)
        Batch.objects.filter(pk=batch.pk).update(upload="")
        files_release([batch.upload.name])


def _row(batch: Batch, answer: Answer) -> BatchPhoto:
    row = BatchPhoto(batch=batch, file=answer.file.replace("\0", ""), error=answer.error)
    if answer.photo is None:
        row.verdict = BatchPhoto.Verdict.FAILED
        return row
    read = answer.transcript
    row.text, row.confidence = read.text, round(read.confidence, 4)
    row.thumbnail = photo_uri(answer.photo.pixels, THUMBNAIL_PX)
    if not read.lines:
        row.verdict = BatchPhoto.Verdict.NOTHING
    else:
        row.verdict = BatchPhoto.Verdict.SURE if read.sure else BatchPhoto.Verdict.NOT_SURE
    return row
