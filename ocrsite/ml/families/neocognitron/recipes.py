from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.registry import Recipe

PAPER = "Fedyaev and Makhno, the R-neocognitron"

RECIPES = (
    Recipe(
        "neocognitron",
        NeocognitronConfig(),
        "Learns from few images in seconds, and reads turned, moved, speckled and overlaid "
        "characters. It also tells their angle.",
        PAPER,
    ),
    Recipe(
        "neocognitron-paper",
        NeocognitronConfig(
            orientations=8,
            s_stacks=(16, 26, 78),
            c_stacks=(12, 26, 54),
            fields=(5, 3, 3),
            sides=(12, 7, 6),
            thresholds=(0.1, 0.3, 0.3),
            lateral=(0.8, 0.8, 0.7),
            top="winner",
            copies=2,
            retina=24,
            upright_prior=0.1,
            pairs=False,
        ),
        "The paper's four stages and stack counts. Every stage learns by its Hebbian rule, and "
        "the labels only name the last one's stacks.",
        PAPER,
    ),
    Recipe(
        "neocognitron-classic",
        NeocognitronConfig(orientations=1, s_stacks=(12, 48)),
        "The same planes without rotation stacks, as a control: it reads only upright characters.",
        "Fukushima 1980",
    ),
)
