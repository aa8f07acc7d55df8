"""Where the templates and static files are, in a checkout and in a wheel alike."""

import hashlib
from importlib.metadata import distribution, version
from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
STATIC = _ROOT / "static"
PLOTLY = Path(str(distribution("plotly").locate_file("plotly/package_data")))


def static_version() -> str:
    """A name that changes with any static file, so that browsers may keep each for ever."""
    wheels = " ".join(map(version, ["plotly", "django-htmx", "django-ninja"]))
    digest = hashlib.sha256(wheels.encode())
    for path in sorted(STATIC.rglob("*.*")):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]
