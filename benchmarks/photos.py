"""Reading photos with `digits`: how well, how fast beside RapidOCR, and how fast through the page.

RapidOCR is no dependency. To time it, install `rapidocr` and `onnxruntime` in an environment of
their own, and set RAPIDOCR_PYTHON to that environment's Python.
"""

import csv
import json
import os
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import Path

import cv2
import httpx
import numpy as np

from benchmarks.harness import Result, median_s, ocrsite, real_data
from ocrsite.ml.arrays import Pixels
from ocrsite.ml.images.decoding import decode
from ocrsite.ml.images.photos import Photo
from ocrsite.ml.images.transcript import Transcript
from ocrsite.ml.synthetic import pen
from ocrsite.ml.synthetic.scenes import photograph, random_text, random_troubles
from tests.photos import digits, saved
from tests.site import Site, wait_for

Readings = list[tuple[Transcript, str]]
"""What was read, and the truth."""

SCENES = 150
PEER = """
import json, statistics, sys, time
from rapidocr import RapidOCR
engine, times = RapidOCR(params={"Global.log_level": "error"}), []
for _ in range(4):
    started = time.perf_counter()
    texts = ["".join(engine(path).txts or ()) for path in sys.argv[1:]]
    times.append(time.perf_counter() - started)
print(json.dumps([statistics.median(times[1:]), texts]))
"""
LOOKALIKES = str.maketrans("OoDQlI|/ZzSsbBgq", "0000111122556899")
START_TRAINING = """
from apps.datasets.models import DatasetVersion
from apps.experiments.plans import RunPlan
from apps.experiments.services import experiment_create
version = DatasetVersion.objects.get()
plans = [RunPlan("cnn", {"epochs": 200})]
experiment_create(team=version.team, user=version.created_by, version=version, plans=plans)
"""
IS_TRAINING = "from apps.jobs.models import Job; print(Job.objects.get(kind='run').fraction > 0)"
MODEL_ID = "from apps.zoo.models import ZooModel; print(ZooModel.objects.get().pk)"


def measure() -> Iterator[Result]:
    yield from accuracy()
    yield from altered_copies()
    yield from generated_scenes()
    yield from speed()
    yield from through_the_page()


def accuracy() -> Iterator[Result]:
    single, lines = (read(truths(name)) for name in ("photos-single", "photos-lines"))
    answers = json.loads(ocrsite("classify", "digits", *truths("photos-single"), "--json").output)
    right = sum(answer["text"] == text for answer, (_, text) in zip(answers, single, strict=True))
    yield Result(f"single photos read, of {len(single)}", right, "photos", at_least=58)
    yield Result("character errors in lines", error_percent(lines), "%", at_most=3)
    is_right, is_sure = np.array([*verdicts(single + lines)]).T
    yield Result("sure characters that are right", 100 * is_right[is_sure].mean(), "%", at_least=99)
    yield Result("characters marked sure", 100 * is_sure.mean(), "%", at_least=90)


def altered_copies() -> Iterator[Result]:
    alterations: list[Callable[[Pixels], Pixels]] = [
        lambda photo: cv2.resize(photo, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA),
        lambda photo: decode(saved(photo, quality=30)),
        np.invert,
        turned,
        shadowed,
    ]
    single, lines = (
        [each for alter in alterations for each in read(truths(name), alter)]
        for name in ("photos-single", "photos-lines")
    )
    title = "shrunk, recompressed, inverted, turned or shadowed"
    yield Result(f"single photos read, {title}", right_percent(single), "%")
    yield Result(f"character errors in lines, {title}", error_percent(lines), "%")


def generated_scenes() -> Iterator[Result]:
    """With troubles drawn by lot, some of which leave a scene past anyone's reading."""
    rng = np.random.default_rng(2)

    def scenes(lines: int, per_line: int) -> Readings:
        texts = [random_text(rng, lines, per_line) for _ in range(SCENES)]
        photos = (photograph(text, random_troubles(rng), rng).photo for text in texts)
        return list(zip((Photo(photo).read(digits()) for photo in photos), texts, strict=True))

    yield Result("generated single characters read", right_percent(scenes(1, 1)), "%")
    yield Result("character errors in generated lines", error_percent(scenes(2, 6)), "%")
    sure = np.mean([answer.sure for answer, _ in scenes(1, 0)])
    yield Result("generated blank pages with a sure answer", 100 * sure, "%")


def speed() -> Iterator[Result]:
    """From files to text, one after another, with the models loaded."""
    photos = truths("photos-lines")
    ours_ms = 1000 * median_s(lambda: read(photos), 3) / len(photos)
    if not (python := os.environ.get("RAPIDOCR_PYTHON")):
        yield Result("a photo of lines", ours_ms, "ms", peer="RAPIDOCR_PYTHON is not set")
        return
    peer_s, texts = json.loads(subprocess.check_output([python, "-c", PEER, *photos]))
    peer_ms = 1000 * peer_s / len(photos)
    texts = ["".join(filter(str.isdigit, text.translate(LOOKALIKES))) for text in texts]
    wanted = [text.replace("\n", "") for text in photos.values()]
    errors = sum(map(edit_distance, texts, wanted, strict=False)) / sum(map(len, wanted))
    peer = f"RapidOCR: {peer_ms:.0f} ms, {errors:.1%} character errors"
    yield Result("a photo of lines", ours_ms, "ms", at_most=round(peer_ms / 2), peer=peer)


def through_the_page() -> Iterator[Result]:
    photo = (real_data() / "photos-lines" / "zhong-1.jpg").read_bytes()
    three = pen.draw(pen.written("3", np.random.default_rng(0)), 160, 14)
    pad = np.zeros((300, 480), np.uint8)
    pad[40 : 40 + three.shape[0], 150 : 150 + three.shape[1]] = three
    drawing, huge = saved(~pad, "PNG"), huge_png()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        site.add_account("bench")
        client, model = site.client("bench"), site.shell(MODEL_ID)

        def answer_ms(content: bytes, preview: bool, status: int = httpx.codes.OK) -> float:
            def ask() -> None:
                data, files = {"models": model, "preview": preview}, {"photo": ("photo", content)}
                response = client.post("/t/bench/classify/", data=data, files=files)
                assert response.status_code == status

            return 1000 * median_s(ask, 15)

        yield Result("12-megapixel JPEG", answer_ms(photo, True), "ms", at_most=300)
        yield Result("the pad", answer_ms(drawing, False), "ms", at_most=50)
        before_mb = peak_mb(site)
        yield Result("refusing 900 megapixels", answer_ms(huge, True, 400), "ms", at_most=100)
        yield Result("refusing 900 megapixels: added memory", peak_mb(site) - before_mb, "MB", 50)
        site.shell(START_TRAINING)
        wait_for(lambda: site.shell(IS_TRAINING) == "True")
        yield Result("12-megapixel JPEG, while training", answer_ms(photo, True), "ms", at_most=600)
        yield Result("the pad, while training", answer_ms(drawing, False), "ms")


def truths(name: str) -> dict[Path, str]:
    folder = real_data() / name
    with (folder / "truth.csv").open() as table:
        return {
            folder / row["file"]: row["text"].replace("|", "\n") for row in csv.DictReader(table)
        }


def read(photos: dict[Path, str], alter: Callable[[Pixels], Pixels] = np.asarray) -> Readings:
    return [
        (Photo(alter(Photo.open(path.read_bytes()).pixels)).read(digits()), text)
        for path, text in photos.items()
    ]


def right_percent(readings: Readings) -> float:
    return 100 * float(np.mean([answer.text == text for answer, text in readings]))


def error_percent(readings: Readings) -> float:
    """Line breaks can be wrong too, but only the digits count towards the total."""
    errors = sum(edit_distance(answer.text, text) for answer, text in readings)
    return 100 * errors / sum(len(text.replace("\n", "")) for _, text in readings)


def edit_distance(first: str, second: str) -> int:
    row = list(range(len(second) + 1))
    for number, ours in enumerate(first, 1):
        above, row = row, [number]
        for place, theirs in enumerate(second):
            row.append(min(row[-1] + 1, above[place + 1] + 1, above[place] + (ours != theirs)))
    return row[-1]


def verdicts(readings: Readings) -> Iterator[tuple[bool, bool]]:
    """Whether each character is right, and whether it is sure. One that was missed is neither."""
    for answer, text in readings:
        lines = text.split("\n")
        found = answer.lines
        if len(found) != len(lines):
            found, lines = [answer.characters], ["".join(lines)]
        for characters, line in zip(found, lines, strict=True):
            labels = "".join(character.label for character in characters)
            blocks = SequenceMatcher(None, labels, line, autojunk=False).get_matching_blocks()
            right = {start + step for start, _, size in blocks for step in range(size)}
            yield from ((place in right, each.sure) for place, each in enumerate(characters))
            yield from [(False, False)] * (len(line) - len(characters))


def turned(photo: Pixels) -> Pixels:
    height, width = photo.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 8, 0.85)
    paper = np.median(photo.reshape(height * width, -1), axis=0).tolist()
    return cv2.warpAffine(photo, matrix, (width, height), borderValue=paper)


def shadowed(photo: Pixels) -> Pixels:
    """Half the light, past a hard edge that crosses the middle."""
    down, across = np.indices(photo.shape[:2]) / np.reshape(photo.shape[:2], (2, 1, 1))
    light = np.interp(across + 0.4 * down, (0.69, 0.71), (1, 0.5))
    return np.ascontiguousarray((photo.T * light.T).T, np.uint8)


def huge_png(side_px: int = 30_000) -> bytes:
    """A whole, valid image, which would take 900 MB if it were decoded."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", side_px, side_px, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes(side_px * (1 + side_px // 8)))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )


def peak_mb(site: Site) -> float:
    status = Path(f"/proc/{site.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
