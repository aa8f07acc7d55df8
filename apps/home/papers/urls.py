from django.urls import path

from apps.home.papers import views

urlpatterns = [
    path("", views.paper_detail, name="papers"),
    path("<slug:paper>/", views.paper_detail, name="paper_detail"),
    path("<slug:paper>/reproduce/", views.paper_reproduce, name="paper_reproduce"),
    path("<slug:paper>/stop/", views.paper_stop, name="paper_stop"),
]
