"""ostwald fit: a Δ-ML model from a training set."""

from pathlib import Path

from ostwald.reports.models import write_fit_report
from ostwald.run_folder import open_run, say
from ostwald.sample_tables import write_sample_table
from ostwald.settings import FitRunSettings
from ostwald_csp.labels.training_set import TrainingSet
from ostwald_csp.model.card import ModelCard
from ostwald_csp.model.fit import fit_model


def run(settings: FitRunSettings) -> None:
    data = TrainingSet.load(Path(settings.input).expanduser())
    about = data.description
    subject = {"molecule": about.smiles, "method": about.inter_reference.name}
    with open_run("fit", settings, subject) as this:
        say(f"Fitting {about.baseline.name} to {about.inter_reference.name} for {about.smiles}")
        fit = fit_model(data, settings.fit, this.folder)
        card = fit.model.card
        statuses = write_sample_table(
            this.folder, data.monomers + data.xmers, card.dropped, fit.monomers + fit.xmers
        )
        write_fit_report(this.folder, fit, this.write_summary(statuses, [fit.model]))
    _print(card, len(about.dropped))
    say(f"The model is {this.folder}")


def _print(card: ModelCard, dropped_earlier: int) -> None:
    for what, part in (("monomer", card.intra), ("X-mer", card.inter)):
        say(
            f"Used {part.energies_used} {what} energies "
            f"and {part.force_components_used} force components."
        )
    for dropped in card.dropped[dropped_earlier:]:
        say(f"Dropped {dropped.name}: {dropped.reason}")
    say("Mean absolute error on held-out data, meV per molecule:")
    say(f"  {'':<22}{'n':>4}{'baseline':>10}{'model':>8}")
    for row in card.test_errors:
        say(f"  {row.group:<22}{row.n:4d}{row.baseline_mev:10.1f}{row.model_mev:8.2f}")
    if card.crystal_error is not None:
        say(f"Expected error on crystals: {card.crystal_error.estimate_mev:.0f} meV per molecule.")
