"""What every step of one reading shares: the user's choices, and what to tell the user."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.limits import LimitError
from ocrsite.ml.readers.options import AmbiguityError, ReadOptions


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, or part of one, that was left out."""

    file: str
    reason: str


@dataclass
class Context:
    """`chosen` holds the value that the reading gave each option that applies to this data.

    `choices` holds the other values worth offering, with what each would give.
    """

    options: ReadOptions
    report: Callable[[float], None]
    skipped: list[Skipped] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    chosen: dict[str, str | int | bool] = field(default_factory=dict)
    choices: dict[str, dict[str, str]] = field(default_factory=dict)
    total_bytes: int = 1
    done_bytes: int = 0

    def advance(self, done_bytes: int) -> None:
        self.done_bytes += done_bytes
        self.report(min(1, self.done_bytes / self.total_bytes))

    def assume(self, text: str) -> None:
        if text not in self.assumptions:
            self.assumptions.append(text)

    def skip(self, file: str, reason: str) -> None:
        self.skipped.append(Skipped(file, reason))

    @contextmanager
    def skipping(self, file: str) -> Iterator[None]:
        """If this file cannot be read, list it with the reason and go on with the rest."""
        try:
            yield
        except LimitError, AmbiguityError:
            raise
        except InputError as error:
            self.skip(file, str(error))
