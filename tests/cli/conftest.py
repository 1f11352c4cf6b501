import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = ROOT / "build" / "giveortake"

ISHIGAMI = (ROOT / "benchmarks" / "workloads" / "ishigami.toml").read_text()


def call(*arguments, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == status, done.stderr
    return done


def as_json(*arguments):
    return json.loads(call(*arguments, "--json").stdout)


def peak_megabytes(*arguments):
    """Through GNU time, since a child of this process would count our memory as its own."""
    done = subprocess.run(["time", "-f", "%M", PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    return int(done.stderr.split()[-1]) / 1000


def write(text, name="scenario.toml"):
    Path(name).write_text(text)
    return name


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
