"""The text of --help. Hydra adds each command's settings and their defaults."""

from typing import NamedTuple


class Usage(NamedTuple):
    argument: str
    summary: str
    details: str


POTENTIALS = "potential=NAME    dftb (the default), gfn2, gfn1, gfnff, pm7 or pyscf"
UNIVERSAL = "sevennet, chgnet, mace_mp, mace_off or uma"
MOLECULE = "MOLECULE is a quoted SMILES string, or an XYZ, SDF, MOL or PDB file."
STRUCTURES = (
    "STRUCTURES is a file, a folder or an ASE database: CIF, XYZ, extended XYZ, POSCAR,\n"
    "FHI-aims, PDB, SDF or MOL."
)
ON_STRUCTURES = f"""\
  {POTENTIALS};
                    espresso, which is PBE+MBD in plane waves;
                    or an ML potential: {UNIVERSAL}
  smiles=SMILES     the molecule, from which missing hydrogens are added
  model=DIR         a Δ-ML model, from `ostwald fit`
  monomer=FILE      the gas-phase molecule that lattice energies refer to
  charge=N          the total charge, in place of the file's; likewise multiplicity=N"""

WITHOUT_SETTINGS = ("engines", "track")
COMMANDS = {
    "conformers": Usage(
        "MOLECULE",
        "find the conformers of a molecule, or the arrangements of a cluster",
        f"""{MOLECULE}
Several fragments, as in '[Ag+].O.O.O', make a cluster.

  potential=NAME        gfn2 (the default), gfn1, gfnff, dftb, pm7 or pyscf
  solvent=NAME          implicit, such as water or chcl3
  charge=N              with multiplicity=N, in place of the input's
  refine=NAME           frequencies, dft or paper; or give your own stages=[...]
  reference_set=FILE    structures to look for among the minima
  conformers.window_kj_mol=25  conformers.max_gradient_calls=N  temperature_k=298.15
  experiment=NAME       paper_aspartic_acid or paper_silver_water: the paper's island model

Example: ostwald conformers 'N[C@@H](C)C(=O)O' refine=frequencies""",
    ),
    "csp": Usage(
        "MOLECULE",
        "predict and rank crystal structures",
        f"""{MOLECULE}
Two kinds of molecule, as in 'OC(=O)C(=O)O.O.O', make a co-crystal or a salt.

  model=DIR         rank with a Δ-ML model; without one, the baseline ranks
  model=train       label and fit first, with the settings of `label` and `fit`
  experimental=FILE crystals to look for in the result, as a file or a folder
  trials=N          how many rigid crystals to minimise, 20,000; raise it to extend a run
  search.most_refined=N   how many of their minima may be refined, 150 to 1,000 by cost
  {POTENTIALS}
  packing.space_groups=[14,19]  packing.z=4

Example: ostwald csp 'c1cnccn1' out=results/pyrazine""",
    ),
    "label": Usage(
        "MOLECULE",
        "make a training set of monomers and X-mers",
        f"""{MOLECULE}

  dry_run=true                 print the plan and its cost, and stop
  labels.cpu_hours=H           the budget for reference labels
  reference.functional=NAME    also reference.basis, reference.dispersion, reference.bsse
  reference=NAME               pyscf (the default), scs_mp2, aims or orca; or elsewhere, which
                               exports structures, and takes them back as labelled=FILE
  experiment=organic_labels    PBE+MBD on dimers and trimers, for an organic molecule
  intra_reference=pyscf        a second method, for monomers only
  {POTENTIALS}: the baseline

Example: ostwald label O labels.cpu_hours=1 out=results/water-labels""",
    ),
    "extend": Usage(
        "TRAINING_SET",
        "add labels from the best crystals of a search",
        """TRAINING_SET is a folder that `ostwald label` wrote. It is left as it is, and the
run folder is the larger set.

  crystals=FOLDER        that of an `ostwald csp` run; or a file of crystals, the best first
  extension.dimers=N     how many to label, 60; likewise test_dimers, 10, and monomers, 10
  extension.trimers=N    half as many as dimers where there are hydrogen bonds, or else none
  extension.periodic=N   how many crystals to label whole, with plane waves; for a PBE reference
  extension.crystals=N   how many crystals all these come from, 50
  dry_run=true           print the cost, and stop

Example: ostwald extend results/labels crystals=results/search out=results/more-labels""",
    ),
    "relabel": Usage(
        "TRAINING_SET",
        "raise a training set to a hybrid functional",
        """A few of the set's monomers and X-mers get a second label, and `ostwald fit` then makes
a model of that level. TRAINING_SET is left as it is, and the run folder is the new set.

  higher.functional=NAME   pbe0; the basis and the dispersion stay the set's
  higher.dimers=N          how many to label, 50; likewise monomers, 40
  higher.trimers=N         a sixth as many as dimers where there are hydrogen bonds, or else none
  higher.test_dimers=N     10; likewise test_monomers, 8
  dry_run=true             print the cost, and stop

Example: ostwald relabel results/labels out=results/hybrid-labels""",
    ),
    "fit": Usage(
        "TRAINING_SET",
        "fit a Δ-ML model; its run folder is the model",
        """TRAINING_SET is a folder that `ostwald label`, `extend` or `relabel` wrote.

  fit.inter.soap.cutoff=Å     the many-body term; likewise its other SOAP settings
  fit.inter.dimers.cutoff=Å   the term that sees two molecules at a time
  fit.intra.soap.cutoff=Å     the intramolecular model

Example: ostwald fit data/labels/water out=results/water-model
Sweep:   ostwald fit data/labels/water fit.inter.soap.cutoff=3.5,4.0 --multirun""",
    ),
    "relax": Usage(
        "STRUCTURES",
        "relax molecules, clusters and crystals",
        f"""{STRUCTURES}

{ON_STRUCTURES}
  optimizer=fire    the benchmark paper's protocol, in place of the fast relaxer

Example: ostwald relax crystals/ optimizer.max_force=0.005""",
    ),
    "energy": Usage(
        "STRUCTURES",
        "single-point energies, forces and stress",
        f"""{STRUCTURES}

{ON_STRUCTURES}

Example: ostwald energy ices/ model=results/demo/model monomer=water.xyz""",
    ),
    "benchmark": Usage(
        "[STRUCTURES]",
        "compare potentials on experimental crystals",
        f"""{STRUCTURES} Without it, six small crystals that PyXtal ships are used.

  potentials=[A,B]        dftb, gfn1, gfn2, gfnff, {UNIVERSAL}, or
                          {{name:mace_off,checkpoint:FILE}}, {{model:DIR}}, {{_target_:CLASS,...}}
  prerelax=NAME           gaff (the default), gfnff, which needs no install, or none
  references=TABLE        by name: lattice_energy_kj_mol, monomer and smiles, each optional
  pool=STRUCTURES         candidates to rank, with pool_energies=TABLE and pool_experimental=NAME
  device=NAME             auto, cpu or cuda
  experiment=paper_benchmark   the paper's potentials and its FIRE protocol

Example: ostwald benchmark crystals/ 'potentials=[sevennet,chgnet]'""",
    ),
    "track": Usage(
        "[FOLDER ...]",
        "record run folders in MLflow",
        """Every command records its own run, except in a cluster job or with track=false.
This records the runs under each FOLDER, by default results, that the store does not have yet.

  MLFLOW_TRACKING_URI   a server, in place of results/mlflow/mlflow.db""",
    ),
    "engines": Usage(
        "[install NAME]",
        "show, check and install the programs that do the computing",
        """Lists each engine with its version, and checks it on a water molecule.
NAME is dftbplus, 3ob, mopac or libmbd, or all for those four; ambertools for GAFF; espresso
and sssp for plane waves; or an ML library: sevennet, chgnet, mace or uma. Each is also
installed when first needed.

  OSTWALD_CACHE       where engines are installed
  OSTWALD_DFTBPLUS    your own DFTB+ binary
  OSTWALD_MOPAC       your own MOPAC binary
  DFTB_PREFIX         your own folder of 3ob-3-1 files""",
    ),
}


def overview() -> str:
    lines = [
        f"  {f'{name} {usage.argument}':<24}{usage.summary}" for name, usage in COMMANDS.items()
    ]
    return "\n".join(
        [
            "Ostwald predicts how molecules fold and pack.\n",
            "usage: ostwald COMMAND INPUT [setting=value ...]\n",
            *lines,
            "\n`ostwald COMMAND --help` lists the settings.",
        ]
    )


def command_help(name: str) -> str:
    usage = COMMANDS[name]
    settings = "" if name in WITHOUT_SETTINGS else " [setting=value ...]"
    summary = usage.summary[0].upper() + usage.summary[1:]
    return f"usage: ostwald {name} {usage.argument}{settings}\n\n{summary}.\n\n{usage.details}"
