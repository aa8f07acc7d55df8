from django.urls import path

from apps.experiments.views import experiments, lists, runs, starting

app_name = "experiments"
urlpatterns = [
    path("t/<slug:team>/experiments/", lists.experiment_list, name="experiment_list"),
    path("t/<slug:team>/experiments/new/", starting.experiment_create, name="experiment_create"),
    path("t/<slug:team>/experiments/count/", starting.run_count, name="run_count"),
    path("t/<slug:team>/recipes/<slug:name>/form/", starting.recipe_form, name="recipe_form"),
    path("t/<slug:team>/runs/", lists.run_list, name="run_list"),
    path("t/<slug:team>/runs/compare/", runs.run_compare, name="run_compare"),
    path("experiments/<uuid:pk>/", experiments.experiment_detail, name="experiment_detail"),
    path("experiments/<uuid:pk>/edit/", experiments.experiment_edit, name="experiment_edit"),
    path("experiments/<uuid:pk>/cancel/", experiments.experiment_cancel, name="experiment_cancel"),
    path("experiments/<uuid:pk>/comments/", experiments.comment_list, name="comment_list"),
    path("experiments/<uuid:pk>/comments/add/", experiments.comment_add, name="comment_add"),
    path("runs/<uuid:pk>/", runs.run_detail, name="run_detail"),
    path("runs/<uuid:pk>/edit/", runs.run_edit, name="run_edit"),
    path("runs/<uuid:pk>/clone/", starting.run_clone, name="run_clone"),
]
