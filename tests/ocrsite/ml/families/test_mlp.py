import re

import pytest
import torch
from torch.nn.utils import parameters_to_vector

from ocrsite.ml.dataset import DataSize, Split
from ocrsite.ml.errors import InputError, TrainingError
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.families import RECIPES
from ocrsite.ml.families.mlp.config import METHODS
from ocrsite.ml.families.mlp.full_batch import Problem
from ocrsite.ml.families.mlp.network import Perceptron
from ocrsite.ml.training import train
from ocrsite.ml.training_data import Examples
from tests.monitors import Crashing

MNIST = DataSize(60_000, 10, 28, 28)


def small(**settings):
    few = {"inputs": "components", "components": 8, "hidden": (8,), "refit": False, "epochs": 15}
    return RECIPES["mlp"].with_settings(few | settings)


def accuracy(recipe, dataset):
    return evaluate(train(dataset, recipe), dataset, dataset.indices(Split.TEST)).scores.accuracy


@pytest.mark.parametrize("optimiser", METHODS)
def test_each_optimiser_learns(glyphs, optimiser):
    assert accuracy(small(optimiser=optimiser, epochs=25), glyphs) > 0.9


@pytest.mark.parametrize(
    ("units", "output", "coding", "loss"),
    [
        ("logistic", "logistic", "0/1", "squared-error"),
        ("scaled-tanh", "logistic", "0/1", "cross-entropy"),
        ("tanh", "tanh", "-1/1", "squared-error"),
        ("tanh", "tanh", "-1/1", "cross-entropy"),
        ("relu", "linear", "-1/1", "squared-error"),
        ("relu", "softmax", "0/1", "squared-error"),
    ],
)
def test_each_kind_of_unit_code_and_loss_learns(glyphs, units, output, coding, loss):
    recipe = small(units=units, output=output, coding=coding, loss=loss, optimiser="l-bfgs")
    assert accuracy(recipe, glyphs) > 0.9


@pytest.mark.parametrize("optimiser", ["bfgs", "levenberg-marquardt", "genetic"])
def test_optimiser_refuses_a_large_net_and_names_the_largest_that_fits(optimiser):
    recipe = RECIPES["mlp-pixels"].with_settings({"optimiser": optimiser, "hidden": (100,)})
    with pytest.raises(InputError, match="this net has 79,510") as refusal:
        recipe.config.resolve(MNIST)
    advice = re.search(r"up to (\d+) units on (\d+) principal", str(refusal.value))
    width, components = map(int, advice.groups())
    recipe = recipe.with_settings({"inputs": "components", "components": components})
    recipe.with_settings({"hidden": (width,)}).config.resolve(MNIST)
    with pytest.raises(InputError):
        recipe.with_settings({"hidden": (width + 1,)}).config.resolve(MNIST)


def test_levenbergs_curvature_is_the_hessian_where_the_net_is_linear():
    torch.manual_seed(0)
    config = small(hidden=(), output="linear", l2=0.1).config.resolve(MNIST)
    network = Perceptron(config, [3, 2])
    problem = Problem(network, Examples(torch.randn(20, 3), torch.arange(20) % 2))
    start = parameters_to_vector(network.parameters()).detach()
    slopes = torch.stack([problem.point_at(start + step).gradient for step in torch.eye(8)])
    hessian = slopes - problem.point_at(start).gradient
    torch.testing.assert_close(problem.curvature(start), hessian)


def test_resumes_to_the_same_model(glyphs):
    recipe, crashing = small(epochs=60, inputs="pixels"), Crashing(every=4)
    resumed = crashing.survive(lambda: train(glyphs, recipe, monitor=crashing))
    assert crashing.offered >= 4
    states = (each.classifier.state_dict() for each in (resumed, train(glyphs, recipe)))
    torch.testing.assert_close(*states, atol=0, rtol=0)


def test_divergence_gives_no_model(glyphs):
    with pytest.raises(TrainingError, match="diverged"):
        train(glyphs, small(optimiser="sgd", learning_rate=1000))
