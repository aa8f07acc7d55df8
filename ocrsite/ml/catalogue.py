"""Well-known datasets, and fetching them from their publishers."""

import hashlib
import http.client
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

from ocrsite.ml.errors import InputError

_TIMEOUT_S = 20


@dataclass(frozen=True)
class Entry:
    """`files` maps each file's name to its MD5; `hosts` are tried in turn."""

    name: str
    description: str
    credit: str
    hosts: tuple[str, ...]
    files: Mapping[str, str]
    megabytes: int
    options: Mapping[str, Any] = field(default_factory=dict)


def _idx_files(*checksums: str) -> dict[str, str]:
    parts = ("train-images-idx3", "train-labels-idx1", "t10k-images-idx3", "t10k-labels-idx1")
    return {f"{part}-ubyte.gz": md5 for part, md5 in zip(parts, checksums, strict=True)}


def _emnist(variant: str, description: str) -> Entry:
    return Entry(
        name=f"EMNIST {variant}",
        description=description,
        credit="EMNIST, by Cohen, Afshar, Tapson and van Schaik (2017), from NIST data.",
        hosts=("https://biometrics.nist.gov/cs_links/EMNIST/",),
        files={"gzip.zip": "58c8d27c78d21e728a6bc7b3cc06412e"},
        megabytes=562,
        options={"only": f"emnist-{variant.lower()}-", "transpose": True},
    )


CATALOGUE = {
    "mnist": Entry(
        name="MNIST",
        description="Handwritten digits",
        credit="MNIST, by Yann LeCun, Corinna Cortes and Christopher Burges, from NIST data.",
        hosts=(
            "https://yann.lecun.com/exdb/mnist/",
            "https://ossci-datasets.s3.amazonaws.com/mnist/",
        ),
        files=_idx_files(
            "f68b3c2dcbeaaa9fbdd348bbdeb94873",
            "d53e105ee54ea40749a09fcbcd1e9432",
            "9fb629c4189551a2d022fa330f9573f3",
            "ec29112dd5afa0611ce80d1b7f02629c",
        ),
        megabytes=12,
    ),
    "emnist-digits": _emnist("Digits", "Handwritten digits, four times as many as MNIST"),
    "emnist-letters": _emnist("Letters", "Handwritten letters, with the two cases as one class"),
    "emnist-balanced": _emnist("Balanced", "Digits and letters in 47 classes of equal size"),
    "emnist-byclass": _emnist("ByClass", "Digits and both cases of letters, in 62 classes"),
    "kmnist": Entry(
        name="KMNIST",
        description="Ten hiragana in old Japanese cursive",
        credit="Kuzushiji-MNIST, by Clanuwat and others (2018), published by ROIS-DS CODH.",
        hosts=(
            "https://codh.rois.ac.jp/kmnist/dataset/kmnist/",
            "http://codh.rois.ac.jp/kmnist/dataset/kmnist/",
        ),
        files=_idx_files(
            "bdb82020997e1d708af4cf47b453dcf7",
            "e144d726b3acfaa3e44228e80efcd344",
            "5c965bf0a639b31b8f53240b1b52f4d7",
            "7320c461ea6c1c855c0b718fb2a4b134",
        ),
        megabytes=21,
        options={
            "transpose": False,
            "class_names": dict(zip("0123456789", "おきすつなはまやれを", strict=True)),
        },
    ),
}


def download(entry: Entry, folder: Path, report: Callable[[float], None]) -> list[Path]:
    """Fetch the entry's files into `folder`; raise `InputError` unless each has its checksum."""
    failures = []
    for host in entry.hosts:
        try:
            _fetch_all(entry, host, folder, report)
        except _HostError as error:
            failures.append(f"{urlsplit(host).hostname} {error}")
        else:
            return [folder / name for name in entry.files]
    raise InputError(
        f"{entry.name} could not be downloaded: {'; '.join(dict.fromkeys(failures))}. "
        f"You can fetch its files on another machine and upload them."
    )


class _HostError(Exception):
    """What went wrong, as the rest of a sentence that starts with the host's name."""


def _fetch_all(entry: Entry, host: str, folder: Path, report: Callable[[float], None]) -> None:
    done = 0
    for name, checksum in entry.files.items():
        digest = hashlib.md5(usedforsecurity=False)
        with (folder / name).open("wb") as file:
            for block in _blocks(host + name):
                digest.update(block)
                done += file.write(block)
                if done > 2e6 * entry.megabytes:
                    raise _HostError(f"sent far more than the size of {name}")
                report(min(1, done / 1e6 / entry.megabytes))
        if digest.hexdigest() != checksum:
            raise _HostError(f"sent a {name} with the wrong checksum")


def _blocks(url: str) -> Iterator[bytes]:
    try:
        with urlopen(url, timeout=_TIMEOUT_S) as response:
            yield from iter(lambda: response.read(2**18), b"")
    except HTTPError as error:
        error.close()
        raise _HostError(f"answered {error.code} {error.reason}") from error
    except (OSError, http.client.HTTPException) as error:
        raise _HostError("cannot be reached, so this server may have no network") from error
