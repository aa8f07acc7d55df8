from tests.apps.robustness.reports import finished_report
from tests.routes import Route, Who, of_team


def report(world):
    return [finished_report(world).pk]


def choices(world):
    return {"models": [world.model.pk], "version": world.version.pk, "preset": "quick", "seed": 0}


ROUTES = {
    "robustness:report_list": Route(Who.VIEWER, of_team),
    "robustness:report_create": Route(Who.MEMBER, of_team),
    "robustness:report_create post": Route(Who.MEMBER, of_team, "POST", choices),
    "robustness:report_detail": Route(Who.VIEWER, report),
    "robustness:report_point": Route(Who.VIEWER, report),
    "robustness:report_playground": Route(Who.VIEWER, report),
    "robustness:report_html": Route(Who.VIEWER, report),
    "robustness:report_csv": Route(Who.VIEWER, report),
}
