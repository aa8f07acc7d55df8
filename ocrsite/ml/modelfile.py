"""A model as one `.safetensors` file: tensors, and a JSON header. Nothing is ever unpickled."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
import xxhash
from pydantic import BaseModel, PositiveFloat
from safetensors import SafetensorError

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.errors import InputError
from ocrsite.ml.families import FAMILIES
from ocrsite.ml.form import Form
from ocrsite.ml.model import Provenance, TrainedModel
from ocrsite.ml.tensors import Tensors

FORMAT_VERSION = 1
BUILT_IN = Path(__file__).parent / "built_in"
SEEN = "ocrsite.seen"
DAMAGED = "This model file is damaged. Download or copy it again."


class Header(BaseModel):
    format_version: int
    family: str
    config: dict[str, Any]
    size: DataSize
    classes: tuple[str, ...]
    form: Form
    temperature: PositiveFloat
    provenance: Provenance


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


def loads(content: bytes) -> TrainedModel:
    """The model in a file's bytes, on the CPU. A foreign, damaged or newer file is refused."""
    try:
        tensors = safetensors.torch.load(content)
    except SafetensorError as error:
        raise InputError("This is not an ocrsite model file, or it is cut short.") from error
    metadata = _metadata(content)
    if "ocrsite" not in metadata:
        raise InputError("This .safetensors file was not made by ocrsite.")
    try:
        if json.loads(metadata["ocrsite"])["format_version"] > FORMAT_VERSION:
            raise InputError("This model was made by a newer ocrsite. Upgrade to open it.")
        if metadata["checksum"] != _checksum(metadata["ocrsite"], tensors):
            raise InputError(DAMAGED)
        return _assemble(Header.model_validate_json(metadata["ocrsite"]), tensors)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(DAMAGED) from error


def _assemble(header: Header, tensors: Tensors) -> TrainedModel:
    if header.family not in FAMILIES:
        raise InputError(
            f"This ocrsite has no family {header.family!r}. Upgrade to open the model."
        )
    family = FAMILIES[header.family]
    seen = tensors.pop(SEEN).numpy().view(np.uint64)
    classifier = family(family.config_type.model_validate(header.config), header.size)
    classifier.load_tensors(tensors)
    return TrainedModel(
        classifier.eval(), header.classes, header.form, header.temperature, seen, header.provenance
    )


def _metadata(content: bytes) -> dict[str, str]:
    # safetensors reads metadata only from a path. The format opens with its JSON's length.
    length = int.from_bytes(content[:8], "little")
    return json.loads(content[8 : 8 + length]).get("__metadata__") or {}


def _checksum(header: str, tensors: Tensors) -> str:
    digest = xxhash.xxh3_128(header.encode())
    for name in sorted(tensors):
        digest.update(tensors[name].reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()
