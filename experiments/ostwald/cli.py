"""The entry point: choose a command, and turn expected failures into one line and an exit code."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from ostwald.usage import COMMANDS, WITHOUT_SETTINGS, overview
from ostwald_core.errors import InputError, OstwaldError, describe

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


def main() -> NoReturn:
    run_and_exit(_dispatch)


def run_and_exit(program: Callable[[list[str]], None]) -> NoReturn:
    # Before numpy loads. The workers have the cores, and a result must not depend on threads.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        program(sys.argv[1:])
    except (OstwaldError, OSError) as error:
        print(f"ostwald: error: {describe(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
    except KeyboardInterrupt:
        print("\nostwald: stopped. The same command resumes the run.", file=sys.stderr)
        sys.exit(INTERRUPTED)
    sys.exit(0)


def _dispatch(arguments: list[str]) -> None:
    name, *rest = arguments or ["--help"]
    if name in ("-h", "--help"):
        print(overview())
    elif name == "--version":
        print(f"ostwald {version('ostwald')}")
    elif name not in COMMANDS:
        raise InputError(f"there is no command {name!r}. Choose from: {', '.join(COMMANDS)}")
    elif name in WITHOUT_SETTINGS:
        import_module(f"ostwald.commands.{name}").run(rest)
    else:
        gc.disable()  # it would search the libraries again and again while they load
        from ostwald.launch import launch

        command = import_module(f"ostwald.commands.{name}")
        gc.freeze()
        gc.enable()
        launch(name, command.run, rest)
