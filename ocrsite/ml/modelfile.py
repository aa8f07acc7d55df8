"""A model as one `.safetensors` file: tensors, and a JSON header. Nothing is ever unpickled."""

import json
import math
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch
import xxhash
from pydantic import BaseModel, PositiveFloat, model_validator
from safetensors import SafetensorError
from torch.overrides import TorchFunctionMode

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.errors import InputError
from ocrsite.ml.families import FAMILIES
from ocrsite.ml.form import Form
from ocrsite.ml.model import Provenance, TrainedModel
from ocrsite.ml.tensors import Tensors

FORMAT_VERSION = 1
BUILT_IN = Path(__file__).parent / "built_in"
SEEN = "ocrsite.seen"

MOST_BYTES = 4 * 2**30
MOST_HEADER_BYTES = 8 * 2**20
MOST_SIDE_PX = 512
SPARE_VALUES = 2**24
"""What building a classifier may allocate beyond what its file holds, for fixed filters."""

FOREIGN = "This is not an ocrsite model file."
DAMAGED = "This model file is damaged or cut short. Download or copy it again."


class Header(BaseModel, allow_inf_nan=False):
    format_version: int
    family: str
    config: dict[str, Any]
    size: DataSize
    classes: tuple[str, ...]
    form: Form
    temperature: PositiveFloat
    provenance: Provenance

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        sides = (self.size.height, self.size.width)
        if sides != (self.form.height, self.form.width):
            raise ValueError("it gives two sizes for the images")
        if min(sides) < 1 or max(sides) > MOST_SIDE_PX:
            raise ValueError(f"images must be 1 to {MOST_SIDE_PX} pixels a side")
        if not 2 <= self.size.classes == len(self.classes) == len(set(self.classes)):
            raise ValueError("it must name each of at least two classes once")
        return self


def locate(source: str | PathLike[str]) -> Path:
    """The file at that path or, failing that, the built-in model of that name."""
    built_in = {path.stem: path for path in BUILT_IN.glob("*.safetensors")}
    if Path(source).is_file():
        return Path(source)
    if str(source) not in built_in:
        raise InputError(f"{source} is no file, nor a built-in model ({', '.join(built_in)}).")
    return built_in[str(source)]


def dumps(model: TrainedModel) -> bytes:
    classifier = model.classifier
    header = Header(
        format_version=FORMAT_VERSION,
        family=classifier.family,
        config=classifier.config.model_dump(mode="json"),
        size=classifier.size,
        classes=model.classes,
        form=model.form,
        temperature=model.temperature,
        provenance=model.provenance,
    ).model_dump_json()
    tensors = {name: value.cpu().contiguous() for name, value in classifier.state_dict().items()}
    tensors[SEEN] = torch.from_numpy(model.seen.view(np.int64))
    metadata = {"ocrsite": header, "checksum": _checksum(header, tensors)}
    return safetensors.torch.save(tensors, metadata)


def load(path: Path) -> TrainedModel:
    """`loads` for a file, of which only the start is read if it is no model."""
    with path.open("rb") as file:
        _metadata(file.read(8 + MOST_HEADER_BYTES))
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"This model file is over the limit of {MOST_BYTES // 2**30} GiB.")
    return loads(path.read_bytes())


def loads(content: bytes) -> TrainedModel:
    """The model in a file's bytes, on the CPU. A foreign, damaged or newer file is refused."""
    metadata = _metadata(content)
    try:
        header = metadata["ocrsite"]
        if json.loads(header)["format_version"] > FORMAT_VERSION:
            raise InputError("This model was made by a newer ocrsite. Upgrade to open it.")
        tensors = safetensors.torch.load(content)
        if metadata["checksum"] != _checksum(header, tensors):
            raise InputError(DAMAGED)
        return _assemble(Header.model_validate_json(header), tensors)
    except (
        SafetensorError,
        ArithmeticError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(DAMAGED) from error


def _metadata(content: bytes) -> dict[str, Any]:
    """safetensors reads metadata only from a path. The format is a length, then that much JSON."""
    length = int.from_bytes(content[:8], "little")
    if length > MOST_HEADER_BYTES or content[8:9] != b"{":
        raise InputError(FOREIGN)
    try:
        metadata = json.loads(content[8 : 8 + length]).get("__metadata__")
    except (ValueError, RecursionError) as error:
        raise InputError(DAMAGED) from error
    if not isinstance(metadata, dict) or "ocrsite" not in metadata:
        raise InputError("This .safetensors file was not made by ocrsite.")
    return metadata


def _checksum(header: str, tensors: Tensors) -> str:
    digest = xxhash.xxh3_128(header.encode())
    for name in sorted(tensors):
        if tensors[name].numel():
            digest.update(tensors[name].reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()


def _assemble(header: Header, tensors: Tensors) -> TrainedModel:
    family = FAMILIES.get(header.family)
    if family is None or header.config.keys() - family.config_type.model_fields.keys():
        raise InputError(
            "This model is of a family, or has a setting, that this ocrsite does not know. "
            "Upgrade to open it."
        )
    seen = tensors.pop(SEEN).numpy().view(np.uint64).ravel()
    with _Allowance(2 * sum(each.numel() for each in tensors.values()) + SPARE_VALUES):
        classifier = family(family.config_type.model_validate(header.config), header.size)
    classifier.load_tensors(tensors)
    model = TrainedModel(
        classifier.eval(), header.classes, header.form, header.temperature, seen, header.provenance
    )
    # Whatever else does not fit together shows now, and not on a user's first image.
    trial = model.probabilities(np.eye(header.size.height, header.size.width, dtype=np.uint8)[None])
    if trial.shape != (1, header.size.classes) or not np.isfinite(trial).all():
        raise InputError(DAMAGED)
    return model


class _Allowance(TorchFunctionMode):
    """Refuses, before the memory is taken, to make tensors of more than some values in all."""

    def __init__(self, values: int) -> None:
        super().__init__()
        self.left = values

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Sequence[type],
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        if args and func in (torch.empty, torch.zeros, torch.ones, torch.full, torch.randn):
            self.left -= math.prod(args[0] if isinstance(args[0], Sequence) else args)
            if self.left < 0:
                raise ValueError("the header describes a far larger model than the file holds")
        return func(*args, **(kwargs or {}))
