from itertools import islice

import pytest
import torch

from ocrsite.ml.minimisers import gradient
from ocrsite.ml.minimisers.genetic import evolve
from ocrsite.ml.minimisers.levenberg import levenberg_marquardt
from ocrsite.ml.minimisers.line_search import Point, search_line

START = torch.tensor([-1.2, 1.0], dtype=torch.float64)


def residuals(position):
    x, y = position
    return torch.stack([10 * (y - x**2), 1 - x])


def jacobian(position):
    return position.new_tensor([[-20 * position[0], 10], [-1, 0]])


def rosenbrock(position):
    errors = residuals(position)
    return Point(position, float(errors @ errors / 2), jacobian(position).T @ errors)


def levenberg(objective, position):
    return levenberg_marquardt(objective, lambda at: jacobian(at).T @ jacobian(at), position)


@pytest.mark.parametrize(
    ("minimiser", "steps"),
    [
        (gradient.conjugate_gradient, 60),
        (gradient.bfgs, 60),
        (gradient.limited_bfgs, 60),
        (levenberg, 30),
    ],
)
def test_goes_only_downhill_to_the_bottom_of_rosenbrocks_valley(minimiser, steps):
    points = list(islice(minimiser(rosenbrock, START), steps))
    values = [point.value for point in points]
    assert values == sorted(values, reverse=True)
    assert points[-1].position.tolist() == pytest.approx([1, 1], abs=1e-4)


def test_steepest_descent_steps_against_the_gradient():
    first, second = islice(gradient.steepest_descent(rosenbrock, START), 2)
    assert second.value < first.value < rosenbrock(START).value
    step = second.position - first.position
    assert torch.cosine_similarity(step, first.gradient, dim=0) == pytest.approx(-1)


@pytest.mark.parametrize(
    "minimiser",
    [
        gradient.steepest_descent,
        gradient.conjugate_gradient,
        gradient.bfgs,
        gradient.limited_bfgs,
        levenberg,
    ],
)
def test_ends_where_nothing_is_lower(minimiser):
    assert list(minimiser(rosenbrock, torch.ones_like(START))) == []


@pytest.mark.parametrize("step", [1e-6, 1, 100])
def test_line_search_flattens_the_slope_from_any_first_step(step):
    start = rosenbrock(START)
    found = search_line(rosenbrock, start, -start.gradient, step, flatness=0.2)
    assert found.value < start.value
    assert abs(found.gradient @ start.gradient) <= 0.2 * start.gradient @ start.gradient


def test_l1_penalty_shrinks_each_coordinate_and_reaches_exact_zeros():
    target = torch.tensor([3.0, -0.5, 0.9, -2.0, 0.2], dtype=torch.float64)

    def bowl(position):
        return Point(position, float((position - target).square().sum() / 2), position - target)

    l1 = torch.tensor([1, 1, 1, 1, 0.0], dtype=torch.float64)
    *_, last = islice(gradient.orthant_wise_bfgs(bowl, -target, l1), 30)
    assert last.position.tolist() == pytest.approx([2, 0, 0, -1, 0.2], abs=1e-6)
    assert last.position.count_nonzero() == 3


def test_genetic_algorithm_never_loses_its_best_and_finds_the_minimum():
    torch.manual_seed(0)
    target = torch.randn(10)
    generations = evolve(lambda each: (each - target).abs().sum(dim=1), torch.randn(10))
    positions, costs = zip(*islice(generations, 80), strict=True)
    assert list(costs) == sorted(costs, reverse=True)
    torch.testing.assert_close(positions[-1], target, atol=0.05, rtol=0)
