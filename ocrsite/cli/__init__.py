"""The `ocrsite` command. Each module here adds its commands to `app`.

Commands import what they need when they run, so that `--help` never waits for PyTorch or Django.
"""

import sys

import typer

from ocrsite.ml.discovery import import_submodules
from ocrsite.ml.errors import UserError

app = typer.Typer(
    help="A self-hosted lab for character recognition.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
import_submodules(__name__)


def main() -> None:
    """Run a command; a user's mistake gives one line and a non-zero status."""
    try:
        sys.exit(app(prog_name="ocrsite", standalone_mode=False))
    except UserError as error:
        sys.exit(f"ocrsite: {error}")
    except OSError as error:
        sys.exit(
            f"ocrsite: {error.filename}: {error.strerror}"
            if error.filename
            else f"ocrsite: {error}"
        )
    except typer.TyperException as error:
        sys.exit(f"ocrsite: {error.format_message()}")
