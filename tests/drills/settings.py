from ocrsite.settings import *  # noqa: F403
from ocrsite.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.drills"]
