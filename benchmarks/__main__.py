"""`python -m benchmarks [SUBJECT]...` measures, and lists the figures, worst first.

The subjects that end in `_long` take many minutes, and run only when they are named.
"""

import pkgutil
import sys
import warnings
from importlib import import_module

import benchmarks
from benchmarks.harness import Result
from ocrsite.cli.output import print_note, print_table


def row(subject: str, result: Result) -> list[str]:
    bounds = {"≤": result.at_most, "≥": result.at_least}
    target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None)
    verdict = "MISSED" if result.shortfall > 1 else ""
    return [
        subject,
        result.name,
        f"{result.value:,.4g} {result.unit}",
        target,
        verdict,
        result.peer,
    ]


def main(subjects: list[str]) -> None:
    warnings.filterwarnings("ignore", module="sklearn")  # The peers run with their defaults.
    every = [each.name for each in pkgutil.iter_modules(benchmarks.__path__)]
    results = []
    for subject in subjects or [name for name in every if not name.endswith("_long")]:
        for result in getattr(import_module(f"benchmarks.{subject}"), "measure", list)():
            print_note("  ".join(row(subject, result)))
            results.append((subject, result))
    results.sort(key=lambda each: -each[1].shortfall)
    header = ["Subject", "What", "Measured", "Target", "", "Peer"]
    print_table((row(*each) for each in results), header)


if __name__ == "__main__":
    main(sys.argv[1:])
