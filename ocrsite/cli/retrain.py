"""`ocrsite retrain`: making again what ships with ocrsite."""

from pathlib import Path
from typing import Annotated

import typer

from ocrsite.cli import app
from ocrsite.cli.data import Data, with_data
from ocrsite.cli.destination import replacing
from ocrsite.cli.output import print_note, progress_bar

Out = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]

retrain = typer.Typer(help="Train the built-in models again.", no_args_is_help=True)
app.add_typer(retrain, name="retrain")


@retrain.command()
@with_data
def digits(data: Data, *, out: Out) -> None:
    """The built-in `digits`, from MNIST."""
    from ocrsite.ml import modelfile
    from ocrsite.ml.built_in.digits import enlarged, train_digits
    from ocrsite.ml.progress import FractionMonitor

    with replacing(out, sparing=data.paths) as file:
        mnist = data.read().for_training()
        print_note("Redrawing the images and adding others. For all of MNIST this takes minutes.")
        lessons = enlarged(mnist)
        with progress_bar("Training") as move_bar:
            file.write(modelfile.dumps(train_digits(lessons, mnist, FractionMonitor(move_bar))))


@retrain.command()
def clutter(
    out: Out,
    scenes: Annotated[int, typer.Option(min=10, help="How many scenes to generate.")] = 2450,
) -> None:
    """The check that tells writing from clutter, from generated scenes."""
    from ocrsite.ml.built_in.clutter import course, fit_networks
    from ocrsite.ml.images.clutter import save_networks

    with replacing(out) as file, progress_bar("Generating scenes") as move_bar:
        save_networks(fit_networks(course(scenes, move_bar)), file)
