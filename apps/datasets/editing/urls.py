from django.urls import path

from apps.datasets.editing import views

urlpatterns = [
    path("versions/<uuid:pk>/add/", views.version_add_images, name="version_add_images"),
    path("versions/<uuid:pk>/draft/pick/", views.draft_pick, name="draft_pick"),
    path("versions/<uuid:pk>/draft/rename/", views.draft_rename, name="draft_rename"),
    path("versions/<uuid:pk>/draft/undo/", views.draft_undo, name="draft_undo"),
    path("versions/<uuid:pk>/draft/discard/", views.draft_discard, name="draft_discard"),
    path("versions/<uuid:pk>/draft/save/", views.draft_save, name="draft_save"),
]
