"""That the engine is the paper's model: its formulas, its symmetry and its way of learning."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.distortions import warp
from ocrsite.ml.families import RECIPES
from ocrsite.ml.families.neocognitron.cells import CLayer, SLayer
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.learning import reinforce
from ocrsite.ml.families.neocognitron.stacks import stack_of
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.tensors import to_tensor, to_unit
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset

GLYPHS = glyph_dataset(per_class=8)
RETINAS = to_unit(to_tensor(GLYPHS.images))
THREE_STAGES = {
    "retina": 20,
    "s_stacks": (4, 3, 3),
    "c_stacks": (3, 3, 2),
    "fields": (5, 3, 3),
    "sides": (10, 7, 4),
    "thresholds": (0.2, 0.3, 0.3),
    "lateral": (0.5, 0.5, 0.5),
}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def learned(**settings):
    stages = Stages(NeocognitronConfig(**THREE_STAGES, **settings))
    list(stages.learn(RETINAS))
    return stages


def test_s_layer_equals_a_loop_over_the_papers_formulas():
    stacks, m, side = 2, 4, 5
    layer = SLayer(stacks * m, m, field=3, lateral=0)
    w, w_v, t = torch.rand(stacks, m, 3, 3), 2.6, layer.falloff
    layer.weights.copy_(stack_of(w.view(1, -1, 3, 3), m)[0])
    layer.inhibition.fill_(w_v)
    c = torch.rand(stacks, m, side, side) ** 4
    c /= layer.inhibitory(c.view(1, -1, side, side)).max()

    expected = torch.zeros(m, side, side)
    for theta, y, x in product(range(m), range(side), range(side)):
        turned_w = w.rot90(theta, dims=(2, 3))
        excitation = energy = 0
        for stack, k_theta, k_y, k_x in product(range(stacks), range(m), (-1, 0, 1), (-1, 0, 1)):
            if 0 <= y + k_y < side and 0 <= x + k_x < side:
                seen = c[stack, (theta + k_theta) % m, y + k_y, x + k_x]
                excitation += seen * turned_w[stack, k_theta, k_y + 1, k_x + 1]
                energy += t[k_y + 1, k_x + 1] * seen**2
        expected[theta, y, x] = max((1 + excitation) / (1 + math.sqrt(energy) * w_v) - 1, 0)

    assert 0.1 < (expected > 0).float().mean() < 0.9
    torch.testing.assert_close(layer(c.view(1, -1, side, side))[0], expected)


@pytest.mark.parametrize(
    ("activation", "function"),
    [("linear", float), ("root", math.sqrt), ("saturating", lambda y: y / (1 + y))],
)
def test_c_layer_equals_a_loop_over_the_papers_formula(activation, function):
    layer = CLayer(s_planes=3, planes=2, s_side=6, side=3, activation=activation)
    layer.joins.copy_(torch.tensor([[1, 0], [0, 1], [1, 0]]))
    s, u = torch.rand(3, 6, 6), layer.pooling
    expected = torch.zeros(2, 3, 3)
    for (plane, joined), y, x in product([(0, [0, 2]), (1, [1])], range(3), range(3)):
        field = product(joined, range(6), range(6))
        expected[plane, y, x] = function(sum(s[k, i, j] * u[y, i] * u[x, j] for k, i, j in field))
    torch.testing.assert_close(layer(s[None])[0], expected)
    assert u[1, 2] == u[1, 3] > u[1, 4] > u[1, 5]


@pytest.mark.parametrize("templates", ["edges", "strokes"])
@pytest.mark.parametrize("m", [4, 12])
def test_quarter_turn_turns_each_plane_and_rolls_each_stack(m, templates):
    stages = learned(orientations=m, templates=templates)
    before, after = (stages.activity(each) for each in (RETINAS, RETINAS.rot90(1, (2, 3))))
    for name, planes in before.items():
        expected = planes.rot90(1, (2, 3)).unflatten(1, (-1, m)).roll(m // 4, 2).flatten(1, 2)
        assert not torch.allclose(after[name], planes.rot90(1, (2, 3)), atol=0.02), name
        # The root activation makes 1e-3 of a rounding error near zero.
        torch.testing.assert_close(after[name], expected, atol=3e-3, rtol=0)


def test_top_stage_sees_a_turned_character_best_in_its_own_plane():
    stages = learned(orientations=12)
    upright = stages(warp(RETINAS, scale=0.8))
    turned = stages(warp(RETINAS, scale=0.8, angle_deg=60), range(12))
    likeness = (turned * upright).sum(dim=2).mean(dim=0)
    assert likeness.argmax() == 2
    assert likeness.max() > 0.9


@pytest.mark.parametrize("inhibition", ["centre", "field"])
@pytest.mark.parametrize(("alpha", "epsilon"), [(0.05, 0.01), (0.5, 0.01), (0.1, 0.002)])
def test_learning_takes_the_papers_steps_until_the_stop_criterion(inhibition, alpha, epsilon):
    layer, theta = SLayer(inputs=1, planes=1, field=5, lateral=0), 0.5
    t, c = layer.falloff.double(), torch.rand(5, 5, dtype=torch.float64) + 0.2
    c /= (t * c**2).sum().sqrt()
    v = (t * c**2).sum().sqrt()

    w, w_v, responses = torch.zeros_like(c), 0, [0]
    while len(responses) < 2 or abs(responses[-1] - responses[-2]) > epsilon:
        w += alpha * t * c
        w_v += alpha * (c[2, 2] if inhibition == "centre" else v / 2)
        responses.append((1 + (c * w).sum()) / (1 + v * w_v) - 1)

    config = NeocognitronConfig(alpha=alpha, epsilon=epsilon, inhibition=inhibition)
    steps = reinforce(layer, c[None, None].float(), theta, config)
    assert steps == len(responses) - 1 > 5
    torch.testing.assert_close(layer.weights[0, 0], w.float())
    torch.testing.assert_close(layer.inhibition[0], w_v.float())


def test_cell_fires_only_for_what_is_within_its_threshold_of_its_pattern():
    layer, pattern = SLayer(inputs=6, planes=1, field=1, lateral=0), torch.rand(1, 6, 1, 1)
    reinforce(layer, pattern, 0.8, NeocognitronConfig())
    inputs = torch.rand(200, 6, 1, 1)
    cosines = torch.cosine_similarity(inputs, pattern).flatten()
    assert torch.equal(layer(inputs).flatten() > 0, cosines > 0.8)


@pytest.mark.parametrize("top", ["fitted", "winner"])
def test_features_do_not_depend_on_the_labels(top):
    settings = {"orientations": 4, "top": top, "top_cells": 8, "copies": 0, "pairs": False}
    recipe = RECIPES["neocognitron"].with_settings(THREE_STAGES | settings)
    shuffled = replace(GLYPHS, labels=np.random.default_rng(0).permutation(GLYPHS.labels))
    one, other = (train(data, recipe).classifier.state_dict() for data in (GLYPHS, shuffled))
    differing = {name for name in one if not torch.equal(one[name], other[name])}
    assert differing
    assert all(name.startswith("top.") for name in differing)
    assert top == "fitted" or differing == {"top.names"}


def test_paper_recipe_has_the_papers_stacks():
    data_size = DataSize(500, 10, 28, 28)
    recipe = RECIPES["neocognitron-paper"]
    network = recipe.family(recipe.config.resolve(data_size), data_size)
    planes = [layer.shape[0] for layer in network.layers()[1:]]
    m = recipe.config.orientations
    assert planes == [16 * m, 12 * m, 26 * m, 26 * m, 78 * m, 54 * m, 42 * m, 10]
    assert [len(layer.weights) for layer in network.stages.s] == planes[:6:2]
    assert not list(network.parameters()), "nothing is there for a gradient to change"
