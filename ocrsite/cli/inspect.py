"""`ocrsite inspect`: what a dataset holds, and how it would be read."""

from dataclasses import asdict

from ocrsite.cli import app
from ocrsite.cli.data import Data, notes, with_data
from ocrsite.cli.output import AsJson, print_json, print_table


@app.command()
@with_data
def inspect(data: Data, as_json: AsJson = False) -> None:
    """Show a dataset's classes and split, what was assumed and what was skipped."""
    from ocrsite.ml.dataset import Split

    reading = data.read(quiet=True)
    reading.require_two_classes()
    dataset = reading.dataset
    counts = dataset.counts()
    splits = {split.name.lower(): counts[:, split] for split in Split if counts[:, split].any()}
    _, height, width = dataset.images.shape
    if as_json:
        print_json(
            {
                "images": len(dataset),
                "height": height,
                "width": width,
                "classes": dataset.classes,
                "class_counts": counts.sum(axis=1).tolist(),
                "splits": {name: int(column.sum()) for name, column in splits.items()},
                "skipped": [asdict(item) for item in reading.skipped],
                "assumptions": reading.assumptions + reading.split_notes(),
            }
        )
        return
    print(f"{len(dataset):,} images of {width}×{height} in {len(dataset.classes):,} classes\n")
    rows = [*zip(dataset.classes, *splits.values(), strict=True)]
    rows.append(("all", *(column.sum() for column in splits.values())))
    print_table(rows, header=("class", *splits))
    print("", *reading.split_notes(), *notes(reading), sep="\n")
