from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from apps.common.forms import cleaned
from apps.experiments.forms import SearchForm
from apps.experiments.selectors import experiment_summaries, experiments_found, runs_found
from apps.teams.access import Request, find_team

ROWS_A_PAGE = 40


def experiment_list(request: Request, team: str) -> HttpResponse:
    search = cleaned(SearchForm(request.GET))["q"]
    found = experiments_found(find_team(request, team), search)
    page = Paginator(found, ROWS_A_PAGE).get_page(request.GET.get("page"))
    context = {"search": search, "page": page, "rows": experiment_summaries(list(page))}
    return render(request, "experiments/experiment_list.html", context)


def run_list(request: Request, team: str) -> HttpResponse:
    search = cleaned(SearchForm(request.GET))["q"]
    found = runs_found(find_team(request, team), search)
    page = Paginator(found, ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "experiments/run_list.html", {"search": search, "page": page})
