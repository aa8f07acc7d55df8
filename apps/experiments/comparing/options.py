"""What the address says about how to show a comparison."""

from typing import Self
from uuid import UUID

from django.http import QueryDict
from pydantic import BaseModel, NonNegativeInt, ValidationError

from ocrsite.ml.errors import InputError

MOST_COMPARED = 24


class Options(BaseModel, frozen=True):
    runs: tuple[UUID, ...] = ()
    sort: str = "validation_error"
    tab: str = "matrices"
    shares: bool = False
    mistakes: bool = False
    clustered: bool = False
    a: UUID | None = None
    b: UUID | None = None
    run: UUID | None = None
    true: NonNegativeInt | None = None
    answer: NonNegativeInt | None = None
    x: NonNegativeInt | None = None
    y: NonNegativeInt | None = None
    page: int = 1
    download: str = ""
    report: bool = False

    @classmethod
    def of(cls, query: QueryDict) -> Self:
        runs = list(dict.fromkeys(query.getlist("runs")))
        if len(runs) > MOST_COMPARED:
            raise InputError(f"Compare at most {MOST_COMPARED} runs at once.")
        try:
            return cls.model_validate({**{k: v for k, v in query.items() if v}, "runs": runs})
        except ValidationError as error:
            raise InputError(f"The address has a bad “{error.errors()[0]['loc'][0]}”.") from error
