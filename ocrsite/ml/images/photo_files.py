"""Reading many photos: files, folders and archives. One bad file does not stop the rest."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import require_file_bytes
from ocrsite.ml.images.photos import Photo
from ocrsite.ml.images.transcript import Transcript
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import Bundle, File, listing
from ocrsite.ml.readers.options import ReadOptions

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel

MOST_PHOTOS = 20_000
_THREADS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True, eq=False)
class Answer:
    """For a file that cannot be read there is an `error`, no `photo` and an empty transcript."""

    file: str
    transcript: Transcript
    photo: Photo | None = None
    error: str = ""


def read_photos(
    source: Sequence[str] | Bundle,
    model: TrainedModel,
    report: Callable[[float], None],
    *,
    single: bool = False,
) -> Iterator[Answer]:
    """An answer for each file in turn, named by its path as given, with archives as folders."""
    nothing = Transcript([], model.classes)
    one_at_a_time = Lock()  # The files of an archive share one stream.

    def answer(name: str, file: File | InputError) -> Answer:
        try:
            if isinstance(file, InputError):
                raise file
            require_file_bytes(file.size)
            with one_at_a_time:
                content = file.read()
            photo = Photo.open(content)
            return Answer(name, photo.read(model, single=single), photo)
        except InputError as error:
            return Answer(name, nothing, error=str(error))

    with ExitStack() as stack:
        files = list(_listed(source, stack))
        if len(files) > MOST_PHOTOS:
            raise InputError(f"{len(files):,} files are over the limit of {MOST_PHOTOS:,} at once.")
        pool = stack.enter_context(ThreadPoolExecutor(_THREADS))
        # Only a few are read ahead, which bounds the memory and lets a cancelled job stop soon.
        futures = (pool.submit(answer, *file) for file in files)
        ahead = deque(islice(futures, 2 * _THREADS))
        for done in range(len(files)):
            report(done / len(files))
            yield ahead.popleft().result()
            ahead.extend(islice(futures, 1))


def _listed(
    source: Sequence[str] | Bundle, stack: ExitStack
) -> Iterator[tuple[str, File | InputError]]:
    for given in [source] if isinstance(source, Bundle) else source:
        if isinstance(given, str) and not Path(given).exists():
            yield given, InputError("There is no such file or folder.")
            continue
        context, opened = Context(ReadOptions(), lambda fraction: None), ExitStack()
        one = given if isinstance(given, Bundle) else [Path(given)]
        files = stack.enter_context(opened).enter_context(listing(one, context))
        if isinstance(given, str) and all(isinstance(file.address, str | Path) for file in files):
            opened.close()  # Thousands of arguments must not each hold a scratch file open.
        yield from ((_name(given, file.name), file) for file in files)
        yield from ((_name(given, each.file), InputError(each.reason)) for each in context.skipped)


def _name(given: str | Bundle, listed: str) -> str:
    if isinstance(given, Bundle):
        return listed
    inside = listed.partition("/")[2]
    name = f"{given.rstrip('/')}/{inside}" if inside else given
    return os.fsencode(name).decode(errors="backslashreplace")
