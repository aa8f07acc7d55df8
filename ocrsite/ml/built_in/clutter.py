"""Fitting the writing-or-clutter check on generated scenes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import nn

from ocrsite.ml.arrays import Floats, Integers, Mask
from ocrsite.ml.dataset import Split
from ocrsite.ml.images.clutter import Network, describe, in_context, logits
from ocrsite.ml.images.ink import Layer, square, views
from ocrsite.ml.sample import mnist_sample
from ocrsite.ml.synthetic.page import Hand
from ocrsite.ml.synthetic.pen import STYLES
from ocrsite.ml.synthetic.scenes import Scene, photograph, random_text, random_troubles, shrunk

_LEAST_SIDE_PX = 12
_STEPS = 14_000
_BATCH = 512


@dataclass(frozen=True, eq=False)
class Lesson:
    """The marks of one layer, and which of them are writing."""

    features: Floats
    is_writing: Mask


def course(scenes: int, report: Callable[[float], None]) -> Iterator[Lesson]:
    """The lessons of that many scenes, half of them in hands traced from the MNIST sample."""
    sample = mnist_sample()
    sample = sample.take(sample.indices(Split.TRAIN))
    hand = Hand(sample.images, np.array(sample.classes)[sample.labels])
    for seed in range(scenes):
        report(seed / scenes)
        yield from lessons(training_scene(seed, hand))


def training_scene(seed: int, hand: Hand) -> Scene:
    """A character, a line, a page or a blank sheet, at any size."""
    rng = np.random.default_rng([1, seed])
    row, rows, columns = (int(rng.integers(2, limit)) for limit in (10, 9, 14))
    shapes = [(1, 1), (1, row), (rows, columns), (1, 0)]
    lines, per_line = shapes[rng.choice(4, p=(0.42, 0.25, 0.23, 0.1))]
    alphabet = "".join(STYLES) + "0123456789" * 2
    troubles = random_troubles(rng)
    if lines == per_line == 1 and rng.random() < 0.15:
        troubles = {*troubles, "tight"} - {"small"}
    text = random_text(
        rng, lines, per_line, "0123456789ABEHKMX" if "printed" in troubles else alphabet
    )
    least_px = max(40 * max(lines, per_line), 150 if "small" in troubles or not text else 40)
    frame_px = round(least_px * (1500 / least_px) ** rng.random())
    is_icon = len(text) == 1 and "small" not in troubles and rng.random() < 0.2
    frame_px = 160 if is_icon else frame_px
    scene = photograph(text, troubles, rng, frame_px=frame_px, hand=hand if seed % 2 else None)
    return shrunk(scene, *[int(rng.choice([20, 28, 28, 32, 48]))] * 2) if is_icon else scene


def lessons(scene: Scene) -> list[Lesson]:
    """A mark is writing if it lies on a character that no other layer shows much more of."""
    tries = product(views(scene.photo), (False, True))
    found = [layer for view, light_ink in tries for layer in view.layers(light_ink)]
    compared = [_compare(layer, scene) for layer in found]
    best = np.max([shown * np.isin(range(len(shown)), on) for shown, on in compared] or 0, axis=0)
    return [
        Lesson(describe(layer), (shown > np.maximum(best - 0.12, 0.5))[owner])
        for layer, (shown, owner) in zip(found, compared, strict=True)
    ]


def fit_networks(course: Iterable[Lesson]) -> list[Network]:
    course = list(course)
    truth = np.concatenate([lesson.is_writing for lesson in course])
    # A cloth has thousands of marks and a lone character one, yet each can spoil one photo.
    shares = np.concatenate([_shares(lesson) for lesson in course])
    alone = _fit(np.concatenate([lesson.features for lesson in course]), truth, shares)
    context = [in_context(lesson.features, logits(alone, lesson.features)) for lesson in course]
    return [alone, _fit(np.concatenate(context), truth, shares)]


def _shares(lesson: Lesson) -> Floats:
    length = np.exp(lesson.features[:, 0])
    shares = np.empty_like(length)
    for kind in (lesson.is_writing, ~lesson.is_writing):
        shares[kind] = length[kind] / (length[kind].sum() + 0.01) * kind.sum() ** 0.3
    return shares


def _compare(layer: Layer, scene: Scene) -> tuple[Floats, Integers]:
    """How much of each character a layer shows, and which one each mark lies on (0 for none)."""
    zoom = layer.shade.shape[1] / scene.owners.shape[1]
    count = int(scene.owners.max()) + 1
    inked = np.flatnonzero(scene.owners)
    near_ink = cv2.dilate(layer.mask, square(2 * int(1 + zoom / 2) + 1))
    owners = scene.owners.ravel()[inked]
    found = _sampled(near_ink, inked, scene.owners.shape) > 0
    shown = np.bincount(owners, found, count) / (np.bincount(owners, minlength=count) + 1)
    where, which = layer.marks.pixels
    near_owners = cv2.dilate(scene.owners, square(2 * int(1 + 1 / zoom) + 1))
    under = _sampled(near_owners, where, layer.shade.shape)
    owner = np.zeros(len(layer.marks), np.int64)
    owner[which[under > 0]] = under[under > 0]
    # Going by the outline, a hairline that hangs from a thick character counts by its length.
    outline = cv2.erode(layer.mask, square(3), borderValue=0).ravel()[where] == 0
    on_ink = np.bincount(which, outline & (under > 0)) > 0.85 * np.bincount(which, outline)
    return shown * (scene.side_px * zoom >= _LEAST_SIDE_PX), owner * on_ink


def _sampled(image: NDArray[np.integer], where: Integers, shape: tuple[int, ...]) -> Integers:
    """The image's values at the flat indices `where` of the same picture at another size."""
    y, x = (np.array(np.divmod(where, shape[1])) + 0.5) * np.divide(image.shape, shape)[:, None]
    return image[y.astype(int), x.astype(int)].astype(np.int64)


def _fit(features: Floats, truth: Mask, shares: Floats) -> Network:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    chosen = rng.choice(len(truth), (_STEPS, _BATCH), p=shares / shares.sum(dtype=np.float64))
    mean, spread = features[chosen[:50]].mean(axis=(0, 1)), features[chosen[:50]].std(axis=(0, 1))
    spread += 0.01
    linears = [nn.Linear(len(mean), 128), nn.Linear(128, 48), nn.Linear(48, 1)]
    network = nn.Sequential(linears[0], nn.ReLU(), linears[1], nn.ReLU(), linears[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=_STEPS)
    for batch in chosen:
        inputs = torch.from_numpy((features[batch] - mean) / spread)
        # Real photos differ from generated ones, so no answer may rest on an exact value.
        outputs = network(inputs + 0.2 * torch.randn_like(inputs))[:, 0]
        optimiser.zero_grad()
        F.binary_cross_entropy_with_logits(
            outputs, torch.from_numpy(truth[batch]).float()
        ).backward()
        optimiser.step()
        schedule.step()
    (weight, bias), *rest = [
        (each.weight.detach().numpy().T, each.bias.detach().numpy()) for each in linears
    ]
    return [(weight / spread[:, None], bias - (mean / spread) @ weight), *rest]
