"""Run folders that release 0.1 wrote resume whole. tests/released holds their stores."""

import shutil

import pytest

from examples import ROOT, ostwald, summary, table

RELEASED = ROOT / "tests" / "released" / "0.1"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (
            "csp",
            [
                "OO",
                "potential=gfnff",
                "trials=2",
                "packing.space_groups=[4]",
                "conformers.window_kj_mol=5",
            ],
        ),
    ],
)
def test_nothing_is_computed_again(tmp_path, name, arguments):
    shutil.copytree(RELEASED / name, tmp_path / "out")
    before = table(tmp_path / "out")
    ostwald(name, *arguments, "out=out", "workers=1", cwd=tmp_path)
    assert summary(tmp_path / "out")["tasks_computed"] == 0
    assert table(tmp_path / "out") == before
