"""A genetic algorithm over real vectors. It needs no gradient."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor

POPULATION = 96
ELITE = 4
TOURNAMENT = 4
MUTATION_RATE = 0.05
MUTATION_SIZE = 0.3
"""As a share of the spread of the first generation."""


def evolve(
    costs_of: Callable[[Tensor], Tensor], position: Tensor
) -> Iterator[tuple[Tensor, float]]:
    """Each generation's best position and its cost. `costs_of` maps positions (G, P) to (G,).

    Parents are picked by tournament, and blended gene by gene. The best few survive unchanged.
    """
    spread = position.std()
    population = spread * torch.randn(POPULATION, len(position), device=position.device)
    costs = costs_of(population)
    while True:
        costs, order = costs.sort(stable=True)
        population = population[order]
        yield population[0], float(costs[0])
        entrants = torch.randint(POPULATION, (2, POPULATION - ELITE, TOURNAMENT))
        mothers, fathers = population[entrants.amin(dim=2)]
        children = mothers.lerp(fathers, 1.5 * torch.rand_like(mothers) - 0.25)
        mutated = torch.rand_like(children) < MUTATION_RATE
        children += mutated * torch.randn_like(children) * (MUTATION_SIZE * spread)
        population = torch.cat([population[:ELITE], children])
        costs = torch.cat([costs[:ELITE], costs_of(children)])
