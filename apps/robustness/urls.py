from django.urls import URLPattern

app_name = "robustness"
urlpatterns: list[URLPattern] = []
