from django.urls import include, path

from apps.home import views
from apps.home.deleting.views import delete

app_name = "home"
urlpatterns = [
    path("", views.index, name="index"),
    path("t/<slug:team>/", views.team_home, name="team"),
    path("delete/<slug:kind>/<uuid:pk>/", delete, name="delete"),
    path("t/<slug:team>/papers/", include("apps.home.papers.urls")),
]
