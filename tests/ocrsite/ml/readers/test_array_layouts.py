import gzip
import json
import string

import numpy as np
import pytest

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import AmbiguityError
from tests.glyphs import glyph_dataset
from tests.ocrsite.ml.readers.files import (
    FLAT,
    TEST,
    TRAIN,
    X,
    Y,
    assert_is_the_digits,
    digit,
    etl,
    idx,
    labelled,
    mat,
    npy,
    npz,
    parquet,
    table,
    zipped,
)

PIXELS = [f"pixel{place}" for place in range(784)]
NUMBERS = np.arange(len(X))
ONE_HOT = np.eye(10, dtype=int)[Y]
TRANSPOSED = X.transpose(0, 2, 1)
BY_COLUMN = TRANSPOSED.reshape(len(X), -1)


def sparse(label, pixels):
    cells = (f"{place + 1}:{value}" for place, value in enumerate(pixels) if value)
    return " ".join([str(label), *cells])


def arff():
    attributes = [f"@attribute {title} numeric" for title in PIXELS]
    head = ["% MNIST", "@relation mnist", *attributes, "@attribute class {0,1,2,3,4,5,6,7,8,9}"]
    return "\n".join([*head, "@data", ""]).encode() + table(FLAT, Y)


LAYOUTS = {
    "Kaggle's": lambda: {"train.csv": table(Y, FLAT, header=["label", *PIXELS])},
    "label first": lambda: {"a.csv": table(Y, FLAT)},
    "label last": lambda: {"a.tra": table(FLAT, Y)},
    "label last, titled": lambda: {"a.tsv": table(FLAT, Y, header=[*PIXELS, "y"], separator="\t")},
    "titles that count": lambda: {"a.csv": table(FLAT, Y, header=[*map(str, range(785))])},
    "index": lambda: {"a.csv": table(NUMBERS, Y, FLAT, header=["", "label", *PIXELS])},
    "index, no header": lambda: {"a.csv": table(NUMBERS, FLAT, Y)},
    "a font's name": lambda: {
        "a.csv": table(["Arial"] * 120, Y, FLAT, header=["names", "labels", *map(str, range(784))])
    },
    "bare returns": lambda: {"a.csv": table(Y, FLAT, end="\r")},
    "spaces, -1 to 1": lambda: {
        "a.gz": gzip.compress(table(Y * 1.0, FLAT / 127.5 - 1, separator=" "))
    },
    "decimal commas": lambda: {"a.csv": table(Y, FLAT / 255, separator=";").replace(b".", b",")},
    "dark ink": lambda: {"a.csv": table(Y, 255 - FLAT)},
    "one-hot last": lambda: {"a.data": table(FLAT, ONE_HOT, separator=" ", end=" \n")},
    "pixels in one cell": lambda: {
        "a.csv": table(Y, [" ".join(map(str, row)) for row in FLAT], header=["label", "pixels"])
    },
    "pixels as a list": lambda: {
        "a.csv": table([f'"{row.tolist()}"' for row in FLAT], Y, header=["image", "label"])
    },
    "ARFF": lambda: {"a.arff": arff()},
    "separate tables": lambda: {"images.csv": table(FLAT), "labels.csv": table(Y)},
    "separate, titled": lambda: {
        "X.csv": table(FLAT, header=PIXELS),
        "y.csv": table(NUMBERS, Y, header=["id", "label"]),
    },
    "separate, both numbered": lambda: {
        "X.csv": table(FLAT, header=[*map(str, range(784))]),
        "y.csv": table(Y, header=["0"]),
    },
    "separate, one-hot": lambda: {"x.txt": table(FLAT), "y.txt": table(ONE_HOT, separator=" ")},
    "separate, by column": lambda: {"images.csv": table(BY_COLUMN), "labels.csv": table(Y)},
    "an image in each column": lambda: {"images.csv": table(FLAT.T), "labels.csv": table([Y])},
    "a whole competition": lambda: {
        "train.csv": table(Y, FLAT, header=["label", *PIXELS]),
        "test.csv": table(FLAT[TEST], header=PIXELS),
        "sample_submission.csv": table(NUMBERS[:30], [0] * 30, header=["ImageId", "Label"]),
    },
    "IDX of any name": lambda: {"one.bin": gzip.compress(idx(X)), "two": idx(Y)},
    "IDX, packed and not": lambda: {
        "images": idx(X),
        "images.gz": gzip.compress(idx(X)),
        "labels": idx(Y),
        "labels.gz": gzip.compress(idx(Y)),
    },
    "IDX, transposed": lambda: {"images": idx(TRANSPOSED), "labels": idx(Y)},
    "npz, unnamed": lambda: {"a.npz": npz(arr_0=X, arr_1=Y)},
    "npz, channel last": lambda: {"a.npz": npz(data=X[..., None] / 255, target=Y.astype(str))},
    "npz, channel first": lambda: {"a.npz": npz(x=X[:, None], y=ONE_HOT)},
    "npz, standardised": lambda: {"a.npz": npz(x=(X / 255 - 0.1307) / 0.3081, y=Y[:, None])},
    "npz, sixteen bits": lambda: {"a.npz": npz(x=X.astype(">u2") * 257, y=Y)},
    "npz, scikit-learn's": lambda: {
        "a.npz": npz(data=FLAT, images=X, target=Y, target_names=np.arange(10))
    },
    "npy pair": lambda: {"X.npy": npy(np.asfortranarray(X)), "Y.npy": npy(Y)},
    "npy with labels": lambda: {"a.npy": npy(np.column_stack([Y, FLAT]))},
    "npy for each class": lambda: {f"{y}.npy": npy(FLAT[y == Y]) for y in range(10)},
    "mat, by row": lambda: {"a.mat": mat(fea=FLAT, gnd=Y[:, None])},
    "mat, by column": lambda: {"a.mat": mat(X=BY_COLUMN / 255, y=Y[:, None])},
    "mat, mldata's": lambda: {"a.mat": mat(data=FLAT.T, label=Y[None] * 1.0)},
    "mat, SVHN's": lambda: {"a.mat": mat(X=np.stack([X] * 3).transpose(2, 3, 0, 1), y=Y)},
    "mat, stacked last": lambda: {"a.mat": mat(images=X.transpose(1, 2, 0), labels=ONE_HOT.T)},
    "Parquet, wide": lambda: {
        "a.parquet": parquet({**dict(zip(PIXELS, FLAT.T, strict=True)), "class": Y})
    },
    "Parquet, lists": lambda: {"a.parquet": parquet({"image": X.tolist(), "label": Y})},
    "LIBSVM": lambda: {"usps": "\n".join(map(sparse, Y, FLAT, strict=False)).encode()},
}


def emnist_struct(rows):
    return {"images": BY_COLUMN[rows], "labels": Y[rows], "writers": NUMBERS[rows] // 7}


def hugging_face(rows, names="0123456789"):
    images = [{"bytes": digit(index), "path": None} for index in NUMBERS[rows]]
    features = {"image": {"_type": "Image"}, "label": {"names": [*names], "_type": "ClassLabel"}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    return parquet({"image": images, "label": Y[rows]}, metadata)


SPLIT_LAYOUTS = {
    "MNIST's": lambda: {
        "train-images.idx3-ubyte": idx(X[TRAIN]),
        "train-labels.idx1-ubyte": idx(Y[TRAIN]),
        "t10k-images.idx3-ubyte": idx(X[TEST]),
        "t10k-labels.idx1-ubyte": idx(Y[TEST]),
    },
    "Keras's": lambda: {
        "mnist.npz": npz(x_train=X[TRAIN], y_train=Y[TRAIN], x_test=X[TEST], y_test=Y[TEST])
    },
    "K49's": lambda: {
        f"k49-{name}-{kind}.npz": npz(arr_0=values[rows])
        for name, rows in (("train", TRAIN), ("test", TEST))
        for kind, values in (("imgs", X), ("labels", Y))
    },
    "UCI's": lambda: {
        "optdigits.tra": table(FLAT[TRAIN], Y[TRAIN]),
        "optdigits.tes": table(FLAT[TEST], Y[TEST]),
        "optdigits.names": b"1. Title of Database: Optical Recognition\n\n2. Source: Bogazi\xe7i\n",
    },
    "a split column": lambda: {
        "a.csv": table(
            Y, FLAT, ["Training"] * 90 + ["Test"] * 30, header=["label", *PIXELS, "Usage"]
        )
    },
    "EMNIST's mat": lambda: {
        "a.mat": mat(dataset={"train": emnist_struct(TRAIN), "test": emnist_struct(TEST)})
    },
    "a variable for each class": lambda: {
        "mnist_all.mat": mat(
            **{f"train{y}": BY_COLUMN[y == Y][3:] for y in range(10)},
            **{f"test{y}": BY_COLUMN[y == Y][:3] for y in range(10)},
        )
    },
    "Hugging Face's": lambda: {
        "data/train-00000-of-00002.parquet": hugging_face(slice(0, 50)),
        "data/train-00001-of-00002.parquet": hugging_face(slice(50, 90)),
        "data/test-00000-of-00001.parquet": hugging_face(TEST),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_the_digits(read, layout):
    assert_is_the_digits(read(LAYOUTS[layout]()))


@pytest.mark.parametrize("layout", SPLIT_LAYOUTS)
def test_layout_gives_the_digits_and_their_split_inside_a_zip(read, layout):
    assert_is_the_digits(read({"a.zip": zipped(SPLIT_LAYOUTS[layout]())}), test_images=30)


def test_hugging_face_names_its_classes(read):
    assert_is_the_digits(read({"a.parquet": hugging_face(slice(None), "abcdefghij")}), "abcdefghij")


def test_a_pixel_table_keeps_labels_as_they_are_typed(read):
    names = ["a", "A", "NA", "01", "1", "_", "/", "null", "#", "が"]
    assert_is_the_digits(read({"a.csv": table(np.array(names)[Y], FLAT)}), names)
    assert_is_the_digits(read({"a.csv": table(FLAT, np.array(names)[Y])}), names)


def test_faulty_rows_are_listed_and_the_rest_import(read):
    content = table(Y, FLAT) + b"7,x" + b",0" * 783 + b"\n7,0,0,0,?" + b",0" * 780 + b"\n3,0,0"
    reading = read({"a.csv": content})
    assert_is_the_digits(reading)
    assert [(item.file, item.reason) for item in reading.skipped] == [
        ("a.csv, line 122", "“?” is not a number."),
        ("a.csv, line 123", "It has 3 values, and the other rows 785."),
        ("a.csv, image 121", "A pixel is not a number."),
    ]


def test_a_faulty_row_never_shifts_labels_in_another_file(read):
    with pytest.raises(InputError):
        read({"x.csv": table(FLAT[:-1]) + b"0,0\n", "y.csv": table(Y)})


def test_labels_that_start_as_digits_may_go_on_as_letters(read):
    names, order = [*"01234ABCDE"], np.argsort(Y)
    assert_is_the_digits(read({"a.csv": table(np.array(names)[Y], FLAT)}), names)
    assert_is_the_digits(read({"a.csv": table(np.array(names)[Y[order]], FLAT[order])}), names)


def test_numbered_pixel_columns_may_come_in_any_order(read):
    order = np.argsort(PIXELS)
    header = ["label", *sorted(PIXELS)]
    assert_is_the_digits(read({"a.csv": table(Y, FLAT[:, order], header=header)}))


def test_two_likely_label_columns_are_asked_about(read):
    files = {"a.csv": table(Y, NUMBERS % 3, FLAT, header=["p", "q", *PIXELS])}
    with pytest.raises(AmbiguityError, match="--label-column 'p'"):
        read(files)
    assert_is_the_digits(read(files, label_column="p"))


def test_upright_shapes_that_do_not_match_their_numbers_are_left_as_they_are(read):
    for seed in range(10):
        labels = np.random.default_rng(seed).permutation(10)[Y]
        assert (read({"a.npz": npz(x=X, y=labels)}).dataset.images == X).all()


def test_oblong_images_get_their_width(read):
    images = X[:, :, 4:24]
    assert (read({"a.csv": table(Y, images.reshape(120, -1))}).dataset.images == images).all()


@pytest.mark.parametrize("has_mapping", [True, False])
def test_emnist_letters_come_upright_and_named(read, has_mapping):
    letters = glyph_dataset(string.ascii_uppercase, per_class=2)
    files = {
        "emnist-letters-train-images-idx3-ubyte": idx(letters.images.transpose(0, 2, 1)),
        "emnist-letters-train-labels-idx1-ubyte": idx(letters.labels + 1),
    }
    if has_mapping:
        codes = np.arange(1, 27)
        files["emnist-letters-mapping.txt"] = table(codes, codes + 64, codes + 96, separator=" ")
    assert labelled(read(files).dataset) == labelled(letters)


def test_several_datasets_in_one_archive_are_asked_about(read):
    files = {
        f"gzip/emnist-{variant}-{name}-{kind}-ubyte.gz": gzip.compress(idx(values[rows]))
        for variant, shift in (("digits", 0), ("letters", 1))
        for name, rows in (("train", TRAIN), ("test", TEST))
        for kind, values in (("images-idx3", TRANSPOSED), ("labels-idx1", Y + shift))
    }
    with pytest.raises(AmbiguityError) as asked:
        read({"gzip.zip": zipped(files)})
    only = min(asked.value.choices)
    assert_is_the_digits(read({"gzip.zip": zipped(files)}, only=only), test_images=30)


def test_etl_records_give_their_characters(read):
    images = np.zeros((4, 63, 64), np.uint8)
    images[:, 10:38, 20:48] = X[:4] // 17 * 17
    characters = [(b"7 ", 0x37), (b"A ", 0x41), (b"KA", 0xB6), (b"WI", 0xB2)]
    reading = read({"ETL1C_01": etl(images, characters) + b"\0" * 100})
    assert labelled(reading.dataset) == sorted(zip(map(bytes, images), "7Aカヰ", strict=True))
    assert "cut short" in reading.skipped[0].reason


def test_choices_overrule_what_is_assumed(read):
    files = {"a.npz": npz(x=X, y=Y)}
    assert (read(files, invert=True, transpose=True).dataset.images == 255 - TRANSPOSED).all()
    assert read(files, size=14).dataset.images.shape == (120, 14, 14)
    merged = read(files, class_names={"0": "round", "8": "round"}).dataset
    assert merged.classes == (*"12345679", "round")
    assert (merged.labels == 8).sum() == np.isin(Y, (0, 8)).sum()
