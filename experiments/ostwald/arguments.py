"""Sort a command line into values to take as written, and overrides for Hydra."""

import re
from dataclasses import fields

from ostwald.settings import GROUPS, SCHEMAS
from ostwald.usage import COMMANDS
from ostwald_core.errors import InputError, require

VERBATIM = (
    "input", "out", "model", "monomer", "smiles", "reference_set", "references", "reference_column",
    "pool", "pool_energies", "pool_column", "pool_experimental", "experimental", "labelled",
    "crystals",
)  # fmt: skip
SWEEP_FLAGS = {"-m", "--multirun"}
HYDRAS_KEYS = ("experiment", "refine", "hydra", "launcher")
LAUNCHERS = {"local": "hydra/launcher=basic", "slurm": "hydra/launcher=slurm"}
EXPERIMENTS_WITH_INPUT = ("paper_aspartic_acid", "paper_silver_water")


def split_arguments(name: str, arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    """The values to take verbatim, and the arguments for Hydra."""
    keys = {*(field.name for field in fields(SCHEMAS[name])), *HYDRAS_KEYS}
    is_sweep = bool(SWEEP_FLAGS & set(arguments))
    literals: dict[str, str] = {}
    flags, overrides = [], []
    for position, argument in enumerate(arguments):
        key, equals, value = argument.partition("=")
        is_setting = equals and re.split(r"[./]", key.lstrip("+~"))[0] in keys
        if argument.startswith("-"):
            require(argument in SWEEP_FLAGS, f"{argument} is no option: settings are name=value")
            flags.append(argument)
        elif position == 0 and not is_setting:
            literals["input"] = argument
        elif not is_setting:
            raise InputError(f"`ostwald {name}` has no setting {key!r}. {_advice(name, key)}")
        elif key == "launcher":
            require(value in LAUNCHERS, f"launcher must be {' or '.join(LAUNCHERS)}, not {value!r}")
            overrides.append(LAUNCHERS[value])
        elif key.startswith("launcher."):
            overrides.append(f"hydra.{argument}")
        elif key in VERBATIM and not (is_sweep and "," in value) and value != "null":
            require(value, f"{key}= needs a value")
            require(key not in literals, f"{key} is given twice")
            literals[key] = _unquoted(value)
        else:
            _check_choice(key, value)
            overrides.append(argument)
    with_input = ("input=", *(f"experiment={name}" for name in EXPERIMENTS_WITH_INPUT))
    given = literals.get("input") or any(override.startswith(with_input) for override in overrides)
    require(
        given or name == "benchmark",
        f"give {COMMANDS[name].argument} first. See `ostwald {name} --help`.",
    )
    return literals, overrides + flags


def _advice(name: str, key: str) -> str:
    for group in fields(SCHEMAS[name]):
        if key in getattr(group.type, "__dataclass_fields__", ()):
            return f"Try {group.name}.{key}="
    return f"See `ostwald {name} --help`."


def _unquoted(value: str) -> str:
    """Those who know Hydra quote a path for it, as in out='"my run"'."""
    return value[1:-1] if len(value) > 2 and value[0] == value[-1] and value[0] in "'\"" else value


def _check_choice(key: str, value: str) -> None:
    if key in GROUPS and not set(value.split(",")) <= set(GROUPS[key]):
        raise InputError(f"{key} must be one of {', '.join(GROUPS[key])}, not {value!r}")
