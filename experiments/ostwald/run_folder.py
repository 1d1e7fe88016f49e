"""The one folder that a run writes, and resumes from."""

import hashlib
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from packaging.version import Version

from ostwald.provenance import Provenance
from ostwald.settings import NOT_SCIENCE, RunSettings
from ostwald_core.batch.batch import Batch
from ostwald_core.batch.executors import available_cores
from ostwald_core.cpu_time import cpu_seconds
from ostwald_core.errors import InputError, require
from ostwald_core.potentials.base import Potential

FORMAT_VERSION = 1
SETTINGS_KEY = "run-settings"
LIBRARIES = ("ostwald", "ase", "numpy", "scipy", "numba", "spglib", "pyxtal", "rdkit", "dscribe")
OUTPUTS = {
    "results.csv", "structures.extxyz", "summary.json", "config.yaml", "report.html", "cif",
    "failed", "training_set.json", "monomers.extxyz", "xmers.extxyz", "crystals.extxyz",
    "model.json", "intra.xml", "inter.xml", "inter_dimers.xml", "intra.npz", "inter.npz",
    "conformers.xyz", "conformers.sdf", "frequencies.csv", "recall.csv", "failures.csv", "stages",
    "powder", "provenance.json", "to_label.extxyz", "metrics.csv", "pool.csv", "failures",
}  # fmt: skip


def say(text: str) -> None:
    print(text, flush=True)


def default_folder(command: str, given: str) -> Path:
    """results/COMMAND-INPUT. A SMILES string that is no safe name gets a hash, to stay distinct."""
    label = Path(given).resolve().stem if os.path.exists(given) else given
    safe = re.sub(r"[^\w-]+", "_", label)[:40]
    suffix = "" if safe == label else f"-{hashlib.sha256(given.encode()).hexdigest()[:6]}"
    return Path("results") / f"{command}-{safe}{suffix}"


def is_run_folder(folder: Path) -> bool:
    return (folder / "store" / "journal-v1-a.log").exists()


@dataclass(frozen=True)
class Run:
    command: str
    folder: Path
    batch: Batch
    cpu_at_start: float
    provenance: Provenance

    def first_settings(self) -> dict[str, Any]:
        """Those that the folder was begun with, perhaps by an earlier release."""
        return dict(json.loads(self.batch.store.get(SETTINGS_KEY) or b"{}"))

    def begun_before(self, release: str) -> bool:
        """For 0.5 and later. Earlier releases are told apart by their `first_settings`."""
        return Version(self.first_settings().get("release", "0.4")) < Version(release)

    def write_summary(
        self, statuses: Sequence[str], potentials: Sequence[Potential], **extra: object
    ) -> dict[str, Any]:
        """`cpu_seconds` includes stored tasks, so that a resumed run shows its whole cost."""
        batch = self.batch
        versions = {name: version(name) for name in LIBRARIES} | {"python": sys.version.split()[0]}
        for potential in potentials:
            versions |= potential.versions()
        batch.stop_workers()  # the system counts a child's time once it has ended
        summary = {
            "format_version": FORMAT_VERSION,
            "command": self.command,
            "gradient_calls": batch.gradient_calls,
            "cpu_seconds": round(cpu_seconds() - self.cpu_at_start + batch.reused_cpu_seconds, 2),
            "cpu_seconds_by_stage": {k: round(s, 2) for k, s in batch.stage_cpu_seconds.items()},
            "tasks_computed": batch.computed,
            "counts": dict(Counter(map(str, statuses))),
            **extra,
            "versions": versions,
        }
        text = json.dumps(summary, indent=1, ensure_ascii=False)
        (self.folder / "summary.json").write_text(text + "\n", encoding="utf-8")
        self.provenance.has_summary = True
        return summary


@contextmanager
def open_run(
    command: str,
    settings: RunSettings,
    subject: Mapping[str, object],
    adjustable: Sequence[str] = (),
) -> Iterator[Run]:
    """`subject` is what the run is about. Like the science settings, it may never change.

    `adjustable` are the command's own settings that may.
    """
    folder = Path(str(settings.out))
    require(not folder.is_file(), f"out={folder} is a file, and a folder is needed")
    if folder.exists() and not is_run_folder(folder):
        taken = sorted(path.name for path in folder.iterdir() if path.name in OUTPUTS)
        require(not taken, f"{folder} is no run folder: a run would overwrite {', '.join(taken)}")
    workers = available_cores() if settings.workers is None else settings.workers
    resolved = resolved_settings(settings)
    given = flat({"command": command, **subject, **resolved})
    science = {
        key: given[key]
        for key in given
        if key not in adjustable and key.split(".")[0] not in NOT_SCIENCE
    }
    started = cpu_seconds()
    with Batch(folder, workers, settings.timeout_s, True, settings.executor) as batch:
        _refuse_other_science(batch, science, folder)
        text = yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True)
        (folder / "config.yaml").write_text(text, encoding="utf-8")
        provenance = Provenance(command, {key: str(value) for key, value in subject.items()})
        try:
            yield Run(command, folder, batch, started, provenance)
            provenance.status = "finished"
        except KeyboardInterrupt:
            provenance.status = "stopped"
            raise
        finally:
            provenance.write(folder)


def resolved_settings(settings: RunSettings) -> dict[str, Any]:
    resolved = asdict(settings)
    for key, value in vars(settings).items():
        if isinstance(value, Potential):
            resolved[key] = {"name": value.name, **resolved[key]}
    return resolved


def _refuse_other_science(batch: Batch, science: dict[str, Any], folder: Path) -> None:
    stored = batch.store.get(SETTINGS_KEY)
    # A folder in which nothing was finished has nothing to protect.
    if stored is None or (len(batch.store) == 1 and not (folder / "summary.json").exists()):
        begun = science | {"release": version("ostwald")}  # noted from 0.5 on
        batch.store.put(SETTINGS_KEY, json.dumps(begun).encode())
        return
    for key, before in json.loads(stored).items():
        if key in science and science[key] != before:
            raise InputError(
                f"{folder} holds a run with {key}={before}, not {science[key]}: use another out="
            )


def flat(tree: Mapping[str, Any], with_groups: bool = True) -> dict[str, Any]:
    """With dotted keys. A group comes first, so that choosing another is named as the change."""
    leaves: dict[str, Any] = {}
    for key, value in tree.items():
        if isinstance(value, Mapping):
            leaves |= {key: value.get("name", "given")} if with_groups else {}
            leaves |= {f"{key}.{below}": leaf for below, leaf in flat(value, with_groups).items()}
        else:
            leaves[key] = value
    return leaves
