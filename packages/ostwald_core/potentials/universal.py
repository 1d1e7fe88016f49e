"""Universal ML potentials, and any other ASE calculator."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from ostwald_core.engines import environments
from ostwald_core.engines.environments import Environment
from ostwald_core.errors import require
from ostwald_core.potentials.served import Served


@dataclass(frozen=True)
class Universal(Served):
    """`weights` is the makers' name for a model, and `checkpoint` a file to load in its place."""

    environment: ClassVar[Environment]
    family: ClassVar[str]
    source: ClassVar[str]
    learnt_dispersion: ClassVar[bool] = False

    dispersion: str = "d3"
    weights: str = ""
    checkpoint: str | None = None
    device: str = "auto"  # cpu, cuda, or cuda where there is one

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            not (self.learnt_dispersion and self.dispersion != "none"),
            f"{self.family} has learnt dispersion, and would count it twice: set dispersion=none",
        )
        require(
            re.fullmatch(r"auto|cpu|cuda(:\d+)?", self.device), "device must be auto, cpu or cuda"
        )
        require(
            "/" not in self.weights, "weights= takes a model's name: give a file as checkpoint="
        )
        if self.checkpoint is not None:
            path = Path(self.checkpoint).expanduser().absolute()
            require(path.is_file(), f"the checkpoint {path} does not exist. {self.advice}")
            object.__setattr__(self, "checkpoint", str(path))

    @property
    def name(self) -> str:
        model = Path(self.checkpoint).name if self.checkpoint else self.weights
        return f"{self.family} ({model}){self.dispersion_suffix}"

    @property
    def has_dispersion(self) -> bool:
        return self.learnt_dispersion or super().has_dispersion

    @property
    def advice(self) -> str:
        return f"Get the model from {self.source}, and give its file as checkpoint="

    def python(self) -> Path:
        return self.environment.python()

    def request(self) -> dict[str, Any]:
        weights = self.checkpoint or self.weights
        return {"loader": self.environment.name, "weights": weights, "device": self.device}

    def identity(self) -> dict[str, Any]:
        """Weights count by their hash, wherever they lie. PyTorch's build is like NumPy's: left
        out, so that a run made on a GPU can be resumed on a machine without one.
        """
        identity = super().identity()
        for name in ("checkpoint", "device"):
            identity["fields"].pop(name, None)
        del identity["versions"]["torch"]
        return identity


@dataclass(frozen=True)
class SevenNet(Universal):
    environment = environments.SEVENNET
    family = "SevenNet"
    source = "github.com/MDIL-SNU/SevenNet"

    weights: str = "7net-0"
    task: str | None = None  # the fidelity of a model that has several

    def request(self) -> dict[str, Any]:
        return super().request() | {"task": self.task}


@dataclass(frozen=True)
class ChgNet(Universal):
    environment = environments.CHGNET
    family = "CHGNet"
    source = "github.com/CederGroupHub/chgnet"

    weights: str = "0.3.0"


@dataclass(frozen=True)
class MaceMp(Universal):
    environment = environments.MACE
    family = "MACE-MP"
    source = "github.com/ACEsuit/mace-foundations"

    weights: str = "small"

    def request(self) -> dict[str, Any]:
        return super().request() | {"family": "mp"}


@dataclass(frozen=True)
class MaceOff(Universal):
    environment = environments.MACE
    family = "MACE-OFF"
    source = "github.com/ACEsuit/mace-off"
    learnt_dispersion = True

    dispersion: str = "none"
    weights: str = "medium"

    def request(self) -> dict[str, Any]:
        return super().request() | {"family": "off"}


@dataclass(frozen=True)
class Uma(Universal):
    environment = environments.UMA
    family = "UMA"
    source = "huggingface.co/facebook/UMA, which needs its licence accepted and HF_TOKEN set"
    learnt_dispersion = True

    dispersion: str = "none"
    weights: str = "uma-s-1p1"
    task: str = "omc"

    def request(self) -> dict[str, Any]:
        return super().request() | {"task": self.task}


@dataclass(frozen=True)
class AseCalculator(Served):
    """What the class or function `target` returns for `arguments`, in the Python `interpreter`."""

    target: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    interpreter: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require("." in self.target, "_target_ must be a dotted name, as in ase.calculators.emt.EMT")

    @property
    def name(self) -> str:
        return self.target.rpartition(".")[2] + self.dispersion_suffix

    @property
    def advice(self) -> str:
        return "A module of your own must be installed, or on PYTHONPATH"

    def python(self) -> Path:
        return Path(self.interpreter or sys.executable).expanduser().absolute()

    def request(self) -> dict[str, Any]:
        return {"loader": "target", "path": self.target, "arguments": self.arguments}
