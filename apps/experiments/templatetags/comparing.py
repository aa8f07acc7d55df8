"""Links within a comparison. A saved file, rendered with no request, gets their text alone."""

from collections.abc import Iterable

from django import template
from django.template.defaulttags import querystring
from django.utils.html import format_html
from django.utils.safestring import SafeString

from apps.datasets.explore.selection import gallery_url
from apps.experiments.comparing.comparison import Entry

register = template.Library()


@register.simple_block_tag(takes_context=True)
def view_link(context: template.Context, content: SafeString, **changes: object) -> SafeString:
    """A link to this page with some options changed, on the first page of any images."""
    if "request" not in context:
        return content
    query = querystring(context, context["request"].GET, **{"page": None, **changes})
    return format_html('<a href="{}">{}</a>', query, content)


@register.simple_tag(takes_context=True)
def run_name(context: template.Context, entry: Entry) -> SafeString:
    name: object = entry.run.name
    if "request" in context:
        name = format_html('<a href="{}">{}</a>', entry.run.get_absolute_url(), name)
    return format_html('<span class="swatch" style="background: {}"></span>{}', entry.colour, name)


@register.simple_tag(takes_context=True)
def pick_url(context: template.Context, entry: Entry) -> str:
    """Where a click on this run's matrix leads."""
    return querystring(context, run=entry.run.pk, page=None) if "request" in context else ""


@register.simple_tag
def relabel_url(entry: Entry, images: Iterable[int], suggestion: str | None = None) -> str:
    return gallery_url(entry.run.experiment.version, images, suggestion or "")
