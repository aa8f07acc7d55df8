from django.urls import path

from apps.sharing import views, visiting

app_name = "sharing"
urlpatterns = [
    path("share/<slug:kind>/<uuid:pk>/", views.links, name="links"),
    path("t/<slug:team>/links/", views.link_list, name="link_list"),
    path("t/<slug:team>/links/<uuid:pk>/revoke/", views.link_revoke, name="link_revoke"),
    path("s/<slug:secret>/", visiting.visit, name="entrance"),
    path("s/<slug:secret>/<path:path>", visiting.visit, name="visit"),
]
