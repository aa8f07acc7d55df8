from django.urls import path

from apps.classify.views import batches, photos

app_name = "classify"
urlpatterns = [
    path("t/<slug:team>/classify/", photos.classify, name="classify"),
    path("t/<slug:team>/classify/add/", photos.dataset_add, name="dataset_add"),
    path("models/<uuid:pk>/read/", photos.model_read, name="model_read"),
    path("t/<slug:team>/batches/", batches.batch_list, name="batch_list"),
    path("t/<slug:team>/batches/start/", batches.batch_start, name="batch_start"),
    path("batches/<uuid:pk>/", batches.batch_detail, name="batch_detail"),
    path("batches/<uuid:pk>/csv/", batches.batch_download, name="batch_download"),
    path("batches/<uuid:pk>/delete/", batches.batch_delete, name="batch_delete"),
]
