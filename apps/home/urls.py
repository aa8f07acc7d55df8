from django.urls import include, path

from apps.home import views

app_name = "home"
urlpatterns = [
    path("", views.index, name="index"),
    path("t/<slug:team>/", views.team_home, name="team"),
    path("t/<slug:team>/papers/", include("apps.home.papers.urls")),
]
