from django.urls import include, path

from apps.zoo.views import card, evaluations, insight, lists

app_name = "zoo"
urlpatterns = [
    path("t/<slug:team>/models/", lists.model_list, name="model_list"),
    path("t/<slug:team>/models/upload/", lists.model_upload, name="model_upload"),
    path("t/<slug:team>/recipes/", lists.recipe_list, name="recipe_list"),
    path("models/<uuid:pk>/", card.model_detail, name="model_detail"),
    path("models/<uuid:pk>/rename/", card.model_rename, name="model_rename"),
    path("models/<uuid:pk>/download/", card.model_download, name="model_download"),
    path("models/<uuid:pk>/onnx/", card.model_onnx, name="model_onnx"),
    path("models/<uuid:pk>/onnx/start/", card.model_onnx_start, name="model_onnx_start"),
    path("models/<uuid:pk>/explain/", insight.model_explain, name="model_explain"),
    path("models/<uuid:pk>/explorer/", include("apps.zoo.explorer.urls")),
    path("models/<uuid:pk>/evaluate/", evaluations.evaluation_start, name="evaluation_start"),
    path("evaluations/<uuid:pk>/", evaluations.evaluation_detail, name="evaluation_detail"),
    path("versions/<uuid:pk>/embedding/", insight.version_embedding, name="version_embedding"),
]
