"""ostwald engines: what is installed, its version, and whether it works."""

import tempfile
from pathlib import Path

from ase.build import molecule

from ostwald.usage import command_help
from ostwald_core.batch.batch import Batch
from ostwald_core.batch.calculations import evaluate_all
from ostwald_core.engines import slater_koster
from ostwald_core.engines.cache import cache_folder
from ostwald_core.engines.programs import DFTBPLUS, MOPAC
from ostwald_core.errors import EngineError, OstwaldError, require
from ostwald_core.potentials.base import Potential
from ostwald_core.potentials.dft import Dft
from ostwald_core.potentials.dftb import ELEMENTS, Dftb
from ostwald_core.potentials.gfnff import GfnFf
from ostwald_core.potentials.mopac import Pm7
from ostwald_core.potentials.xtb import Xtb

INSTALLERS = {
    "dftbplus": DFTBPLUS.path,
    "3ob": lambda: slater_koster.parameter_folder(ELEMENTS),
    "mopac": MOPAC.path,
}
# Water's bonds are near their best length in any sound method, so its forces are small.
LARGEST_SOUND_FORCE = 2.0


def run(arguments: list[str]) -> None:
    if {"-h", "--help"} & set(arguments):
        return print(command_help("engines"))
    if not arguments:
        return _report()
    verb, *names = arguments
    require(verb == "install" and names, "usage: ostwald engines [install NAME]")
    for name in names:
        require(
            name in (*INSTALLERS, "all"),
            f"cannot install {name!r}: choose {', '.join(INSTALLERS)} or all",
        )
    for name, install in INSTALLERS.items():
        if name in names or "all" in names:
            print(f"{name}: {install()}", flush=True)


def _report() -> None:
    print(f"Cache: {cache_folder()}")
    available = {
        "dftbplus": DFTBPLUS.is_available(),
        "3ob": slater_koster.is_available(),
        "mopac": MOPAC.is_available(),
    }
    for name, is_there in available.items():
        missing = f"not installed; it will be on first need, or by `ostwald engines install {name}`"
        print(f"{name:<9}{INSTALLERS[name]() if is_there else missing}", flush=True)
    potentials = {"gfn2": Xtb(2), "gfnff": GfnFf(), "pyscf": Dft(basis="def2-svp")}
    if available["mopac"]:
        potentials["pm7"] = Pm7()
    if available["dftbplus"] and available["3ob"]:
        potentials = {"dftb": Dftb(), "gfn1": Xtb(1), **potentials}
    broken = []
    with tempfile.TemporaryDirectory() as folder, Batch(Path(folder), timeout_s=300) as batch:
        for name, potential in potentials.items():
            verdict = _self_check(potential, batch)
            print(f"{name:<9}{verdict}", flush=True)
            broken += [] if verdict.startswith("ok") else [name]
    if broken:
        raise EngineError(f"the self-check failed for {', '.join(broken)}")


def _self_check(potential: Potential, batch: Batch) -> str:
    try:
        result = evaluate_all(batch, [molecule("H2O")], potential)[0].result
    except OstwaldError as error:
        return f"FAILED: {error}"
    if result.max_force > LARGEST_SOUND_FORCE:
        return f"FAILED: a force of {result.max_force:.1f} eV/Å on water"
    versions = ", ".join(f"{name} {value}" for name, value in potential.versions().items())
    return f"ok, water at {result.energy:.4f} eV ({versions})"
