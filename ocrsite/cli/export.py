"""`ocrsite export`: a neural model as an ONNX file."""

from pathlib import Path
from typing import Annotated

import typer

from ocrsite.cli import app
from ocrsite.cli.destination import replacing
from ocrsite.cli.output import AsJson, print_json, print_table


@app.command()
def export(
    model: Annotated[str, typer.Argument(help="A model file, or `digits`.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .onnx file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write a cnn, mlp or logistic model as ONNX."""
    from ocrsite.ml import load_model
    from ocrsite.ml.onnx_export import to_onnx

    trained = load_model(model)
    with replacing(out, sparing=[Path(model)]) as file:
        file.write(to_onnx(trained))
    height, width = trained.form.height, trained.form.width
    if as_json:
        print_json({"file": str(out), "height": height, "width": width, "classes": trained.classes})
        return
    print_table(
        [
            ("File", out),
            ("Input", f"images (N, 1, {height}, {width}), float32 in [0, 1], ink bright on black"),
            (
                "Output",
                f"probabilities (N, {len(trained.classes)}); the metadata names the classes",
            ),
        ]
    )
