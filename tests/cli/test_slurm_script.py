"""The script against a stand-in for sbatch that runs each job at once. test_shards.py has the real Slurm."""

import csv
import os
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, as_json, write

SBATCH = """#!/bin/bash
echo "$*" >>calls
cat >job.sh
tasks=0
for word; do [[ $word != --array=* ]] || tasks=${word#*=}; done
for task in ${tasks//,/ }; do SLURM_ARRAY_TASK_ID=$task bash job.sh >>log 2>&1; done
echo 7
"""
QUICK = ("--samples", "20k", "--device", "cpu")
SUM = "[inputs]\nx = 1\nw = 1\nz = '1 to 2'\n[outputs]\ny = 'x + w + z'\n"


@pytest.fixture(autouse=True)
def commands(in_empty_folder, monkeypatch):
    for name, text in {"sbatch": SBATCH, "squeue": "#!/bin/bash\ncat queue\n"}.items():
        Path(write(text, name)).chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}:{os.environ['PATH']}")
    monkeypatch.setenv("GIVEORTAKE", str(PROGRAM))


def submit(*arguments, status=0):
    done = subprocess.run([ROOT / "tools" / "giveortake-slurm", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


STALE = {
    "extended": (("run", "top.toml"), "base.toml", SUM.replace("x = 1", "x = 2")),
    "empirical": (("run", "top.toml", "--set", "x=empirical('x.csv')"), "x.csv", "x\n3\n4\n"),
    "draws": (("run", "top.toml", "--draws=d.csv", "--samples=2"), "d.csv", "x,w\n3,1\n4,1\n"),
    "cell": (("batch", "top.toml", "rows.csv"), "x.csv", "x\n3\n4\n"),
}


@pytest.mark.parametrize("case", STALE)
def test_shards_of_files_that_have_changed_are_refused(case):
    (analysis, *arguments), edited, text = STALE[case]
    write(SUM, "base.toml")
    write("extends = 'base.toml'", "top.toml")
    write("x\n1\n2\n", "x.csv")
    write("x,w\n1,1\n2,1\n", "d.csv")
    write("x\n1\nempirical('x.csv')\n", "rows.csv")
    command = ("2", "r[1].h5", analysis, *QUICK, *arguments)
    submit(*command)
    os.remove("r[1].h5.shards/2.h5")
    assert "shards 2 of 2" in submit(*command).stdout
    assert "Submitted shards" not in submit(*command).stdout
    first = as_json("show", "r[1].h5")

    write(text, edited)
    assert "files that have changed" in submit(*command, status=2).stderr
    assert as_json("show", "r[1].h5") == first


def test_the_merge_writes_the_table():
    rows = write("x\n1\n2\n3\n4\n", "rows.csv")
    submit("2", "r.h5", "batch", write(SUM), rows, *QUICK, "--csv", "out.csv", "--report=out.html")
    assert [row["line"] for row in csv.DictReader(Path("out.csv").read_text().splitlines())] == list("2345")
    assert Path("out.html").exists()
    assert "own inputs" in submit("2", "s.h5", "batch", "scenario.toml", rows, "--csv", rows, status=2).stderr


@pytest.mark.parametrize(
    ("options", "gres", "has_default"),
    [
        ((), None, True),
        (("--cpu", "-c", "8"), None, False),
        ((), "gpu:a100:2", False),
        (("--gpus=2",), None, False),
    ],
)
def test_options_reach_sbatch(options, gres, has_default, monkeypatch):
    if gres:
        monkeypatch.setenv("SBATCH_GRES", gres)
    submit(*options, "2", "r.h5", "run", write(SUM), *QUICK)
    array, merge = Path("calls").read_text().splitlines()
    assert "gpu" not in merge
    assert ("--gres=gpu:1" in array) == has_default
    assert " ".join(option for option in options if option != "--cpu") in array


def test_shards_that_are_queued_are_not_queued_again():
    command = ("2", "r.h5", "run", write(SUM), *QUICK)
    submit(*command)
    os.remove("r.h5.shards/1.h5")
    write("7_1 PD\n", "queue")
    assert "still queued" in submit(*command, status=2).stderr
    assert len(Path("calls").read_text().splitlines()) == 2
