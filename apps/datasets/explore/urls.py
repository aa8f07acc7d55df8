from django.urls import path

from apps.datasets.explore import views
from apps.datasets.health.views import version_health

urlpatterns = [
    path("datasets/<uuid:pk>/", views.dataset_detail, name="dataset_detail"),
    path("versions/<uuid:pk>/", views.version_detail, name="version_detail"),
    path("versions/<uuid:pk>/health/", version_health, name="version_health"),
    path("versions/<uuid:pk>/plot/", views.version_plot, name="version_plot"),
    path("versions/<uuid:pk>/history/", views.version_history, name="version_history"),
    path("versions/<uuid:pk>/export.<slug:kind>", views.version_export, name="version_export"),
]
