"""The commands that copy an installation."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ocrsite.cli import app
from ocrsite.cli.destination import replacing
from ocrsite.cli.output import print_note
from ocrsite.cli.site import Home, use_home
from ocrsite.ml.errors import InputError


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to write.")], home: Home = None
) -> None:
    """Copy an embedded installation into one file, even while it runs."""
    from ocrsite.backup import backup_write
    from ocrsite.home import DATABASE, data_folder, data_path

    use_home(home)
    if os.environ.get("DATABASE_URL") or os.environ.get("OCRSITE_S3_BUCKET"):
        raise InputError("This is for embedded mode. In team mode, use pg_dump and copy the files.")
    database = data_path() / DATABASE
    if not database.is_file():
        raise InputError(f"There is no installation in {database.parent}. Name one with --home.")
    with replacing(file, sparing=[database]) as out:
        os.fchmod(out.fileno(), 0o600)
        count = backup_write(data_folder(), out)
        out.flush()
        os.fsync(out.fileno())
    print(f"{file} holds the database and {count:,} files ({file.stat().st_size / 2**20:,.1f} MB).")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `ocrsite backup` wrote.")],
    home: Home = None,
) -> None:
    """Fill a new installation, embedded or in team mode, from a backup."""
    from ocrsite.backup import backup_open
    from ocrsite.startup import setup_django

    use_home(home)
    with backup_open(file) as archive:
        setup_django()
        from ocrsite.restoring import restore

        for name in restore(archive):
            print_note(f"The file {name} was already missing when the backup was made.")
    print(f"Restored {file}. Start the site with `ocrsite serve`.")
