"""`ocrsite classify`: the text in photos."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ocrsite.cli import app
from ocrsite.cli.output import AsJson, print_json, print_table, progress_bar
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from ocrsite.ml.images.photo_files import Answer


@app.command()
def classify(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or `digits`.")],
    photos: Annotated[
        list[str], typer.Argument(metavar="PHOTO...", help="Images, folders or archives.")
    ],
    single: Annotated[bool, typer.Option("--single", help="Each holds one character.")] = False,
    as_json: AsJson = False,
) -> None:
    """Read photos of a character, a line or a page."""
    from ocrsite.ml import load_model
    from ocrsite.ml.images.decoding import SUFFIXES
    from ocrsite.ml.images.photo_files import read_photos

    trained = load_model(model)
    with progress_bar("Reading") as report:
        answers = read_photos(photos, trained, report, single=single)
        rows = [_row(answer) for answer in answers]
    # A folder of photos may well hold a note or a table too.
    failed = [
        row
        for row in rows
        if row["error"] and (row["file"] in photos or Path(row["file"]).suffix.lower() in SUFFIXES)
    ]
    if not all(row["error"] for row in rows):
        (print_json if as_json else _print_rows)(rows)
    elif not (failed := rows):
        raise InputError("There are no photos to read.")
    if failed:
        others = f" {len(failed) - 1:,} more could not be read." if failed[1:] else ""
        raise InputError("{file}: {error}".format_map(failed[0]) + others)


def _row(answer: Answer) -> dict[str, Any]:
    read = answer.transcript
    return {
        "file": answer.file,
        "text": read.text,
        "confidence": read.confidence,
        "sure": read.sure,
        "error": answer.error or None,
    }


def _print_rows(rows: list[dict[str, Any]]) -> None:
    print_table(
        [
            (
                row["file"],
                row["text"],
                f"{row['confidence']:.1%}",
                "" if row["sure"] else "not sure",
            )
            if row["text"]
            else (row["file"], "", "", row["error"] or "nothing found")
            for row in rows
        ],
        header=("File", "Text", "Confidence", "Note"),
    )
