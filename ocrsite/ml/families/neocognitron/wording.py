"""A neocognitron's settings in words, for its card and for a fair robustness report."""

from ocrsite.ml.exhibits import Layer
from ocrsite.ml.families.base import settled
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig

ATTENTION = {
    "frame": "centring and resizing of the ink",
    "deslant": "centring, resizing and deslanting of the ink",
}


def layers(config: NeocognitronConfig, classes: int) -> list[Layer]:
    m = config.orientations

    def stacks(count: int) -> str:
        return f"{count} stack{'s' * (count > 1)} of {m}" if m > 1 else f"{count} planes"

    found = [Layer("Retina", (1, config.retina, config.retina))]
    stages = zip(
        config.s_stacks, config.joined_stacks, config.fields, config.s_sides, config.sides,
        strict=True,
    )  # fmt: skip
    for number, (s, c, field, s_side, side) in enumerate(stages, start=1):
        detail = f"{stacks(s)}, {field}×{field} fields"
        found.append(Layer(f"S{number}", (s * m, s_side, s_side), detail))
        found.append(Layer(f"C{number}", (c * m, side, side), stacks(c)))
    cells, last = settled(config.top_cells), len(config.s_stacks) + 1
    if config.top == "winner":
        found.append(Layer(f"S{last}", (cells * m, 1, 1), f"{stacks(cells)}, winner takes all"))
        return [*found, Layer(f"C{last}", (classes,), "a stack for each class")]
    found.append(Layer("Code", (settled(config.components),), "principal components"))
    return [*found, Layer("Output", (classes,), f"class subspaces, {cells:,} reference cells")]


def trained_with(config: NeocognitronConfig) -> list[str]:
    is_fitted = config.top == "fitted"
    used = {
        "mildly turned, slanted and bent copies": config.copies,
        f"copies turned up to ±{config.search_deg:g}°, which teach the search": is_fitted
        and config.searches,
        "overlaid pairs": is_fitted and config.pairs,
    }
    return [words for words, is_used in used.items() if is_used]


def built_in(config: NeocognitronConfig) -> list[str]:
    used = {
        "speckle removal": config.despeckle,
        ATTENTION.get(config.attention, ""): config.attention in ATTENTION,
        f"a search over orientation to ±{config.search_deg:g}°": config.searches,
        "a search for overlaid pairs": config.top == "fitted" and config.pairs,
    }
    return [words for words, is_used in used.items() if is_used]
