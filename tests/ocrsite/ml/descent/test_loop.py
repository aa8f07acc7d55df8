from dataclasses import replace

import pytest
import torch
from torch import nn

from ocrsite.ml.descent import Plan, descend, squared_error
from ocrsite.ml.descent.optimisers import orthogonalise
from ocrsite.ml.errors import TrainingError
from ocrsite.ml.progress import Monitor
from ocrsite.ml.tensors import to_unit
from ocrsite.ml.training_data import TrainingData
from tests.monitors import Crashing, Recorder

PLAN = Plan(steps=60, batch=64, optimiser="adamw", learning_rate=0.02)
OPTIMISERS = [("sgd", 0.2), ("adamw", 0.02), ("muon", 0.08)]


@pytest.fixture(scope="module")
def examples(glyphs):
    return TrainingData.of(glyphs, torch.device("cpu")).hold_out()


def network(dropout=0.0):
    torch.manual_seed(0)
    hidden = [nn.Linear(400, 16), nn.Tanh(), nn.Dropout(dropout)]
    return nn.Sequential(nn.Flatten(), *hidden, nn.Linear(16, 4))


@pytest.mark.parametrize(("optimiser", "rate"), OPTIMISERS)
def test_each_optimiser_learns_and_reports_from_its_first_step(examples, optimiser, rate):
    recorder = Recorder()
    plan = replace(PLAN, optimiser=optimiser, learning_rate=rate)
    held_out = descend(network(), plan, *examples, recorder)
    first, *_, last = recorder.points
    assert (first.fraction, last.fraction) == (1 / plan.steps, 1)
    assert last.loss < first.loss
    assert first.gradient_norm > 0
    assert last.accuracy == held_out.accuracy > 0.9
    assert last.confusion.sum() == len(examples[1])


@pytest.mark.parametrize(
    ("optimiser", "reference"),
    [
        ("sgd", lambda groups: torch.optim.SGD(groups, lr=0.01, momentum=0.9)),
        ("adamw", lambda groups: torch.optim.AdamW(groups, lr=0.01, betas=(0.9, 0.99))),
    ],
)
def test_steps_match_pytorchs_optimisers_and_spare_the_biases(examples, optimiser, reference):
    training, validation = examples
    ours, theirs = network(), network()
    plan = Plan(
        steps=5,
        batch=len(training),
        optimiser=optimiser,
        learning_rate=0.01,
        schedule="constant",
        l2=0.5,
        mixed_precision=False,
    )
    descend(ours, plan, training, validation, Monitor())
    peer = reference(
        [{"params": each, "weight_decay": 0.5 * (each.ndim > 1)} for each in theirs.parameters()]
    )
    for _ in range(plan.steps):
        peer.zero_grad()
        nn.functional.cross_entropy(theirs(to_unit(training.images)), training.labels).backward()
        peer.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=2e-4, rtol=0)


@pytest.mark.parametrize(("optimiser", "rate"), OPTIMISERS)
def test_resumed_descent_ends_with_the_weights_of_an_unbroken_one(examples, optimiser, rate):
    plan = replace(PLAN, optimiser=optimiser, learning_rate=rate, focus=3)

    def attempt(monitor):
        net = network(dropout=0.2)
        descend(net, plan, *examples, monitor, augment=add_grain)
        return net.state_dict()

    def add_grain(images, generator, done):
        return images + torch.rand(images.shape, generator=generator) * (1 - done)

    crashing = Crashing(every=4)
    resumed = crashing.survive(lambda: attempt(crashing))
    assert crashing.offered >= 4
    torch.testing.assert_close(resumed, attempt(Monitor()), atol=0, rtol=0)


@pytest.mark.parametrize(
    ("rate", "l2", "reason"), [(1e6, 1, "no longer a finite number"), (1e4, 0, "blind guess")]
)
def test_divergence_fails_with_a_reason(examples, rate, l2, reason):
    plan = replace(PLAN, optimiser="sgd", learning_rate=rate, l2=l2, schedule="constant")
    with pytest.raises(TrainingError, match=reason):
        descend(network(), plan, *examples, Monitor())


def test_no_validation_images_give_a_loss_but_no_accuracy(examples):
    recorder = Recorder()
    held_out = descend(network(), PLAN, examples[0], examples[1][:0], recorder)
    assert held_out.scores.shape == (0, 4)
    assert recorder.points[-1].loss > 0
    assert {(point.accuracy, point.confusion) for point in recorder.points} == {(None, None)}


def test_one_cycle_rises_then_falls_and_never_stands_still():
    rates = torch.tensor([PLAN.rate_at(step) for step in range(PLAN.steps)])
    peak = int(rates.argmax())
    assert (rates[: peak + 1].diff() > 0).all()
    assert (rates[peak:].diff() < 0).all()
    assert 0 < rates.min() < 0.02 * PLAN.learning_rate
    assert rates.max() == pytest.approx(PLAN.learning_rate, rel=0.02)


@pytest.mark.parametrize(("off", "expected"), [(0, 0.25), (-1, 1.25)])
def test_squared_error_is_half_the_distance_to_the_code(off, expected):
    assert squared_error(torch.full((2, 2), 0.5), torch.tensor([0, 1]), off) == expected


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_orthogonalising_evens_out_the_singular_values(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    matrix = left @ torch.logspace(0, -1.2, 8).diag() @ right
    values = (left.T @ orthogonalise(matrix) @ right.T).diag()
    assert 0.6 < values.min() <= values.max() < 1.3
