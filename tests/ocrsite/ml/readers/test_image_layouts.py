import json
import unicodedata

import numpy as np
import pytest

from ocrsite.ml.dataset import Split
from ocrsite.ml.readers import AmbiguityError
from tests.ocrsite.ml.readers.files import (
    TEST,
    TRAIN,
    X,
    Y,
    assert_is_the_digits,
    digit,
    pictures,
    table,
    tarred,
    zipped,
    zipped_without_flag,
)

NUMBERS = np.arange(len(X))
WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def side(index, train="train", test="test"):
    return train if index < TEST.start else test


PATHS = {
    "a folder per class": lambda i, y: f"{y}/{i}.png",
    "wrapper folders": lambda i, y: f"archive/data set/v1.0/{y}/{i}.png",
    "backslashes": lambda i, y: f"data\\{y}\\{i}.png",
    "dots before the path": lambda i, y: f"./../{y}/{i}.png",
    "no suffix": lambda i, y: f"{y}/{i}",
    "a wrong suffix": lambda i, y: f"{y}/{i}.JPG",
    "writers above classes": lambda i, y: f"writer{i % 4}/{y}/{i}.png",
    "writers below classes": lambda i, y: f"by_class/{y}/hsf_{i % 4}/{i}.png",
    "a class folder inside itself": lambda i, y: f"{y}/{y}/{i}.png",
    "one images folder in each class": lambda i, y: f"{y}/images/{i}.png",
    "label first": lambda i, y: f"{y}_{i}.png",
    "label last": lambda i, y: f"img/{i:05}-{y}.png",
    "label in the middle": lambda i, y: f"scan_{y}_{i}.png",
    "label last of many numbers": lambda i, y: f"input_{i % 7}_{i}_{y}.png",
    "label after words": lambda i, y: f"id_{i}_label_{y}.png",
    "label after words, unspaced": lambda i, y: f"{i:06}-num{y}.png",
    "numbered by Windows": lambda i, y: f"{y} ({i}).png",
    "label between dots": lambda i, y: f"{y}.{i}.png",
    "label in brackets": lambda i, y: f"scan{i}[{y}].png",
    "label as the first character": lambda i, y: f"{y}{i:04}.png",
    "label in the name, in writers' folders": lambda i, y: f"writer{i % 3}/{y}_{i}.png",
    "renamed by Roboflow": lambda i, y: f"{y}_{i}_png.rf.{i * 7919:032x}.png",
}
SPLIT_PATHS = {
    "train and test": lambda i, y: f"data/{side(i)}/{y}/{i}.png",
    "training and testing": lambda i, y: f"{side(i, 'Training', 'Testing')}/{y}/{i}.png",
    "train and val": lambda i, y: f"{side(i, test='val')}/{y}/{i}.png",
    "doubled, as on Kaggle": lambda i, y: f"{side(i)}Set/{side(i)}Set/{y}/{i}.png",
    "other wrappers on each side": lambda i, y: f"{side(i, 'train/a', 'test/b')}/{y}/{i}.png",
    "splits within classes": lambda i, y: f"{y}/{side(i)}/{i}.png",
    "labels in the names": lambda i, y: f"{side(i)}/{y}_{i}.png",
    "all in the names": lambda i, y: f"{side(i)}_{i}_{y}.png",
}


@pytest.mark.parametrize("layout", PATHS)
def test_labels_are_found_in_paths(read, layout):
    assert_is_the_digits(read({"a.zip": zipped(pictures(PATHS[layout]))}))


@pytest.mark.parametrize("layout", SPLIT_PATHS)
def test_splits_are_found_in_paths(read, layout):
    assert_is_the_digits(read({"a.zip": zipped(pictures(SPLIT_PATHS[layout]))}), test_images=30)


@pytest.mark.parametrize(
    "pack",
    [
        lambda files: files,
        lambda files: {"a.tar": tarred(files)},
        lambda files: {"a.tgz": tarred(files, "gz")},
        lambda files: {"a.tar.xz": tarred(files, "xz")},
        lambda files: {"a.zip": zipped({"b.tar.bz2": tarred({"c.zip": zipped(files)}, "bz2")})},
        lambda files: {"download": zipped(files)},
    ],
)
def test_any_packing_reads_alike(read, pack):
    assert_is_the_digits(read(pack(pictures(PATHS["a folder per class"]))))


def test_an_archive_for_each_split_or_class(read):
    by_class = PATHS["a folder per class"]
    parts = {"train.zip": pictures(by_class, TRAIN), "test.zip": pictures(by_class, TEST)}
    assert_is_the_digits(read({k: zipped(v) for k, v in parts.items()}), test_images=30)
    classes = {y: {f"{i}.png": digit(i) for i in np.flatnonzero(y == Y)} for y in range(10)}
    assert_is_the_digits(read({f"{y}.zip": zipped(files) for y, files in classes.items()}))


def test_unlabelled_test_images_are_skipped(read):
    files = pictures(lambda i, y: f"train/{y}/{i}.png")
    reading = read({"a.zip": zipped(files | pictures(lambda i, y: f"test/img_{i}.png", TEST))})
    assert_is_the_digits(reading)
    assert len(reading.skipped) == 30


def test_test_images_may_have_their_labels_in_their_names(read):
    files = pictures(lambda i, y: f"train/{y}/{i}.png", TRAIN)
    files |= pictures(lambda i, y: f"test/{y}_{i}.png", TEST)
    assert_is_the_digits(read({"a.zip": zipped(files)}), test_images=30)


def test_clutter_is_neither_image_nor_class(read):
    clutter = ["__MACOSX/0/._1.png", "0/._1.png", ".DS_Store", "0/Thumbs.db", "1/desktop.ini"]
    clutter += [".ipynb_checkpoints/0.png", "3/.thumbnails/0.png", ".git/a/b.png"]
    files = pictures(PATHS["a folder per class"]) | dict.fromkeys(clutter, digit(0))
    for reading in (read({"a.zip": zipped(files)}), read({f"a/{k}": v for k, v in files.items()})):
        assert_is_the_digits(reading)
        assert reading.skipped == []


def test_unreadable_files_are_listed_and_the_rest_import(read):
    faulty = {"0/cut.png": digit(0)[:60], "1/empty.png": b"", "2/page.png": b"<html>"}
    reading = read({"a.zip": zipped(pictures(PATHS["a folder per class"]) | faulty)})
    assert_is_the_digits(reading)
    reasons = {item.file.rpartition("/")[2]: item.reason for item in reading.skipped}
    assert "cut short" in reasons["cut.png"]
    assert "empty" in reasons["empty.png"]
    assert "not a JPEG" in reasons["page.png"]


@pytest.mark.parametrize(
    "names",
    [
        ["a", "A", "NA", "01", "1", "_", "nan", "None", "-", "1.0"],
        [*"абвгдеёжзй"],
        [*"あいうがぎぱアイウソ"],
    ],
)
def test_class_folders_keep_their_names(read, names):
    files = pictures(lambda i, y: unicodedata.normalize("NFD", f"{names[y]}/{i}.png"))
    assert_is_the_digits(read({"a.zip": zipped(files)}), names)
    assert_is_the_digits(read({"a.zip": zipped_without_flag(files, "utf-8")}), names)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("АБВГДЕЖЗИЯ", "cp866"), ("あいうえおアイウソ表", "cp932"), ("京津沪渝冀豫云辽黑湘", "gbk")],
)
def test_names_in_a_code_page_are_asked_about(read, names, encoding):
    files = {"a.zip": zipped_without_flag(pictures(lambda i, y: f"{names[y]}/{i}.png"), encoding)}
    with pytest.raises(AmbiguityError) as asked:
        read(files)
    assert set(asked.value.choices[encoding].split()) <= set(names)
    assert_is_the_digits(read(files, encoding=encoding), names)


def test_a_code_page_outside_the_class_names_needs_no_question(read):
    files = pictures(lambda i, y: f"Цифры/{y}/Копия {i}.png")
    assert_is_the_digits(read({"a.zip": zipped_without_flag(files, "cp866")}))


def test_classes_are_in_natural_order(read):
    reading = read({"a.zip": zipped(pictures(lambda i, y: f"{y * 3 + 1}/{i}.png"))})
    assert reading.dataset.classes == tuple(str(y * 3 + 1) for y in range(10))


def test_a_class_missing_from_the_test_folder_shifts_nothing(read):
    files = pictures(lambda i, y: f"{'train' if y == 2 else side(i)}/{y}/{i}.png")
    reading = read({"a.zip": zipped(files)})
    assert_is_the_digits(reading, test_images=(Y[TEST] != 2).sum())
    assert "have no test images: 2" in reading.split_notes()[0]


def test_a_class_too_small_to_split_is_trained_on(read):
    files = pictures(lambda i, y: f"{'lone' if i == 0 else y}/{i}.png")
    dataset = read({"a.zip": zipped(files)}).dataset
    assert dataset.counts()[dataset.classes.index("lone")].tolist() == [1, 0, 0]
    assert dataset.counts()[:10, Split.TEST].all()


def test_equally_good_parts_of_a_name_are_asked_about(read):
    files = {f"{i % 3}_{i % 4}_{i}.png": digit(0) for i in range(24)}
    with pytest.raises(AmbiguityError, match="--label-pattern"):
        read(files)
    assert read(files, label_pattern="*_{label}_*").dataset.classes == ("0", "1", "2", "3")
    assert read(files, label_pattern=r"^(\d)").dataset.classes == ("0", "1", "2")


def paths(template):
    return [template.format(i) for i in NUMBERS]


TABLES = {
    "plain": table(paths("img/p{}.png"), Y, header=["image", "label"]),
    "no header": table(paths("p{}.png"), Y),
    "label first": table(Y, paths("p{}.png"), separator=";"),
    "another case": table(paths("IMG/P{}.PNG"), Y),
    "a Windows prefix": table(paths("C:\\My data\\img\\p{}.png"), Y, end="\r\n"),
    "no suffix": table(paths("p{}"), Y, header=["id", "class"]),
    "another suffix": table(paths("p{}.jpg"), Y, separator=" "),
    "untitled columns": table(paths("p{}.png"), NUMBERS % 3, Y, separator="\t"),
    "pandas' index": table(NUMBERS, paths("p{}.png"), Y, header=["", "file", "digit"]),
    "one-hot": table(paths("p{}.png"), np.eye(10, dtype=int)[Y], header=["file", *"0123456789"]),
    "UTF-16": table(paths("p{}.png"), Y).decode().encode("utf-16"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_labels_are_found_in_a_table(read, kind):
    files = pictures(lambda i, y: f"img/p{i}.png") | {"labels.csv": TABLES[kind]}
    assert_is_the_digits(read({"a.zip": zipped(files)}))


def test_labels_are_found_in_json(read):
    files = pictures(lambda i, y: f"{i}.png")
    rows = [json.dumps({"file_name": f"{i}.png", "label": int(y)}) for i, y in enumerate(Y)]
    assert_is_the_digits(read(files | {"metadata.jsonl": "\n".join(rows).encode()}))
    mapping = {f"{i}.png": str(y) for i, y in enumerate(Y)}
    assert_is_the_digits(read(files | {"labels.json": json.dumps(mapping).encode()}))


def test_labels_are_found_in_a_text_file_beside_each_image(read):
    files = pictures(lambda i, y: f"{i}.png")
    assert_is_the_digits(read(files | {f"{i}.gt.txt": f"{y}\n".encode() for i, y in enumerate(Y)}))


def test_a_table_keeps_labels_as_they_are_typed(read):
    names = ["a", "A", "NA", "01", "1", "_", "/", "null", "#", "é"]
    labels = table(paths("{}.png"), np.array(names)[Y], header=["file", "label"])
    files = pictures(lambda i, y: f"{i}.png")
    assert_is_the_digits(read(files | {"labels.csv": labels}), names)
    files["labels.csv"] = labels.decode().encode("cp1252")
    with pytest.raises(AmbiguityError, match="--encoding 'cp1252' \\(é\\)"):
        read(files)
    assert_is_the_digits(read(files, encoding="cp1252"), names)


def test_each_split_has_its_own_table_and_numbering(read):
    files = pictures(lambda i, y: f"{side(i)}/{i % 90}.png")
    for name, rows in (("train", TRAIN), ("test", TEST)):
        files[f"{name}.csv"] = table(NUMBERS[rows] % 90, Y[rows], header=["id", "label"])
    assert_is_the_digits(read(files), test_images=30)


def test_a_tables_gaps_are_listed(read):
    labels = table([*paths("{}.png"), "lost.png"], [*Y, 3])
    reading = read(pictures(lambda i, y: f"{i}.png") | {"x.png": digit(0), "labels.csv": labels})
    assert_is_the_digits(reading)
    assert {item.file for item in reading.skipped} == {"lost.png", "x.png"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("classes.txt", table(WORDS)),
        ("label_map.csv", table(range(10), WORDS, header=["id", "name"])),
        ("class_indices.json", json.dumps({word: y for y, word in enumerate(WORDS)}).encode()),
    ],
)
def test_numbered_folders_are_named_by_a_list(read, name, content):
    assert_is_the_digits(read(pictures(PATHS["a folder per class"]) | {name: content}), WORDS)
