from django.urls import include, path

APPS = (
    "home",
    "teams",
    "jobs",
    "datasets",
    "zoo",
    "experiments",
    "robustness",
    "classify",
    "sharing",
    "api",
)

urlpatterns = [path("", include(f"apps.{app}.urls")) for app in APPS]
handler404 = "apps.api.errors.not_found"
