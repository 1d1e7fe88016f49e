"""Which features a molecule's two corrections get."""

from collections.abc import Sequence

from ostwald_core.structures.drawings import drawn_graph, parse_smiles
from ostwald_csp.labels.training_set import Description, Sample
from ostwald_csp.model.basis import Basis
from ostwald_csp.model.bonded import Bonded
from ostwald_csp.model.contacts import ContactTerm
from ostwald_csp.model.cooperation import CooperationTerm
from ostwald_csp.model.dispersion import DispersionTerm
from ostwald_csp.model.electrostatics import ElectrostaticTerm
from ostwald_csp.model.features import BondedTerm
from ostwald_csp.model.settings import FitSettings
from ostwald_csp.model.template import Template
from ostwald_csp.model.valence import ValenceTerm


def basis_within(about: Description, monomers: Sequence[Sample], settings: FitSettings) -> Basis:
    template, shapes = _template(about, settings), [monomer.atoms for monomer in monomers]
    valence = Bonded(template, [ValenceTerm.about(template, shapes)]) if template else None
    return Basis.intramolecular(shapes, settings.intra, valence)


def terms_between(
    about: Description, monomers: Sequence[Sample], settings: FitSettings
) -> Bonded | None:
    template = _template(about, settings)
    if not (template and any(monomer.charges for monomer in monomers)):
        return None
    terms: list[BondedTerm] = [
        ContactTerm.about(template, [monomer.atoms for monomer in monomers]),
        ElectrostaticTerm.about(template, monomers),
    ]
    if settings.inter.many_body:
        levels = about.baseline.potential(), about.inter_reference.potential()
        terms.append(DispersionTerm.between(template, *levels))
        terms += filter(None, [CooperationTerm.about(template)])
    return Bonded(template, terms)


def _template(about: Description, settings: FitSettings) -> Template | None:
    """None where there are to be no bonded terms."""
    template = Template.of(drawn_graph(parse_smiles(about.smiles)))
    return template if settings.bonded and (template.numbers > 1).sum() > 1 else None
