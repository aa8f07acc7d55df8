import torch
from hypothesis import given
from hypothesis import strategies as st

from ocrsite.ml.descent import Plan
from ocrsite.ml.descent.sampler import Sampler


def sampler(labels, seed=0, **settings):
    plan = Plan(steps=1, batch=1, optimiser="sgd", learning_rate=1, **settings)
    return Sampler(labels, plan, torch.Generator().manual_seed(seed))


@given(st.integers(1, 300), st.integers(0, 1000))
def test_every_epoch_holds_every_example_once(count, seed):
    drawn = sampler(torch.zeros(count, dtype=torch.int64), seed).draw(3 * count)
    assert drawn.view(3, count).sort().values.equal(torch.arange(count).expand(3, count))


def test_a_rare_class_is_drawn_more_often():
    labels = torch.tensor([0] * 995 + [1] * 5)
    assert labels[sampler(labels).draw(1000)].sum() == 5
    assert 80 < labels[sampler(labels, favour_rare=True).draw(1000)].sum() < 100


def test_hard_examples_are_drawn_more_often():
    labels = torch.zeros(1000, dtype=torch.int64)
    focused = sampler(labels, focus=3)
    drawn = focused.draw(1000)
    assert len(drawn.unique()) == 1000
    logits = torch.stack([torch.where(drawn < 100, -5.0, 5.0), torch.zeros(1000)], dim=1)
    focused.observe(drawn, logits, labels)
    assert 240 < (focused.draw(1000) < 100).sum() < 260
