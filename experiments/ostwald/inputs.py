"""The molecule and the potential that a command's settings name."""

from ostwald.run_folder import say
from ostwald.settings import LabelRunSettings
from ostwald_core.errors import require
from ostwald_core.potentials.base import Potential
from ostwald_core.potentials.dftb import Dftb
from ostwald_core.structures.molecule_input import Molecule, read_molecule
from ostwald_csp.crystals.packing import check_packable
from ostwald_csp.model.delta import DeltaModel


def molecule_to_pack(settings: LabelRunSettings) -> Molecule:
    molecule = read_molecule(settings.input, settings.charge)
    check_packable(molecule, settings.packing)
    announce_stereo(molecule)
    return molecule


def announce_stereo(molecule: Molecule) -> None:
    if molecule.chosen_stereo:
        chosen = ", ".join(molecule.chosen_stereo)
        say(f"The input leaves stereochemistry open. This run uses {chosen}: {molecule.smiles}")


def chosen_potential(potential: Potential, model_folder: str | None) -> Potential:
    if model_folder is None:
        return potential
    model = DeltaModel.load(model_folder)
    require(
        potential in (Dftb(), model.baseline),
        f"the model corrects {model.baseline.name} as it was in training: leave potential= out",
    )
    return model
