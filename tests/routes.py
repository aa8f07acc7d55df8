"""A row of the access matrix. Each app lists its own in `tests/apps/<app>/routes*.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum


class Who(IntEnum):
    """The least that a visitor must be."""

    ANYONE = 0
    SIGNED_IN = 1
    VIEWER = 2
    MEMBER = 3
    OWNER = 4


@dataclass(frozen=True)
class Route:
    """`args` and `data` take the world, and point the route at the owner's things."""

    who: Who
    args: Callable = lambda world: []
    method: str = "GET"
    data: Callable = lambda world: {}


def of_team(world):
    return [world.team.slug]
