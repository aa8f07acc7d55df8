from django.urls import path

from apps.datasets.importing import views

urlpatterns = [
    path("t/<slug:team>/datasets/", views.dataset_list, name="dataset_list"),
    path("t/<slug:team>/datasets/upload/", views.import_start, name="import_start"),
    path(
        "t/<slug:team>/datasets/catalogue/",
        views.import_from_catalogue,
        name="import_from_catalogue",
    ),
    path("imports/<uuid:pk>/", views.import_detail, name="import_detail"),
    path("imports/<uuid:pk>/discard/", views.import_discard, name="import_discard"),
    path("imports/<uuid:pk>/repeat/", views.import_repeat, name="import_repeat"),
    path("imports/<uuid:pk>/skipped.csv", views.import_skipped, name="import_skipped"),
]
