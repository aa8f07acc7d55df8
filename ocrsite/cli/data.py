"""The DATA argument and the options that go with it, for every command that reads a dataset."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ocrsite.cli.output import print_note, progress_bar
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from ocrsite.ml.readers import Reading

_MOST_SKIPPED_SHOWN = 10


def _option(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


@dataclass(frozen=True)
class Data:
    """What the command line says about a dataset. Each field is an argument or an option."""

    paths: Annotated[
        list[Path], typer.Argument(metavar="DATA...", help="Files, archives or folders.")
    ]
    invert: Annotated[
        bool | None, _option("--invert/--no-invert", help="The ink is darker than the paper.")
    ] = None
    transpose: Annotated[
        bool | None, _option("--transpose/--no-transpose", help="Rows and columns are swapped.")
    ] = None
    clean: Annotated[
        bool | None, _option("--clean/--no-clean", help="Clean, crop and centre, as photos.")
    ] = None
    size: Annotated[int | None, _option(help="Resize to N×N pixels.", metavar="N")] = None
    width: Annotated[
        int | None, _option(help="The width of images stored as flat rows.", metavar="N")
    ] = None
    label_column: Annotated[
        str | None, _option(help="A column's name or number, first or last.", metavar="NAME")
    ] = None
    label_pattern: Annotated[
        str | None, _option(help="Where a path holds the label: '{label}_*'.", metavar="PATTERN")
    ] = None
    class_name: Annotated[
        list[str] | None, _option(help="Rename a class; can be repeated.", metavar="OLD=NEW")
    ] = None
    encoding: Annotated[
        str | None, _option(help="Of names and text that are not UTF-8.", metavar="NAME")
    ] = None
    only: Annotated[
        str | None, _option(help="Read only files with this in their path.", metavar="TEXT")
    ] = None
    resplit: Annotated[bool, _option("--resplit", help="Ignore the data's own split.")] = False

    def read(self, *, quiet: bool = False) -> Reading:
        """Read the data, noting on standard error what was assumed and skipped."""
        from ocrsite.ml.readers import ReadOptions, read_dataset

        given = {key: value for key, value in vars(self).items() if key in ReadOptions.model_fields}
        class_names = dict(map(_renaming, self.class_name or []))
        options = ReadOptions.checked(given | {"class_names": class_names})
        with progress_bar("Reading") as report:
            reading = read_dataset(self.paths, options, report)
        if not quiet:
            for note in notes(reading):
                print_note(note)
        return reading


def notes(reading: Reading) -> list[str]:
    """What was assumed, then the first few of the skipped files."""
    shown = reading.skipped[:_MOST_SKIPPED_SHOWN]
    lines = [*reading.assumptions, *(f"Skipped {item.file}: {item.reason}" for item in shown)]
    if more := len(reading.skipped) - len(shown):
        lines.append(f"Skipped {more:,} more, which `ocrsite inspect --json` lists.")
    return lines


def with_data(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of `Data` in place of the command's `data` parameter."""
    fields = inspect.signature(Data).parameters
    parameters = [
        shown.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in inspect.signature(command).parameters.items()
        for shown in ([fields["paths"]] if name == "data" else [parameter])
    ] + [field.replace(kind=inspect.Parameter.KEYWORD_ONLY) for field in list(fields.values())[1:]]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        data = Data(**{name: arguments.pop(name) for name in fields})
        command(data=data, **arguments)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _renaming(text: str) -> tuple[str, str]:
    # The first character is never the separator, so that a class called = can be renamed.
    old, separator, new = text[1:].partition("=")
    if not separator:
        raise InputError(f"--class-name takes OLD=NEW, not “{text}”.")
    return text[0] + old, new
