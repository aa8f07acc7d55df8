from apps.home.demonstration.models import AwaitedReport  # noqa: F401
from apps.home.papers.models import Reproduction, Trials  # noqa: F401
