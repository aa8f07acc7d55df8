from django.apps import AppConfig, apps
from django.db.models.signals import post_delete

from apps.common.file_names import file_fields
from apps.common.files import release_files_of_deleted_row


class CommonConfig(AppConfig):
    name = "apps.common"

    def ready(self) -> None:
        for model in apps.get_models():
            if any(file_fields(model)):
                post_delete.connect(release_files_of_deleted_row, model)
