"""The user cache, in which nothing counts as installed until it is complete."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ostwald_core.errors import EngineError

COMPLETE = ".complete"


def cache_folder() -> Path:
    return Path(os.environ.get("OSTWALD_CACHE") or user_cache_path("ostwald")).absolute()


def is_installed(name: str) -> bool:
    return (cache_folder() / name / COMPLETE).exists()


def install_once(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache folder `name`, filled by one process however many ask at once.

    A marker is written last because conda prefixes cannot be renamed into place.
    """
    folder = cache_folder() / name
    if is_installed(name):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not is_installed(name):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                (folder / COMPLETE).touch()
    except OSError as error:
        raise EngineError(
            f"cannot install {name} in {folder.parent} (OSTWALD_CACHE moves it): {error}"
        ) from error
    return folder
