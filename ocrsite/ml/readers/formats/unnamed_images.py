"""Images whose file names have no suffix, or an unusual one."""

from collections.abc import Iterator

from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.formats import register


@register(lambda file, head: head.startswith((b"\x89PNG\r\n", b"\xff\xd8\xff")))
def read_image(file: File, context: Context) -> Iterator[File]:
    yield file
