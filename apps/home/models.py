from apps.home.papers.models import Reproduction  # noqa: F401
