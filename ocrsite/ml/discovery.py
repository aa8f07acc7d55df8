"""Finding the modules of a package in which each module registers itself."""

import pkgutil
from importlib import import_module


def import_submodules(package: str) -> None:
    """Import every module directly inside `package`, in alphabetical order."""
    for module in pkgutil.iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
