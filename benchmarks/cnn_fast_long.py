"""Time to 99% on MNIST: `cnn-fast` beside the recipe of PyTorch's MNIST example.

The peer has its data in memory, is scored after each epoch as the example is, and is not charged
for the scoring. Both use a GPU where there is one.
"""

import time
from collections.abc import Iterator

import torch
from torch import nn

from benchmarks.harness import Result
from benchmarks.recipes import dataset, ours
from ocrsite.ml.batches import in_batches
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.tensors import best_device, to_tensor, to_unit

PEER_EPOCHS = 14


def measure() -> Iterator[Result]:
    mnist = dataset("mnist")
    yield Result("cnn-fast: a process's first training", ours("cnn-fast", mnist, [0]).fit_s, "s")
    our = ours("cnn-fast", mnist)
    yield Result("cnn-fast: error", our.error_percent, "%", at_most=1)
    yield Result("cnn-fast: training", our.fit_s, "s")
    peer_s, summary = _peer_to_99_percent(mnist)
    yield Result("cnn-fast: time to 99%", peer_s / our.fit_s, "×", at_least=50, peer=summary)


def _peer_to_99_percent(mnist: Dataset) -> tuple[float, str]:
    torch.manual_seed(1)
    device = best_device()
    images, labels = to_unit(to_tensor(mnist.images, device)), torch.tensor(mnist.labels).to(device)
    images = (images - images.mean()) / images.std()
    training, test = (torch.tensor(mnist.indices(side)) for side in (Split.TRAIN, Split.TEST))
    features = [nn.Conv2d(1, 32, 3), nn.ReLU(), nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2)]
    hidden = [nn.Dropout(0.25), nn.Flatten(), nn.Linear(64 * 12 * 12, 128), nn.ReLU()]
    network = nn.Sequential(*features, *hidden, nn.Dropout(0.5), nn.Linear(128, 10)).to(device)
    optimiser = torch.optim.Adadelta(network.parameters(), lr=1.0)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimiser, 0.7)
    spent_s = 0.0
    for epoch in range(1, PEER_EPOCHS + 1):
        started = time.perf_counter()
        network.train()
        for batch in training[torch.randperm(len(training))].to(device).split(64):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(images[batch]), labels[batch]).backward()
            optimiser.step()
        schedule.step()
        torch.get_device_module(device).synchronize()
        spent_s += time.perf_counter() - started
        right = in_batches(network.eval(), images[test]).argmax(dim=1) == labels[test]
        if (accuracy := float(right.double().mean())) >= 0.99:
            return spent_s, f"{accuracy:.2%} after {epoch} epochs, {spent_s:.0f} s"
    raise RuntimeError("The peer never reached 99%.")
