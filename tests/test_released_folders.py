"""Run folders that release 0.1 wrote resume whole. tests/released holds their stores."""

import shutil

from examples import ROOT, ostwald, summary, table

RELEASED = ROOT / "tests" / "released" / "0.1"


def test_a_crystal_search_computes_nothing_again(tmp_path):
    shutil.copytree(RELEASED / "csp", tmp_path / "out")
    before = table(tmp_path / "out")
    settings = [
        "potential=gfnff",
        "trials=2",
        "packing.space_groups=[4]",
        "conformers.window_kj_mol=5",
    ]
    ostwald("csp", "OO", *settings, "out=out", "workers=1", cwd=tmp_path)
    assert summary(tmp_path / "out")["tasks_computed"] == 0
    assert table(tmp_path / "out") == before
