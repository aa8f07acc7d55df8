from django.urls import include, path

app_name = "datasets"
urlpatterns = [
    path("", include("apps.datasets.importing.urls")),
    path("", include("apps.datasets.explore.urls")),
    path("", include("apps.datasets.editing.urls")),
]
