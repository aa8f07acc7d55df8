from django.apps import AppConfig


class DatasetsConfig(AppConfig):
    name = "apps.datasets"

    def ready(self) -> None:
        from apps.datasets.health.services import checkup_start
        from apps.datasets.importing.services import imports_expire, sample_add
        from apps.datasets.versions import version_created
        from apps.jobs.signals import tidying
        from apps.teams.signals import team_created

        team_created.connect(sample_add)
        tidying.connect(imports_expire)
        version_created.connect(checkup_start)
