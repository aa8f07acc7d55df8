"""The commands that run the site."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ocrsite.cli import app

Home = Annotated[
    Path | None,
    typer.Option(help="The data folder.  [default: ocrsite in your user data directory]"),
]


class QueueName(StrEnum):
    TRAIN = "train"
    QUICK = "quick"


def use_home(home: Path | None) -> None:
    """Settings, in this process and in those it starts, find the data folder in the environment."""
    if home:
        os.environ["OCRSITE_HOME"] = str(home)


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="0.0.0.0 opens the site to teammates and phones.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    public_url: Annotated[
        str,
        typer.Option(
            envvar="OCRSITE_PUBLIC_URL",
            help="The address that users type, if not this machine's own.",
        ),
    ] = "",
    home: Home = None,
    workers: Annotated[bool, typer.Option(help="Also start a worker for each queue.")] = True,
) -> None:
    """Start the site and its workers."""
    from ocrsite.serving import serve

    use_home(home)
    serve(host, port, public_url, with_workers=workers)


@app.command()
def worker(
    queue: Annotated[
        QueueName, typer.Option(help="train: runs and reports; quick: imports and batches.")
    ],
    home: Home = None,
    supervised: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Start one worker."""
    from ocrsite.startup import loading, setup_django
    from ocrsite.supervisor import stop_with_supervisor

    use_home(home)
    if supervised:
        stop_with_supervisor()
    setup_django()
    with loading():
        from apps.jobs.worker import worker_serve

    raise typer.Exit(worker_serve(queue))


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def manage(context: typer.Context, home: Home = None) -> None:
    """Run one of Django's commands."""
    from ocrsite.startup import manage

    use_home(home)
    manage(context.args)
