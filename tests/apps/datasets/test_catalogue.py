"""The catalogue's MNIST, with a publisher on this machine."""

import gzip
import hashlib
import socket
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.urls import reverse

from apps.datasets.importing.models import Import
from apps.datasets.versions import version_open
from ocrsite.ml.catalogue import CATALOGUE
from ocrsite.ml.dataset import Split
from tests.ocrsite.ml.readers.files import TEST, TRAIN, X, Y, idx
from tests.world import run_jobs

NAMES = list(CATALOGUE["mnist"].files)


@pytest.fixture
def publisher(tmp_path):
    """The address at which the files in `tmp_path` are served."""
    for name, values in zip(NAMES, (X[TRAIN], Y[TRAIN], X[TEST], Y[TEST]), strict=True):
        (tmp_path / name).write_bytes(gzip.compress(idx(values)))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def unreachable():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{not_listening.getsockname()[1]}/"


@pytest.fixture
def download(world, publisher, tmp_path, monkeypatch):
    """Press Download with MNIST listed at these hosts, and return the page that follows."""
    monkeypatch.setenv("no_proxy", "*")
    checksums = {name: hashlib.md5((tmp_path / name).read_bytes()).hexdigest() for name in NAMES}

    def download(*hosts):
        entry = replace(CATALOGUE["mnist"], hosts=hosts, files=checksums, megabytes=1)
        monkeypatch.setitem(CATALOGUE, "mnist", entry)
        client, start = world.client(), reverse("datasets:import_from_catalogue", args=["lab"])
        url = client.post(start, {"key": "mnist"}).url
        run_jobs()
        return client.get(url)

    return download


def test_a_download_becomes_a_dataset_with_its_split_and_credit(world, download, publisher):
    page = download(publisher)
    world.client().post(page.request["PATH_INFO"], {"name": "MNIST", "finish": ""})
    dataset = Import.objects.get().dataset
    data = version_open(dataset.versions.get())
    assert (data.images[data.split == Split.TEST] == X[TEST]).all()
    assert (len(data), dataset.credit) == (len(X), CATALOGUE["mnist"].credit)


def test_the_next_host_is_tried(download, publisher, unreachable):
    assert len(download(unreachable, f"{publisher}moved/", publisher).context["data"]) == len(X)


def test_without_a_network_the_page_says_so_and_what_to_do(download, unreachable):
    page = download(unreachable)
    assert "may have no network" in page.text
    assert "upload them" in page.text


@pytest.mark.parametrize(
    ("size", "cause"), [(100, "with the wrong checksum"), (3_000_000, "far more than the size")]
)
def test_another_file_than_the_published_one_is_refused(download, publisher, tmp_path, size, cause):
    (tmp_path / NAMES[2]).write_bytes(bytes(size))
    assert cause in download(publisher).text
    assert not Import.objects.get().source


def test_another_choice_does_not_download_again(world, download, publisher, tmp_path):
    url = download(publisher).request["PATH_INFO"]
    (tmp_path / NAMES[0]).unlink()
    world.client().post(url, {"name": "MNIST", "size": 14})
    run_jobs()
    assert world.client().get(url).context["data"].images.shape == (len(X), 14, 14)
