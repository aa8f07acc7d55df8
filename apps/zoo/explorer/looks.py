"""What the explorer draws, as plain data. Importing this loads PyTorch."""

import base64
from typing import Any

import cv2
import torch

from ocrsite.figures.pictures import data_uri, picture_uris
from ocrsite.ml.arrays import Pixels
from ocrsite.ml.distortions import warp
from ocrsite.ml.distortions.noise import impulse_noise
from ocrsite.ml.distortions.protocol import TRIALS
from ocrsite.ml.families.neocognitron import Neocognitron, insight
from ocrsite.ml.families.neocognitron.probe import Probe
from ocrsite.ml.form import fit_character
from ocrsite.ml.images.decoding import decode
from ocrsite.ml.model import TrainedModel
from ocrsite.ml.tensors import to_pixels, to_tensor, to_unit

TOP_CLASSES = 5
DRAWING_SIDE_PX = 480


def layers(trained: TrainedModel) -> list[dict[str, Any]]:
    """Each layer's name, size and receptive fields, and its stacks: an S-layer's as pictures."""
    network = _network(trained)
    m, reaches = network.config.orientations, insight.reaches(network.stages)
    features = {
        f"S{index + 1}": picture_uris(insight.feature_pictures(network.stages, index))
        for index in range(len(network.stages.s))
    }
    return [
        {
            "name": layer.name,
            "detail": layer.detail,
            "side": layer.shape[1],
            "reach": reaches[layer.name],
            "stacks": features.get(layer.name, [""] * (layer.shape[0] // m)),
        }
        for layer in network.layers()
        if layer.name in reaches
    ]


def drawn(trained: TrainedModel, drawing: bytes) -> Pixels:
    """A picture of dark strokes on white, as one of the model's training images would look."""
    pixels = decode(drawing, most_side_px=DRAWING_SIDE_PX)
    grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return fit_character(~grey, trained.form)


def distorted(image: Pixels, overlay: Pixels | None, sliders: dict[str, int]) -> Pixels:
    """The same pixels are speckled every time, so that only the slider that moves has an effect."""
    luck = torch.Generator().manual_seed(0)
    images = to_unit(to_tensor(image[None]))
    if overlay is not None:
        images = TRIALS["overlay"].function(images, luck, to_unit(to_tensor(overlay[None])))
    images = warp(
        images,
        angle_deg=sliders["angle"],
        scale=sliders["scale"] / 100,
        right_px=sliders["right"] / 100 * image.shape[1],
        down_px=sliders["down"] / 100 * image.shape[0],
    )
    return to_pixels(impulse_noise(images, sliders["speckle"], luck))[0]


def look(trained: TrainedModel, image: Pixels) -> dict[str, Any]:
    probe = Probe.of(_network(trained), to_unit(to_tensor(image[None])))
    chances, likeliest = (probe.scores / trained.temperature).softmax(dim=0).sort(descending=True)
    names = [trained.classes[index] for index in likeliest[:TOP_CLASSES].tolist()]
    return {
        "pictures": {
            "image": data_uri(image),
            "retina": data_uri(probe.retina),
            "upright": data_uri(probe.upright),
        },
        "frame": probe.frame,
        "answers": list(zip(names, chances.tolist(), strict=False)),
        "angle": probe.angle_deg,
        "pair": probe.is_pair,
        "fits": list(probe.fits.items()),
        "planes": {
            name: base64.b64encode(planes.tobytes()).decode()
            for name, planes in probe.planes.items()
        },
    }


def _network(trained: TrainedModel) -> Neocognitron:
    assert isinstance(trained.classifier, Neocognitron)
    return trained.classifier
