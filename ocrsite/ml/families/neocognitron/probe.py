"""One image's whole way through a neocognitron, as the explorer shows it."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.families.neocognitron import Neocognitron
from ocrsite.ml.families.neocognitron.lessons import scene_of
from ocrsite.ml.tensors import to_pixels


@dataclass(frozen=True, eq=False)
class Probe:
    scores: Tensor
    """(C,)."""
    angle_deg: float
    is_pair: bool
    fits: dict[float, float]
    """How well the winning class fits at each searched angle."""
    retina: Pixels
    """What the search for the angle looks at."""
    frame: list[float]
    """The SVG matrix that lays the retina on the image, each a unit square about the origin."""
    upright: Pixels
    """The retina once it has turned by the winning angle."""
    planes: dict[str, Pixels]
    """Each layer's (planes, side, side) for `retina`, with its strongest cell at 255."""

    @classmethod
    @torch.no_grad()
    def of(cls, network: Neocognitron, image: Tensor) -> Self:
        """For one float image (1, 1, H, W)."""
        config, top = network.config, network.top
        scene = scene_of(image, config)
        reading = top.read(network.stages, scene)
        retina = scene.look(config.retina, top.search_attention)
        axes, centre = scene.frame(top.search_attention)
        frame = torch.cat([axes[0].T, centre]) / centre.new_tensor(scene.images.shape[:1:-1])
        angles, fits = top.turn_angles_deg(image.device), reading.by_turn[0]
        return cls(
            scores=reading.scores[0],
            angle_deg=float(reading.angles_deg),
            is_pair=bool(reading.is_pair),
            fits=dict(zip(angles.tolist(), fits[:, reading.scores.argmax()].tolist(), strict=True)),
            retina=to_pixels(retina)[0],
            frame=frame.flatten().tolist(),
            upright=to_pixels(scene.look(config.retina, config.attention, reading.angles_deg))[0],
            planes={
                name: to_pixels(planes.transpose(0, 1) / planes.max().clamp(min=1e-3))
                for name, planes in network.stages.activity(retina).items()
            },
        )
