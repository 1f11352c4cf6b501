import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import PROGRAM, ROOT, as_json, call, write

# Correlated, with more inputs than are enumerated, an output that is rarely negative and one rarely undefined.
AWKWARD = (
    "[inputs]\n" + "".join(f"x{i} = '1 to {i + 2}'\n" for i in range(9)) + "z = 'normal(4.2, 1)'\n"
    "[outputs]\ny = '" + "*".join(f"x{i}" for i in range(9)) + "'\nsigned = 'z'\nroot = 'sqrt(z)'\n"
    "[[correlations]]\nbetween = ['x0', 'x1']\nrank = 0.5\n[run]\nscale = 'log'\n"
)


def shards_of(command, count, *extras):
    names = [f"{number}.h5" for number in range(1, count + 1)]
    for number, name in enumerate(names, 1):
        call(*command, "--shard", f"{number}/{count}", "-o", name, *(extras[number - 1] if extras else ()))
    return names


@pytest.mark.parametrize("sampler", ["random", "sobol"])
@pytest.mark.parametrize(("samples", "count"), [("300001", 3), ("9000", 7)])
def test_shards_merge_into_exactly_the_whole(sampler, samples, count):
    command = ("run", write(AWKWARD), "--samples", samples, "--sampler", sampler, "--sensitivity-samples", "9000")
    assert as_json("merge", *reversed(shards_of(command, count)), "-o", "merged.h5") == as_json(
        *command, "-o", "whole.h5"
    )
    assert Path("merged.h5").read_bytes() == Path("whole.h5").read_bytes()


def test_shards_from_different_processors_merge():
    command = ("run", "deepseek-v3", "--samples", "200k")
    merged = as_json("merge", *shards_of(command, 2, ("--device", "cpu:SCALAR"), ("--device", "cpu")), "-o", "r.h5")
    whole = as_json(*command)["outputs"]["emissions"]
    assert merged["outputs"]["emissions"]["quantiles"] == pytest.approx(whole["quantiles"], rel=1e-9)
    assert "It agrees" in call("verify", "r.h5").stdout


def test_a_shard_past_sample_two_to_the_32_has_samples_of_its_own():
    mine = write("[inputs]\nx = 'uniform(0, 1)'\n[outputs]\ny = 'x'")
    lowest = set()
    for number in (1, 2**15 + 1):  # the second starts at sample 2^32
        call("run", mine, "--samples", 2**33, "--sensitivity", "none", "--shard", f"{number}/{2**16}", "-o", "r.h5")
        with h5py.File("r.h5") as shard:
            lowest.add(shard["tallies"][2])
    assert len(lowest) == 2


def test_merge_names_what_is_missing_repeated_or_mismatched():
    command = ("run", "deepseek-v3", "--samples", "20k")
    shards_of(command, 4)
    call(*command, "--seed", "2", "--shard", "2/4", "-o", "seed.h5")
    call(*command, "--set", "pue=1.1", "--shard", "2/4", "-o", "pue.h5")
    call(*command, "-o", "whole.h5")
    for files, message in {
        "1 3": "2 and 4 are missing",
        "1 2 2": "shard 2 is repeated",
        "1 seed": "seed.h5: error: it differs from '1.h5' in its --seed",
        "1 pue": "in its scenario",
        "1 whole": "not a shard",
    }.items():
        assert message in call("merge", *(f"{name}.h5" for name in files.split()), "-o", "r.h5", status=2).stderr
    assert "only shard 1 of 4" in call("show", "1.h5", status=2).stderr
    assert "tolerance" in call(*command, "--tolerance", "1%", "--shard", "1/2", "-o", "r.h5", status=2).stderr
    assert not Path("r.h5").exists()


def test_a_batch_merges_into_the_whole():
    command = ("batch", "training", ROOT / "examples" / "runs.csv", "--samples", "20k")
    assert as_json("merge", *shards_of(command, 4), "--csv", "merged.csv") == as_json(
        *command, "--csv", "whole.csv"
    )
    assert Path("merged.csv").read_text() == Path("whole.csv").read_text()


def test_verify_needs_only_the_file():
    write("pue\n1.1\n1.3\n", "pue.csv")
    write("price\n" + "".join(f"{price}\n" for price in np.linspace(1, 3, 20_000)), "draws.csv")
    mine = write("extends = 'deepseek-v3'\n[inputs]\npue = 'empirical(\"pue.csv\")'\n[run]\ntolerance = '1%'")
    os.mkdir("elsewhere")
    call("run", mine, "--draws", "draws.csv", "-o", "elsewhere/r.h5")
    for name in ("pue.csv", "draws.csv", mine):
        os.remove(name)
    assert "all are identical" in call("verify", "r.h5", cwd="elsewhere").stdout.replace("\n", " ")
    assert as_json("verify", "elsewhere/r.h5", "--device", "cpu:SCALAR")["agrees"]
    assert as_json("verify", ROOT / "tests" / "released" / "format-1" / "deepseek-v3.h5")["agrees"]


def fnv(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


@pytest.mark.parametrize("forged", [False, True])
def test_verify_rejects_a_tampered_result(forged):
    call("run", "deepseek-v3", "--samples", "20k", "--keep", "0", "-o", "r.h5")
    with h5py.File("r.h5", "r+") as stored:
        stored["scenario"][()] = stored["scenario"][()].replace(b"1.15 to 1.5", b"1.15 to 1.6")
        if forged:  # with the checksum made good, only running it again can tell
            value = 0
            for data in (stored["summary"][()], stored["scenario"][()], b""):
                value = (((value << 7 | value >> 57) % 2**64) * 31 + fnv(data)) % 2**64
            stored.attrs["checksum"] = str(value)
    assert ("mean of 'energy'" if forged else "altered") in call("verify", "r.h5", status=1).stdout


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


@pytest.fixture
def slurm(monkeypatch):
    """A cluster of one node on 127.0.0.1, with one make-believe GPU, in a scratch folder."""
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/sbin")
    if not all(map(shutil.which, ["munged", "slurmctld", "slurmd", "sbatch"])):
        pytest.skip("Slurm is not installed")
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        (home / "key").write_bytes(os.urandom(64))
        (home / "key").chmod(0o600)
        user = getpass.getuser()
        (home / "gres.conf").write_text("Name=gpu File=/dev/null\n")
        (home / "slurm.conf").write_text(f"""ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={home}/munge
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:1
PartitionName=all Nodes=localhost Default=YES
""")
        monkeypatch.setenv("SLURM_CONF", str(home / "slurm.conf"))
        monkeypatch.setenv("GIVEORTAKE", str(PROGRAM))

        def start(*command):
            stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)

        files = [f"--{name}-file={home}/{name}" for name in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={home}/munge", *files)
        wait_until((home / "munge").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "localhost")
        wait_until(
            lambda: "idle\n" in subprocess.run(["sinfo", "-h", "-o", "%t"], capture_output=True, text=True).stdout
        )
        yield


def submit(*arguments):
    said = subprocess.check_output([ROOT / "tools" / "giveortake-slurm", *arguments], text=True)
    wait_until(lambda: not subprocess.check_output(["squeue", "-h"]))
    return said


def test_a_job_array_on_slurm_gives_the_whole_and_reruns_only_what_is_missing(slurm):
    command = ("run", "deepseek-v3", "--set", "price=2 to 3", "--device", "cpu")
    assert "shards 1 2 3 of 3" in submit("3", "my run.h5", *command)
    assert as_json("show", "my run.h5") == as_json(*command)

    os.remove("my run.h5")
    os.remove("my run.h5.shards/2.h5")
    first = os.stat("my run.h5.shards/1.h5").st_mtime_ns
    assert "shards 2 of 3" in submit("--cpu", "3", "my run.h5", *command)
    assert as_json("show", "my run.h5") == as_json(*command)
    assert os.stat("my run.h5.shards/1.h5").st_mtime_ns == first


def test_slurm_is_asked_what_is_queued(slurm):
    script = [
        ROOT / "tools" / "giveortake-slurm",
        "--cpu",
        "--hold",
        "--cpus-per-task=2",
        "2",
        "r.h5",
        "run",
        "gpt-3",
    ]
    subprocess.run(script, check=True)
    assert subprocess.check_output(["squeue", "-h", "-n", "giveortake", "-o", "%C"], text=True).split() == ["2"]
    again = subprocess.run(script, capture_output=True, text=True)
    assert again.returncode == 2 and "still queued" in again.stderr
