"""ostwald relabel: a training set with a hybrid functional's labels beside its own."""

from dataclasses import replace
from pathlib import Path

from ostwald.commands.label import write_training_set
from ostwald.provenance import sha256_of
from ostwald.run_folder import open_run, say
from ostwald.settings import RelabelRunSettings
from ostwald_core.errors import require
from ostwald_csp.labels.relabelling import relabel
from ostwald_csp.labels.training_set import FILES, TrainingSet


def run(settings: RelabelRunSettings) -> None:
    source, out = Path(settings.input).expanduser(), Path(str(settings.out))
    data = TrainingSet.load(source)
    require(source.resolve() != out.resolve(), f"{source} is left as it is: choose another out=")
    intra, inter = settings.higher.levels(data)
    hours = settings.higher.cpu_hours(data)
    say(f"Monomers: {intra.name}. X-mers: {inter.name}.")
    say(f"Cost estimate: {hours:.2g} CPU hours.")
    if settings.dry_run:
        return
    # One label takes less than all of them.
    settings = replace(settings, timeout_s=max(settings.timeout_s, 3600 * hours))
    hashes = {"training_set": sha256_of(source / file for file in FILES)}
    with open_run("relabel", settings, {"molecule": data.description.smiles, **hashes}) as this:
        this.provenance.data_hashes |= hashes
        write_training_set(relabel(data, settings.higher, this.batch), this)
