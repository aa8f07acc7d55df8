from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.home.papers import services
from apps.home.papers.catalogue import PAPERS
from apps.home.papers.forms import DatasetsForm
from apps.home.papers.paper import Paper
from apps.home.papers.selectors import active_jobs, comparisons
from apps.teams.access import Request, find_team
from apps.teams.models import Role, Team
from ocrsite.ml.errors import InputError


def paper_detail(request: Request, team: str, paper: str = next(iter(PAPERS))) -> HttpResponse:
    found = find_team(request, team)
    return _page(request, found, DatasetsForm(team=found, paper=_find_paper(paper)))


@require_POST
def paper_reproduce(request: Request, team: str, paper: str) -> HttpResponse:
    found = find_team(request, team, at_least=Role.MEMBER)
    form = DatasetsForm(request.POST, team=found, paper=_find_paper(paper))
    if form.is_valid():
        try:
            services.paper_reproduce(
                team=found, user=request.user, paper=form.paper, versions=form.versions()
            )
            return redirect("home:paper_detail", team, paper)
        except InputError as error:
            form.add_error(None, str(error))
    return _page(request, found, form)


@require_POST
def paper_stop(request: Request, team: str, paper: str) -> HttpResponse:
    found = find_team(request, team, at_least=Role.MEMBER)
    services.paper_stop(team=found, user=request.user, paper=_find_paper(paper))
    return redirect("home:paper_detail", team, paper)


def _find_paper(slug: str) -> Paper:
    if slug not in PAPERS:
        raise Http404
    return PAPERS[slug]


def _page(request: Request, team: Team, form: DatasetsForm) -> HttpResponse:
    context = {
        "papers": PAPERS.values(),
        "paper": form.paper,
        "form": form,
        "comparisons": comparisons(team, form.paper),
        "unfinished": active_jobs(team, form.paper).count(),
    }
    return render(request, "home/papers/paper.html", context)
