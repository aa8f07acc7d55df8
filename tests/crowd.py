"""A team with thousands of runs, made in a moment by copying one that was really trained."""

from copy import copy
from uuid import uuid4

RUNS_AN_EXPERIMENT = 20


def multiply(run, count):
    """Add `count` copies of the finished run, each with its job and model, in new experiments."""
    experiments = [twin(run.experiment) for _ in range(0, count, RUNS_AN_EXPERIMENT)]
    jobs = [twin(run.job) for _ in range(count)]
    models = [twin(run.model) for _ in range(count)]
    runs = [
        twin(
            run, experiment=experiments[seed // RUNS_AN_EXPERIMENT], job=job, model=model, seed=seed
        )
        for seed, (job, model) in enumerate(zip(jobs, models, strict=True))
    ]
    for rows in (experiments, jobs, models, runs):
        type(rows[0]).objects.bulk_create(rows)
    return experiments


def twin(row, **changes):
    row = copy(row)
    for name, value in {"pk": uuid4(), **changes}.items():
        setattr(row, name, value)
    return row
