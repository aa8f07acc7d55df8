"""A report as one HTML file, which holds the start of what lies behind every point."""

from ocrsite.figures.standalone import render, standalone_html
from ocrsite.reports.page import page_context
from ocrsite.reports.point import FAILURES_A_PAGE, Evidence, Target

ASSETS = ("css/report.css", "js/report.js")
# Shared out among the points, these keep a file small enough to send by mail.
FAILURE_PIXELS = 4000 * 28 * 28
MATRIX_CELLS = 1_000_000


def report_html(evidence: Evidence, title: str, dataset: str, level: float | None = None) -> bytes:
    results = evidence.results
    targets = [Target(p, model) for p in results.plan.points.values() for model in results.models]
    pixels = sum(max(view.size[0] * view.size[1], 28 * 28) for view in evidence.views)
    per_page = min(max(FAILURE_PIXELS // (pixels * len(results.plan.points)), 1), FAILURES_A_PAGE)
    most_classes = int((MATRIX_CELLS / len(targets)) ** 0.5)
    points = [evidence.context(t, per_page=per_page, most_classes=most_classes) for t in targets]
    context = {"title": title, "dataset": dataset, "points": points, "offline": True}
    body = render("robustness/report/file.html", page_context(evidence.report, level) | context)
    return standalone_html(title, body, ASSETS)
