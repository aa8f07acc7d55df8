"""The filters and tags that every template has."""

import json
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from django import template
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join, json_script
from django.utils.safestring import SafeString

from ocrsite.figures.base import Figure, axis, colour, figure, line, plain
from ocrsite.figures.pictures import data_uri, picture_uris
from ocrsite.ml.exhibits import Curves, Exhibit

register = template.Library()
register.filter(data_uri)
register.filter(colour)

UNDEFINED = "–"


@register.filter
def percent(fraction: float | None, decimals: int = 2) -> str:
    return f"{fraction:.{decimals}%}" if isinstance(fraction, int | float) else UNDEFINED


@register.filter
def duration(seconds: float | None) -> str:
    if not isinstance(seconds, int | float):
        return UNDEFINED
    if seconds < 100:
        return f"{seconds:.{2 if seconds < 1 else 1}f}\xa0s"
    return f"{seconds / 60:.1f}\xa0min" if seconds < 6000 else f"{seconds / 3600:.1f}\xa0h"


@register.filter(name="json")
def as_json(value: object) -> str:
    """For a `data-` attribute, in which autoescaping makes it safe."""
    return json.dumps(value)


@register.simple_tag(takes_context=True)
def hidden_query(context: template.RequestContext, *without: str) -> SafeString:
    """The address's query as hidden inputs, so that a form that changes some keeps the rest."""
    query = context.request.GET
    kept = [(name, v) for name, values in query.lists() if name not in without for v in values]
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)


@register.simple_tag
def chart(figure: Figure | None, label: str, **attributes: object) -> SafeString:
    """A `<plot-chart>`. Further arguments become attributes, `data_pick_url` as `data-pick-url`."""
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    return format_html(
        '<plot-chart role="figure" aria-label="{}"{}>{}</plot-chart>',
        label,
        flatatt(named),
        json_script(figure),
    )


@register.inclusion_tag("common/_exhibits.html")
def exhibits(items: Iterable[Exhibit]) -> dict[str, Any]:
    """What a classifier shows of itself."""
    return {
        "items": [
            {"title": item.title, "figure": _curves_figure(item)}
            if isinstance(item, Curves)
            else {"title": item.title, "pictures": zip_longest(picture_uris(item), item.captions)}
            for item in items
        ]
    }


def _curves_figure(curves: Curves) -> Figure:
    traces = [
        {
            "x": list(curves.x),
            "y": list(y),
            "name": plain(name),
            "mode": "lines",
            "line": line(index),
        }
        for index, (name, y) in enumerate(curves.series.items())
    ]
    chosen = {"x0": curves.chosen_x, "x1": curves.chosen_x, "y0": 0, "y1": 1, "yref": "paper"}
    marker = {"type": "line", "line": {"color": "grey", "dash": "dot", "width": 1}, **chosen}
    return figure(
        traces,
        xaxis=axis(curves.x_title, type="log" if curves.log_x else "linear"),
        yaxis=axis(curves.y_title),
        shapes=[] if curves.chosen_x is None else [marker],
    )
