"""Time and memory of `ostwald benchmark` on many crystals, with a potential that costs nothing.

usage: python benchmarks/benchmark_scale.py COUNT [COUNT ...]

The crystals are CIF files of PyXtal's structures of up to 100 atoms, each strained differently.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import ase.io
import numpy as np
import psutil

from ostwald_core.structures.reading import read_structures

MOST_ATOMS = 100
TOYS = Path(__file__).parent.parent / "tests"


def write_crystals(folder: Path, count: int) -> None:
    database = Path(find_spec("pyxtal").origin).parent / "database" / "test.db"
    crystals = [e.atoms for e in read_structures(database) if len(e.atoms) <= MOST_ATOMS]
    for index in range(count):
        crystal = crystals[index % len(crystals)].copy()
        # Each axis is stretched by its own amount, so that none is a copy of another.
        stretch = np.random.default_rng(index).uniform(0.99, 1.04, (3, 1))
        crystal.set_cell(stretch * crystal.cell.array, scale_atoms=True)
        ase.io.write(folder / f"{index}.cif", crystal)


def memory_of(process: psutil.Process) -> int:
    try:
        return sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
    except psutil.Error:  # one has just ended
        return 0


def main() -> None:
    print("| Files | Distinct | Wall s | CPU s | Peak memory of all processes, MB | Report, kB |")
    path = os.pathsep.join([str(TOYS), os.environ.get("PYTHONPATH", "")])
    for count in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as crystals, tempfile.TemporaryDirectory() as out:
            write_crystals(Path(crystals), count)
            settings = ["potentials=[{_target_:toy_calculators.Content}]", "prerelax=none"]
            command = [sys.executable, "-m", "ostwald", "benchmark", crystals, *settings]
            began, before, peak = time.monotonic(), sum(os.times()[2:4]), 0
            run = psutil.Popen(
                [*command, "workers=2", f"out={out}"],
                env=os.environ | {"PYTHONPATH": path},
                stdout=subprocess.DEVNULL,
            )
            while run.poll() is None:
                peak = max(peak, memory_of(run))
                time.sleep(0.5)
            summary = json.loads(Path(out, "summary.json").read_bytes())
            print(
                f"| {count} | {summary['crystals']} | {time.monotonic() - began:.0f} "
                f"| {sum(os.times()[2:4]) - before:.0f} | {peak / 1e6:.0f} "
                f"| {Path(out, 'report.html').stat().st_size / 1e3:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
