"""The typed settings of each command, and Hydra's groups of them.

Defaults live in the packages' own dataclasses, which serve here as structured configs.
"""

from dataclasses import dataclass, field
from typing import Any

from hydra.core.config_store import ConfigStore
from omegaconf import MISSING, DictConfig, OmegaConf

from ostwald_conformers.random_starts import ConformerSettings
from ostwald_core.errors import require
from ostwald_core.potentials.dft import Dft
from ostwald_core.potentials.dftb import Dftb
from ostwald_core.potentials.gfnff import GfnFf
from ostwald_core.potentials.xtb import Xtb
from ostwald_core.relaxation.settings import PAPER_BFGS, PAPER_FIRE, Relaxer
from ostwald_csp.crystals.packing import PackingSettings
from ostwald_csp.labels.plan import LabelSettings
from ostwald_csp.model.settings import FitSettings

POTENTIALS = {"dftb": Dftb, "gfn1": Xtb(level=1), "gfn2": Xtb, "gfnff": GfnFf, "pyscf": Dft}
GROUPS: dict[str, dict[str, Any]] = {
    "potential": POTENTIALS,
    "reference": POTENTIALS,
    "intra_reference": POTENTIALS,
    "optimizer": {"model_hessian": Relaxer, "fire": PAPER_FIRE, "bfgs": PAPER_BFGS},
}
# Settings that may change when a run is resumed. Inputs are compared by content instead.
NOT_SCIENCE = ("input", "out", "workers", "timeout_s", "trials", "dry_run", "model", "monomer")


@dataclass
class RunSettings:
    input: str = MISSING
    out: str | None = None  # results/COMMAND-INPUT if not given
    workers: int | None = None  # every core if not given
    timeout_s: float = 3600.0  # the longest that one energy evaluation may take


@dataclass
class EnergySettings(RunSettings):
    potential: Any = MISSING
    model: str | None = None
    monomer: str | None = None
    charge: int | None = None
    multiplicity: int | None = None
    seed: int = 0  # nothing here is random; accepted so that one script suits every command


@dataclass
class RelaxSettings(EnergySettings):
    optimizer: Any = MISSING


@dataclass
class LabelRunSettings(RunSettings):
    seed: int = 0
    charge: int | None = None
    dry_run: bool = False
    potential: Any = MISSING
    reference: Any = MISSING
    intra_reference: Any = None  # the same as the reference if not given
    conformers: ConformerSettings = field(default_factory=ConformerSettings)
    packing: PackingSettings = field(default_factory=PackingSettings)
    labels: LabelSettings = field(default_factory=LabelSettings)

    def __post_init__(self) -> None:
        require(self.seed >= 0, "seed cannot be negative")


@dataclass
class FitRunSettings(RunSettings):
    seed: int = 0  # the fit is not random
    fit: FitSettings = field(default_factory=FitSettings)


@dataclass
class CspSettings(LabelRunSettings):
    model: str | None = None
    trials: int = 100
    optimizer: Any = MISSING
    fit: FitSettings = field(default_factory=FitSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(1 <= self.trials <= 1_000_000, "trials must be from 1 to 1,000,000")


SCHEMAS = {
    "energy": EnergySettings,
    "relax": RelaxSettings,
    "label": LabelRunSettings,
    "fit": FitRunSettings,
    "csp": CspSettings,
}


def register() -> None:
    store = ConfigStore.instance()
    for name, schema in SCHEMAS.items():
        store.store(name=f"{name}_schema", node=_writable(OmegaConf.structured(schema)))
    for group, options in GROUPS.items():
        for name, option in options.items():
            store.store(group=group, name=name, node=_writable(OmegaConf.structured(option)))


def _writable(node: DictConfig) -> DictConfig:
    """OmegaConf makes a frozen dataclass read-only, which would refuse every override."""
    OmegaConf.set_readonly(node, None)
    for _, child in node.items_ex(resolve=False):
        if isinstance(child, DictConfig):
            _writable(child)
    return node
