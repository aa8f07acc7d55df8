"""The real settings on a throwaway data folder. `DATABASE_URL` runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

# Tests run side by side, and threads that spin for a core which is taken slow them all.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["OCRSITE_HOME"] = tempfile.mkdtemp(prefix="ocrsite-test-")
atexit.register(shutil.rmtree, os.environ["OCRSITE_HOME"], ignore_errors=True)

from ocrsite.settings import *  # noqa: E402, F403
from ocrsite.settings import DATABASES, HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads lock each other out as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
