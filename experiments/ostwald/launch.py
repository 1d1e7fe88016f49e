"""Hand a command's arguments to Hydra, and run it once or as a sweep."""

import os
import re
import shutil
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ostwald import provenance
from ostwald.arguments import SWEEP_FLAGS, split_arguments
from ostwald.run_folder import default_folder
from ostwald.settings import register
from ostwald.tracking import track_after_run
from ostwald.usage import command_help
from ostwald_core.errors import EngineError, InputError, OstwaldError, describe, require

CONFIGS = "pkg://ostwald.conf"
CLOCK_SLACK_S = 2


def launch(name: str, run: Callable[[Any], None], arguments: list[str]) -> None:
    if {"-h", "--help"} & set(arguments):  # Hydra's own help takes seconds
        defaults = OmegaConf.to_yaml(_config(name, []))
        return print(command_help(name), "Every setting, with its default:", defaults, sep="\n\n")
    literals, overrides = split_arguments(name, arguments)
    _prepare(name, literals)
    failures: list[Exception] = []
    launcher = os.getpid(), socket.gethostname()

    def job(config: DictConfig) -> None:
        try:
            _run_job(name, run, config)
        except (OstwaldError, OSError, OmegaConfBaseException) as error:
            if launcher != (os.getpid(), socket.gethostname()):
                raise  # in a job of its own, from which only Hydra can bring it back
            failures.append(error)  # raised after the sweep, and without Hydra's commentary

    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that errors come back here, and are not printed
    sys.argv = [f"ostwald {name}", *(f"{key}=${{verbatim:{key}}}" for key in literals), *overrides]
    try:
        with _jobs_elsewhere(name, literals, overrides):
            hydra.main(config_path=CONFIGS, config_name=name, version_base="1.3")(job)()
        if failures:
            raise failures[0]
    except (HydraException, OmegaConfBaseException) as error:
        raise InputError(f"{_cause(error)}. See `ostwald {name} --help`.") from error


def composed(name: str, overrides: list[str]) -> Any:
    """The settings that a command would run with, less its input."""
    try:
        return OmegaConf.to_object(_config(name, ['input=""', *overrides]))
    except (HydraException, OmegaConfBaseException) as error:
        raise InputError(f"{_cause(error)}. See `ostwald {name} --help`") from error


def _config(name: str, overrides: list[str]) -> DictConfig:
    _prepare(name, {})
    with hydra.initialize_config_module("ostwald.conf", version_base="1.3"):
        return hydra.compose(name, overrides)


def _prepare(name: str, literals: dict[str, str]) -> None:
    register()
    # Hydra's grammar breaks on characters that SMILES and paths are full of, so they bypass it.
    OmegaConf.register_new_resolver("verbatim", literals.get, replace=True)
    OmegaConf.register_new_resolver("sweep_folder", partial(_sweep_folder, name), replace=True)


def _sweep_folder(name: str, out: str | None) -> str:
    return out or f"results/{name}-sweep"


def _run_job(name: str, run: Callable[[Any], None], config: DictConfig) -> None:
    settings: Any = OmegaConf.to_object(config)
    if HydraConfig.get().mode == RunMode.MULTIRUN:
        settings.out = HydraConfig.get().runtime.output_dir
    folder = Path(settings.out or default_folder(name, settings.input or "examples")).expanduser()
    settings.out, began = str(folder), time.time()
    try:
        run(settings)
    except (OstwaldError, OSError):
        _track(folder, settings.track, began)
        raise
    _track(folder, settings.track, began)


def _track(folder: Path, is_wanted: bool, began: float) -> None:
    record = folder / provenance.FILE
    if is_wanted and os.path.isfile(record) and record.stat().st_mtime > began - CLOCK_SLACK_S:
        track_after_run(folder, depth=1)


@contextmanager
def _jobs_elsewhere(name: str, literals: dict[str, str], overrides: list[str]) -> Iterator[None]:
    """Around a sweep on Slurm, whose jobs cannot record themselves in an SQLite store."""
    if not any(re.fullmatch(r"hydra/launcher=\w*slurm", override) for override in overrides):
        yield
        return
    from submitit.core.utils import FailedJobError, UncompletedJobError

    require(SWEEP_FLAGS & set(overrides), "launcher=slurm is for sweeps: add --multirun")
    require(shutil.which("sbatch"), "launcher=slurm needs sbatch, which is not on the PATH")
    folder = Path(_sweep_folder(name, literals.get("out")))
    print(f"Submitting to Slurm. The jobs' logs go to {folder / '.submitit'}", flush=True)
    try:
        yield
    except (FailedJobError, UncompletedJobError) as error:
        raise EngineError(f"a Slurm job failed: {describe(error)[-400:]}") from error
    finally:
        if composed(name, [o for o in overrides if o.startswith("track=")]).track:
            track_after_run(folder, depth=2)


def _cause(error: BaseException) -> str:
    """The first line of each error in the chain; the rest is Hydra's advice on its internals."""
    lines = []
    cause: BaseException | None = error
    while cause is not None and not isinstance(cause, OstwaldError):
        lines.append(str(cause).strip().partition("\n")[0].rstrip(".:"))
        cause = cause.__cause__
    return ": ".join(dict.fromkeys(filter(None, lines)))
