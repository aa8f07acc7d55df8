"""Labels from where image files lie and what they are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.evidence import describe, front_runners, supports
from ocrsite.ml.readers.options import AmbiguityError
from ocrsite.ml.readers.patterns import labels_by_pattern
from ocrsite.ml.readers.split_names import NO_SPLIT, split_named_in

FOLDER = "{label}/*"
_NEARLY_ALL = 0.9
_MOST_SAMPLED = 2000
_ARCHIVE_SUFFIX = re.compile(r"(?<=.)\.(?:zip|tar|tgz|tar\.\w+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    """One way to label the files, with an empty string for each that it leaves out."""

    pattern: str
    labels: list[str]
    is_folder: bool


def candidates(paths: Sequence[str], context: Context) -> list[Candidate]:
    """Each plausible and different way to label the files, the likeliest first."""
    pattern = context.options.label_pattern
    folders = _by_folder(paths)
    if pattern:
        named = [_completed(found, paths) for found in folders if found.pattern == pattern]
        return named or [Candidate(pattern, labels_by_pattern(pattern, paths), is_folder=False)]
    several = [_completed(found, paths) for found in folders if _class_count(found.labels) > 1]
    if len(several) == 1 and all(len(label) <= 1 for label in several[0].labels):
        return several
    return _distinct([*several, *_by_name(paths)]) or folders[:1]


def choose(found: Sequence[Candidate], images: Pixels, context: Context) -> Candidate:
    """The candidate that the images bear out; raise `AmbiguityError` if several are as good."""
    offers = {candidate.pattern: describe(candidate.labels) for candidate in found}
    best = found if len(found) == 1 else _best(found, images)
    if len(best) > 1:
        choices = {candidate.pattern: offers[candidate.pattern] for candidate in best}
        raise AmbiguityError("Which part of the file names is the label?", "label_pattern", choices)
    chosen = best[0]
    context.chosen["label_pattern"] = chosen.pattern
    context.choices["label_pattern"] = offers
    if chosen.pattern != FOLDER and not context.options.label_pattern:
        place = "folders' names" if chosen.is_folder else "file names"
        context.assume(f"The labels were taken from the {place}, as {chosen.pattern}.")
    return chosen


def _best(found: Sequence[Candidate], images: Pixels) -> Sequence[Candidate]:
    support = supports(images, {candidate.pattern: candidate.labels for candidate in found})
    leaders = front_runners(support)
    leading = [candidate for candidate in found if candidate.pattern in leaders]
    folders = [candidate for candidate in found if candidate.is_folder]
    # A folder per class is so usual that only strong evidence overrules it.
    if len(folders) == 1 and not _is_lopsided(folders[0].labels):
        rival, own = support[leaders[0]], support[folders[0].pattern]
        if rival.agreement < 0.3 or rival.strength < 2 * own.strength:
            return folders
    if leading[0].is_folder and support[leaders[0]].strength == 0:
        return leading[:1]
    # In `a_1`, the number counts the images.
    words = [one for one in leading if any(map(str.isalpha, "".join(set(one.labels))))]
    if len(words) == 1 and support[leaders[0]].strength == 0:
        return words
    return leading


def _by_folder(paths: Sequence[str]) -> list[Candidate]:
    """A candidate for each level of folders below the wrappers, and one for all levels joined."""
    folders = [path.rpartition("/")[0] for path in paths]
    sizes = Counter(folders)
    levels = _unwrapped({folder: _levels(folder) for folder in sizes}, sizes)
    depth = max(map(len, levels.values()), default=0)
    ways = {
        "{label}" + "/*" * up: {folder: names[-up:][:1] for folder, names in levels.items()}
        for up in range(1, min(depth, 4) + 1)
    }
    if depth > 1:
        ways["{label}/**"] = levels
    found = []
    for pattern, way in ways.items():
        labels = {folder: "/".join(names) for folder, names in way.items()}
        found.append(Candidate(pattern, [labels.get(folder, "") for folder in folders], True))
    return _distinct(found)


def _completed(by_folder: Candidate, paths: Sequence[str]) -> Candidate:
    """Test images often lie in one folder, each with its class in its name."""
    rest = [place for place, label in enumerate(by_folder.labels) if not label]
    classes = {"", *by_folder.labels}
    fitting = [
        found.labels
        for found in (_by_name([paths[place] for place in rest]) if rest else [])
        # One file for each number may just as well be counting.
        if classes.issuperset(found.labels)
        and (_class_count(found.labels) < len(rest) or not "".join(found.labels).isdigit())
    ]
    if len(fitting) != 1:
        return by_folder
    named = dict(zip(rest, fitting[0], strict=True))
    labels = [named.get(place, label) for place, label in enumerate(by_folder.labels)]
    return replace(by_folder, labels=labels)


def _levels(folder: str) -> tuple[str, ...]:
    names = (name for name in folder.split("/") if name and split_named_in(name) == NO_SPLIT)
    return tuple(_ARCHIVE_SUFFIX.sub("", name) for name in names)


def _unwrapped(
    levels: dict[str, tuple[str, ...]], sizes: Counter[str]
) -> dict[str, tuple[str, ...]]:
    """Drop the folders that wrap nearly all the others, and whatever lies outside them."""
    for _ in range(32):
        wrapped = Counter[str]()
        for folder, names in levels.items():
            if len(names) > 1:
                wrapped[names[0]] += sizes[folder]
        # Files that lie loose beside a wrapper say nothing against it.
        in_folders = sum(sizes[folder] for folder, names in levels.items() if names)
        wrapper, size = next(iter(wrapped.most_common(1)), ("", 0))
        is_alone = all(names[:1] in ((), (wrapper,)) for names in levels.values())
        if not size or size < (0.5 if is_alone else _NEARLY_ALL) * in_folders:
            break
        levels = {folder: names[1:] for folder, names in levels.items() if names[:1] == (wrapper,)}
    return levels


def _by_name(paths: Sequence[str]) -> list[Candidate]:
    """Try the usual ways to put a label in a file name, on some of the files and then on all."""
    sample = paths[:: len(paths) // _MOST_SAMPLED + 1]
    stems = [path.rpartition("/")[2].rpartition(".")[0] for path in sample]
    patterns = []
    for mark in "_- .":
        if sum(mark in stem for stem in stems) >= len(stems) / 2:
            patterns += [f"{{label}}{mark}*", f"*{mark}{{label}}", f"*{mark}{{label}}{mark}*"]
            patterns += [f"*{mark}*{mark}{{label}}{mark}*", f"{{label}}{mark}#"]
    patterns += ["*[{label}]*", "{label}", "*{number}"]
    if not _are_serial_numbers(stems, len(paths)):
        patterns.append("{label}#")
    # As in `digit7_2` and `digit_7`.
    if len({re.sub(r"\d.*", "", stem) for stem in stems}) <= 3:
        patterns.append("*{number}*")
    tried = [Candidate(pattern, labels_by_pattern(pattern, sample), False) for pattern in patterns]
    # Of those that group the files alike, `7` is a better name than `digit7`.
    tried.sort(key=lambda candidate: max(map(len, candidate.labels)))
    plausible = _distinct([one for one in tried if _is_plausible(one, len(paths))])
    return [
        Candidate(one.pattern, labels_by_pattern(one.pattern, paths), False) for one in plausible
    ]


def _are_serial_numbers(stems: list[str], files: int) -> bool:
    numbers = [int(stem) for stem in stems if stem.isdecimal() and len(stem) < 20]
    return len(numbers) > len(stems) / 2 and max(numbers) - min(numbers) < 10 * files


def _is_plausible(candidate: Candidate, files: int) -> bool:
    labels = [label for label in candidate.labels if label]
    classes = len(set(labels))
    if classes < 2 or len(labels) < 0.75 * len(candidate.labels):
        return False
    is_one_of_each = classes == files and all(len(label) == 1 for label in labels)
    return classes <= 0.6 * len(labels) or is_one_of_each


def _distinct(found: list[Candidate]) -> list[Candidate]:
    """Keep the first of any that group the files alike, or the one that labels more of them."""
    kept: list[Candidate] = []
    for candidate in found:
        twin = next((i for i, other in enumerate(kept) if _group_alike(candidate, other)), None)
        if twin is None:
            kept.append(candidate)
        elif not kept[twin].is_folder and candidate.labels.count("") < kept[twin].labels.count(""):
            kept[twin] = candidate
    return kept


def _group_alike(one: Candidate, other: Candidate) -> bool:
    pairs = {pair for pair in set(zip(one.labels, other.labels, strict=True)) if all(pair)}
    return len(pairs) == len({label for label, _ in pairs}) == len({label for _, label in pairs})


def _class_count(labels: list[str]) -> int:
    return len(set(labels) - {""})


def _is_lopsided(labels: list[str]) -> bool:
    return Counter(labels).most_common(1)[0][1] >= _NEARLY_ALL * len(labels)
