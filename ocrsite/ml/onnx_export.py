"""A neural model as an ONNX file, which runs anywhere without ocrsite or PyTorch."""

import json
import logging
import warnings
from importlib.util import find_spec

import torch
from torch import Tensor, nn

from ocrsite.ml.errors import InputError
from ocrsite.ml.families import FAMILIES
from ocrsite.ml.model import TrainedModel

OPSET = 18


class _Calibrated(nn.Module):
    def __init__(self, model: TrainedModel) -> None:
        super().__init__()
        self.classifier = model.classifier
        self.temperature = model.temperature

    def forward(self, images: Tensor) -> Tensor:
        return (self.classifier(images) / self.temperature).softmax(dim=1)


def to_onnx(model: TrainedModel) -> bytes:
    """A graph from `images` (N, 1, H, W) float32 in [0, 1] to calibrated `probabilities` (N, C).

    Its metadata holds the `classes`, and the `form` that images should have, both as JSON.
    """
    if not model.classifier.exports_to_onnx:
        able = ", ".join(name for name, family in FAMILIES.items() if family.exports_to_onnx)
        raise InputError(f"A {model.classifier.family} model has no ONNX form. These do: {able}.")
    if not find_spec("onnxscript"):
        raise InputError("Exporting to ONNX needs an extra: pip install 'ocrsite[onnx]'.")
    example = torch.zeros(2, 1, model.form.height, model.form.width, device=model.device)
    # The exporter warns of its own deprecations, and of torchvision, which is not needed.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            _Calibrated(model).eval(),
            (example,),
            input_names=["images"],
            output_names=["probabilities"],
            dynamic_shapes=({0: torch.export.Dim("N")},),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    # Each node records the source lines that made it, with this machine's paths.
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.model.metadata_props.update(
        classes=json.dumps(model.classes, ensure_ascii=False), form=model.form.model_dump_json()
    )
    return program.model_proto.SerializeToString()
