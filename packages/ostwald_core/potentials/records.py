"""Potentials as plain data, for the files that training sets and models are saved in."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from ostwald_core.errors import InputError, require
from ostwald_core.potentials.aims import Aims
from ostwald_core.potentials.base import Potential
from ostwald_core.potentials.dft import Dft
from ostwald_core.potentials.dftb import Dftb, Dftb2
from ostwald_core.potentials.elsewhere import Elsewhere
from ostwald_core.potentials.espresso import Espresso
from ostwald_core.potentials.gfnff import GfnFf
from ostwald_core.potentials.mopac import Pm7
from ostwald_core.potentials.mp2 import ScsMp2
from ostwald_core.potentials.orca import Orca
from ostwald_core.potentials.xtb import Xtb

# These names are part of the file formats.
KINDS: dict[str, type[Potential]] = {
    "dftb": Dftb,
    "dftb2": Dftb2,
    "xtb": Xtb,
    "gfnff": GfnFf,
    "pm7": Pm7,
    "pyscf": Dft,
    "scs_mp2": ScsMp2,
    "espresso": Espresso,
    "aims": Aims,
    "orca": Orca,
    "elsewhere": Elsewhere,
}


@dataclass(frozen=True)
class Method:
    name: str
    kind: str
    settings: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, potential: Potential) -> "Method":
        kinds = [kind for kind, known in KINDS.items() if type(potential) is known]
        require(kinds, f"{potential.name} cannot be saved in a training set or a model")
        return cls(potential.name, kinds[0], msgspec.to_builtins(potential), potential.versions())

    def potential(self) -> Potential:
        try:
            return msgspec.convert(self.settings, KINDS[self.kind])
        except (KeyError, msgspec.ValidationError) as error:
            raise InputError(f"the saved method {self.name} cannot be opened: {error}") from error
