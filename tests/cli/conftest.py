import json
import re
import subprocess
from contextlib import contextmanager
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


def peak_megabytes(*arguments, status=0):
    """Through GNU time, since a child of this process would count our memory as its own."""
    done = subprocess.run(["time", "-f", "%M", PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return int(done.stderr.split()[-1]) / 1000


@contextmanager
def serving(*arguments):
    with subprocess.Popen(
        [PROGRAM, "serve", "--port", "0", *arguments], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def write(text, name="scenario.toml"):
    Path(name).write_text(text)
    return name


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
