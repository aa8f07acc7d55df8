"""A report's numbers as JSON, for the command line and the API."""

from typing import Any

from ocrsite.ml.robustness.findings import breaking_points, findings
from ocrsite.ml.robustness.plan import Sweep
from ocrsite.ml.robustness.results import Results


def summary(results: Results, level: float) -> dict[str, Any]:
    def curve(sweep: Sweep, model: int) -> dict[str, object]:
        contest = results.contests[sweep.name]
        return {
            "unit": sweep.axis.unit,
            "severities": sweep.severities,
            "accuracies": list(results.curve(sweep, model).values()),
            "mean": contest.accuracies[model],
            "leads": model in contest.front,
            "below_level_at": breaking_points(results, sweep, model, level),
        }

    return {
        "images": results.test_images,
        "distorted_images": results.sampled_images,
        "seen_in_training": results.seen_in_training,
        "of_unknown_class": results.of_unknown_class,
        "seed": results.plan.seed,
        "seconds": results.seconds,
        "model_seconds": results.model_seconds,
        "level": level,
        "findings": findings(results, level),
        "models": [
            {
                **entrant.model_dump(exclude={"form"}),
                "protocol": results.protocol(model),
                "curves": {sweep.name: curve(sweep, model) for sweep in results.plan.sweeps},
            }
            for model, entrant in enumerate(results.entrants)
        ],
    }
