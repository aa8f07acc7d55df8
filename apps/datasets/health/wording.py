"""What each kind of finding is called, why it matters, and what its fix does."""

from dataclasses import dataclass

from ocrsite.ml.health.findings import Fault


@dataclass(frozen=True)
class Wording:
    """`fix` is the button's text, and is empty where no edit helps."""

    title: str
    unit: str
    unit_plural: str
    meaning: str
    fix: str


WORDING = {
    Fault.STRADDLING: Wording(
        "Copies across the split",
        "training image",
        "training images",
        "A model that has learned an image gets its copy, or a near copy, right in the test for "
        "nothing, which flatters its score. The fix leaves the test split as it is.",
        "Remove from training",
    ),
    Fault.CONFLICTS: Wording(
        "One image under two labels",
        "image",
        "images",
        "At most one of the labels can be right. The fix takes the one that fits the image best.",
        "Take the likelier label",
    ),
    Fault.SUSPECTS: Wording(
        "Likely wrong labels",
        "image",
        "images",
        "A classifier that never saw these labels reads the images as something else; the surest "
        "come first. It makes mistakes too, so look before you accept.",
        "Accept the suggestion",
    ),
    Fault.COPIES: Wording(
        "Identical images",
        "extra copy",
        "extra copies",
        "Copies teach nothing new, and count several times in training and in the test.",
        "Keep one of each",
    ),
    Fault.LOOKALIKES: Wording(
        "Near-identical images",
        "extra image",
        "extra images",
        "These differ from another of their class only as a recompressed or rescaled copy would.",
        "Keep one of each",
    ),
    Fault.BLANKS: Wording(
        "Blank images",
        "image",
        "images",
        "They have next to no contrast, so there is nothing in them to read.",
        "Remove the blanks",
    ),
    Fault.IMBALANCE: Wording(
        "Small classes",
        "class",
        "classes",
        "These have under a fifth as many images as the largest class. Models tend to neglect "
        "them, and overall accuracy hides it. Add images, or merge them into other classes.",
        "",
    ),
}
