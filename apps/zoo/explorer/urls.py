from django.urls import path

from apps.zoo.explorer import views

urlpatterns = [
    path("", views.explorer, name="explorer"),
    path("look/", views.explorer_look, name="explorer_look"),
]
