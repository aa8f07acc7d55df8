from apps.datasets.health import work as health  # noqa: F401
from apps.datasets.importing import work as importing  # noqa: F401
