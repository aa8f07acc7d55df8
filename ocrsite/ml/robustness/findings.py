"""What a report's numbers say: where each model breaks, and a few sentences of conclusions."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ocrsite.ml.robustness.plan import CLEAN, Sweep
from ocrsite.ml.robustness.results import Results

MOST_BREAKS_NAMED = 3


def default_level(results: Results) -> float:
    """90%, or on hard data the highest tenth that leaves the best model some room to fall."""
    best = max(results.contests[CLEAN.key].accuracies)
    return min(max(math.floor((best - 0.03) * 10), 1), 9) / 10


def breaking_points(results: Results, sweep: Sweep, model: int, level: float) -> list[float]:
    """Where accuracy first falls below `level` on each side of neutral, by interpolation.

    The list is empty if it never does, and holds the neutral severity if it starts below.
    """
    curve, axis = results.curve(sweep, model), sweep.axis
    if curve[axis.neutral] < level:
        return [axis.neutral]
    middle = sweep.severities.index(axis.neutral)
    found = []
    for outwards in (sweep.severities[middle::-1], sweep.severities[middle:]):
        for held, fell in pairwise(outwards):
            if curve[fell] < level:
                share = (curve[held] - level) / (curve[held] - curve[fell])
                # Rounding away from neutral names a severity at which it has fallen.
                steps = math.floor(share * abs(fell - held) / axis.step + 1e-9) + 1
                found.append(axis.snap(held + math.copysign(steps * axis.step, fell - held)))
                break
    return found


def break_words(results: Results, sweep: Sweep, model: int, level: float) -> str:
    severities = breaking_points(results, sweep, model, level)
    if severities == [sweep.axis.neutral]:
        return "from the start"
    return ", ".join(map(sweep.axis.format, severities)) or "never"


def findings(results: Results, level: float) -> list[str]:
    """Who wins where, which differences are noise, and what breaks each model first."""
    several = len(results.entrants) > 1
    return [
        _clean(results),
        *(_winners(results) if several else []),
        *(_breaks(results, model, level) for model in results.models if results.plan.sweeps),
    ]


def in_words(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _clean(results: Results) -> str:
    contest = results.contests[CLEAN.key]
    front = in_words(
        f"{results.entrants[model].name} ({contest.accuracies[model]:.2%})"
        for model in contest.front
    )
    if len(results.entrants) == 1:
        return f"{results.entrants[0].name} reads {contest.accuracies[0]:.2%} of the clean images."
    if len(contest.front) > 1:
        return f"On clean images, {front} are within noise of each other."
    return f"On clean images, {front} is the most accurate."


def _winners(results: Results) -> list[str]:
    subjects = {sweep.phrase: sweep.name for sweep in results.plan.sweeps} or {
        trial.name: trial.point.key for trial in results.plan.trials
    }
    led: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for title, key in subjects.items():
        led[tuple(sorted(results.contests[key].front))].append(title)
    return [
        _lead([results.entrants[model].name for model in front], titles)
        for front, titles in sorted(led.items(), key=lambda each: (len(each[0]), -len(each[1])))
    ]


def _lead(names: Sequence[str], titles: Sequence[str]) -> str:
    if len(names) == 1:
        return f"{names[0]} wins under {in_words(titles)}."
    return f"Under {in_words(titles)}, {in_words(names)} share the lead, within noise."


def _breaks(results: Results, model: int, level: float) -> str:
    name = results.entrants[model].name
    if results.at(CLEAN).accuracy(model) < level:
        return f"{name} is below {percent(level)} even on clean images."
    broken, held = [], []
    for sweep in results.plan.sweeps:
        if severities := breaking_points(results, sweep, model, level):
            first = min(severities, key=lambda severity: _reach(sweep, severity))
            broken.append((_reach(sweep, first), f"{sweep.phrase} ({sweep.axis.format(first)})"))
        else:
            held.append(sweep.phrase)
    if not broken:
        return f"{name} stays above {percent(level)} throughout."
    soonest = in_words(text for _, text in sorted(broken)[:MOST_BREAKS_NAMED])
    holds = f"; it never does under {in_words(held)}" if held else ""
    return f"{name} first falls below {percent(level)} under {soonest}{holds}."


def percent(level: float) -> str:
    return f"{level * 100:g}%"


def _reach(sweep: Sweep, severity: float) -> float:
    """How far from neutral a severity lies, as a share of the farthest one measured."""
    neutral = sweep.axis.neutral
    return abs(severity - neutral) / max(abs(each - neutral) for each in sweep.severities)
