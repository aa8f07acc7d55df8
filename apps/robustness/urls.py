from django.urls import path

from apps.robustness.views import lists, playground, report

app_name = "robustness"
urlpatterns = [
    path("t/<slug:team>/reports/", lists.report_list, name="report_list"),
    path("t/<slug:team>/reports/new/", lists.report_create, name="report_create"),
    path("reports/<uuid:pk>/", report.report_detail, name="report_detail"),
    path("reports/<uuid:pk>/point/", report.report_point, name="report_point"),
    path("reports/<uuid:pk>/playground/", playground.report_playground, name="report_playground"),
    path("reports/<uuid:pk>/html/", report.report_html, name="report_html"),
    path("reports/<uuid:pk>/csv/", report.report_csv, name="report_csv"),
]
