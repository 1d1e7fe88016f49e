"""Run in MACE's environment: save a tiny random model, and print what it gives a structure."""

import json
import sys

import ase.io
import numpy as np
import torch
from mace import modules  # before e3nn, whose constants it lets PyTorch load
from mace.calculators import MACECalculator

from e3nn import o3  # isort: skip

checkpoint, structure = sys.argv[1:]
torch.manual_seed(0)
torch.set_default_dtype(torch.float64)
block = modules.interaction_classes["RealAgnosticResidualInteractionBlock"]
model = modules.ScaleShiftMACE(
    r_max=3.5, num_bessel=4, num_polynomial_cutoff=5, max_ell=1, interaction_cls=block,
    interaction_cls_first=block, num_interactions=2, num_elements=2, atomic_numbers=[1, 8],
    hidden_irreps=o3.Irreps("4x0e"), MLP_irreps=o3.Irreps("4x0e"), gate=torch.nn.functional.silu,
    atomic_energies=np.array([-1.0, -5.0]), avg_num_neighbors=8, correlation=2,
    atomic_inter_scale=10.0, atomic_inter_shift=0.0,
)  # fmt: skip
torch.save(model, checkpoint)
atoms = ase.io.read(structure)
atoms.calc = MACECalculator(models=model, device="cpu", default_dtype="float64")
print(json.dumps([atoms.get_potential_energy(), atoms.get_stress().tolist()]))
