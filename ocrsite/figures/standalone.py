"""A page as one HTML file that needs no server and no network."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django.conf import settings
from django.template import Context, Engine
from django.utils.safestring import SafeString

from ocrsite.assets import PLOTLY, STATIC, TEMPLATES

TAG_LIBRARIES = ["django.contrib.humanize.templatetags.humanize", "apps.common.templatetags.ui"]


def standalone_html(title: str, body: SafeString, assets: Sequence[str] = ()) -> bytes:
    """`body` with the site's look and charts.

    `assets` are more `.css` and `.js` files in `static/`. A script among them must import nothing.
    """

    def inline(suffix: str, *always: str) -> list[str]:
        names = [name for name in (*always, *assets) if name.endswith(suffix)]
        return [(STATIC / name).read_text("utf-8") for name in names]

    context = {
        "title": title,
        "body": body,
        "plotly": (PLOTLY / "plotly.min.js").read_text("utf-8"),
        "styles": inline(".css", "css/base.css"),
        "scripts": inline(".js", "js/chart.js"),
    }
    return render("standalone.html", context).encode()


def render(template: str, context: Mapping[str, Any]) -> SafeString:
    """Render one of the site's templates that needs no request, even where no site is set up."""
    return _engine().get_template(template).render(Context(dict(context)))


@cache
def _engine() -> Engine:
    if not settings.configured:
        settings.configure(USE_I18N=False)
    return Engine(dirs=[str(TEMPLATES)], builtins=TAG_LIBRARIES)
