from django.apps import AppConfig


class ZooConfig(AppConfig):
    name = "apps.zoo"

    def ready(self) -> None:
        from apps.teams.signals import team_created
        from apps.zoo.services import built_in_models_add

        team_created.connect(built_in_models_add)
