"""Each distortion beside a Pillow loop, from 8-bit images to 8-bit images, as a report needs."""

import math
import random
from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter

from benchmarks.harness import Result, median_s
from ocrsite.ml.robustness.plan import Point
from ocrsite.ml.robustness.stimuli import Stimuli
from ocrsite.ml.sample import mnist_sample

IMAGES = 10_000
SIDE = 28
SIZE = (SIDE, SIDE)
RAMP = Image.linear_gradient("L").resize((40, 40)).point(lambda level: level // 2)

Picture = Image.Image


def affine(image: Picture, a: float, b: float, e: float) -> Picture:
    middle = SIDE / 2
    matrix = (a, b, middle * (1 - a - b), 0, e, middle * (1 - e))
    return image.transform(SIZE, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)


def moved(image: Picture, right: float, down: float) -> Picture:
    left, top = -round(right), -round(down)
    return image.crop((left, top, left + SIDE, top + SIDE))


def shifted(image: Picture) -> Picture:
    direction = random.uniform(0, math.tau)
    return moved(image, 4 * math.cos(direction), 4 * math.sin(direction))


def occluded(image: Picture) -> Picture:
    left, top, covered = random.randrange(14), random.randrange(14), image.copy()
    covered.paste(0, (left, top, left + 14, top + 14))
    return covered


def lined(image: Picture) -> Picture:
    crossed = image.copy()
    pen = ImageDraw.Draw(crossed)
    for _ in range(3):
        pen.line((0, random.randrange(SIDE), SIDE, random.randrange(SIDE)), 255)
    return crossed


def overlaid(image: Picture) -> Picture:
    second = ImageEnhance.Brightness(moved(image, random.choice((-6, 6)), 0)).enhance(0.5)
    return ImageChops.lighter(image, second)


def shaded(image: Picture) -> Picture:
    return ImageChops.screen(image, RAMP.rotate(random.uniform(0, 360)).crop((6, 6, 34, 34)))


def speckled(image: Picture) -> Picture:
    luck = Image.frombytes("L", SIZE, random.randbytes(SIDE * SIDE))
    return Image.composite(luck.point([0, 255] * 128), image, luck.point([255] * 52 + [0] * 204))


PILLOW: dict[tuple[str, float], Callable[[Picture], Picture]] = {
    ("rotation", 30): lambda image: image.rotate(30, Image.Resampling.BILINEAR),
    ("scale", 0.8): lambda image: affine(image, 1.25, 0, 1.25),
    ("shift", 4): shifted,
    ("shear", 20): lambda image: affine(image, 1, math.tan(math.radians(20)), 1),
    ("blur", 1.5): lambda image: image.filter(ImageFilter.GaussianBlur(1.5)),
    ("occlusion", 25): occluded,
    ("lines", 3): lined,
    ("overlay", 50): overlaid,
    ("contrast", 50): lambda image: ImageEnhance.Contrast(image).enhance(0.5),
    ("light", 50): shaded,
    ("noise", 20): speckled,
    ("gaussian-noise", 50): lambda im: ImageChops.add(im, Image.effect_noise(SIZE, 50), 1, -128),
    ("thickness", 2): lambda image: image.filter(ImageFilter.MaxFilter(3)),
}


def measure() -> Iterator[Result]:
    sample, indices = mnist_sample(), np.arange(IMAGES)
    stimuli = Stimuli(sample, indices, indices, seed=0)

    def times(step: tuple[str, float]) -> tuple[float, float]:
        def loop() -> None:
            np.stack([np.asarray(PILLOW[step](Image.fromarray(i))) for i in sample.images[indices]])

        return median_s(lambda: stimuli.images(Point((step,)))), median_s(loop, 3)

    timed = {step[0]: times(step) for step in PILLOW}
    timed["all together"] = tuple(map(sum, zip(*timed.values(), strict=True)))
    for name, (ours_s, pillow_s) in timed.items():
        peer = f"{ours_s * 1000:.0f} ms against Pillow's {pillow_s * 1000:.0f} ms"
        yield Result(name, pillow_s / ours_s, "× as fast", at_least=5, peer=peer)
