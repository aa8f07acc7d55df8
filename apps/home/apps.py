from django.apps import AppConfig


class HomeConfig(AppConfig):
    name = "apps.home"

    def ready(self) -> None:
        from apps.experiments.signals import run_finished
        from apps.home.demonstration.services import demonstration_continue, demonstration_start
        from apps.home.papers.services import trials_start
        from apps.teams.signals import first_account_created

        first_account_created.connect(demonstration_start)
        run_finished.connect(demonstration_continue)
        run_finished.connect(trials_start)
