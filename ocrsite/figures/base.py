"""What all figures share: colours, axes, and keeping users' text from being read as markup."""

import html
from collections.abc import Sequence
from typing import Any

Trace = dict[str, Any]
Figure = dict[str, Any]

# From the colour-blind-safe palettes of Okabe and Ito and of Paul Tol; all show on light and dark.
PALETTE = ("#2f7ed8", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8d6fd1", "#999933")
DASHES = ("solid", "dash", "dot", "dashdot")
# Scales fade to transparent, so that zero has the page's colour in either theme.
SEQUENTIAL = [
    [0, "rgba(47,126,216,0)"],
    [1e-9, "rgba(47,126,216,0.12)"],
    [1, "rgba(47,126,216,0.9)"],
]
DIVERGING = [
    [0, "rgba(230,159,0,0.9)"],
    [0.5, "rgba(230,159,0,0)"],
    [0.5, "rgba(47,126,216,0)"],
    [1, "rgba(47,126,216,0.9)"],
]
MOST_TICKS = 64


def figure(traces: Sequence[Trace], **layout: object) -> Figure:
    return {"data": list(traces), "layout": layout}


def plain(text: str) -> str:
    """Users' text as Plotly must get it to show it as typed, since it renders tags and `%{…}`."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def line(index: int) -> dict[str, object]:
    """The look of a page's `index`th series; dashes tell series apart once colours repeat."""
    return {"color": colour(index), "dash": DASHES[index // len(PALETTE) % len(DASHES)], "width": 2}


def axis(title: str, **options: object) -> dict[str, object]:
    return {"title": {"text": title}, **options}


def class_axis(title: str, classes: Sequence[str], **options: object) -> dict[str, object]:
    """An axis on which class `i` stands at `i`: given names like 1, 2, 10, Plotly would space them.

    With more classes than can be labelled, `chart.js` labels those in view as the user zooms.
    """
    names = [plain(name) for name in classes]
    step = -(-len(names) // MOST_TICKS)
    ticks = {"tickvals": list(range(0, len(names), step)), "ticktext": names[::step]}
    return axis(title, classes=names, showgrid=False, zeroline=False, **ticks, **options)
