import csv
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
import xarray
from conftest import PROGRAM, ROOT, as_json, call, write

RUNS = ROOT / "examples" / "runs.csv"
QUICK = ("--samples", "20k")


def rows_of(*arguments, status=0):
    return json.loads(call("batch", *arguments, "--json", status=status).stdout)["rows"]


def test_each_row_is_the_run_that_its_cells_describe():
    done = call("batch", "training", RUNS, *QUICK, "--json")
    pilot, main, _ = json.loads(done.stdout)["rows"]
    alone = ("--with", "gpu/a100", "--with", "grid/germany", "--as-of", "2023", "--set", "gpu_hours=12k")
    assert pilot["outputs"] == as_json("run", "training", *alone, *QUICK)["outputs"]
    assert (pilot["fell_back"], pilot["price_date"]) == (["price"], "2022")
    assert main["inputs"]["price"]["median"] == 2.1
    assert "not used: team" in done.stderr


def test_a_warning_that_rows_share_is_printed_once_and_stored_with_each():
    table = write("name,gpu_hours\na,1M\nb,2M\nc,3M\n", "t.csv")
    done = call("batch", "training", table, "--samples", "2k", "--json")
    (line,) = [line for line in done.stderr.splitlines() if "too few samples" in line]
    assert "t.csv:2: warning: a:" in line and line.endswith("(in 3 rows)")
    assert ["too few samples" in str(row["warnings"]) for row in json.loads(done.stdout)["rows"]] == [True] * 3


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_the_files_hold_every_row(engine):
    table = write("name,gpu_hours,gpus,note\n=1+1,1M,,@x\nbad,-5,,y\nlast,2M,100,z\n", "t.csv")
    shown = call(
        "batch",
        "training",
        table,
        "--set",
        "price=2",
        *QUICK,
        "--carry",
        "note",
        "-o",
        "b.h5",
        "--csv",
        "b.csv",
        status=3,
    )
    assert "t.csv:3: error: bad:" in shown.stderr
    assert call("show", "b.h5").stdout == shown.stdout
    with xarray.open_dataset("b.h5", engine=engine) as stored:
        assert stored["quantiles"].dims == ("run", "output", "level")
        assert stored["mean"].sel(output="cost").fillna(0).values.tolist() == [2e6, 0, 4e6]
        assert stored["mean"].sel(output="days").isnull().values.tolist() == [True, True, False]
        assert stored["carried"].sel(run="last", column="note") == "z"
    first, bad, _ = csv.DictReader(Path("b.csv").read_text().splitlines())
    assert (first["name"], first["note"], first["cost_median"]) == ("'=1+1", "'@x", "2000000")
    assert "outside the bounds" in bad["error"]
    assert sorted(os.listdir()) == ["b.csv", "b.h5", "t.csv"]
    assert "It agrees" in call("verify", "b.h5").stdout


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbfName,GPU Hours,Price\r\na,"1,500.5",$2.50\r\n',
        "name\tgpu_hours\tprice\na\t1500.5\t2.5\n".encode("utf-16"),
        "Co\xfbts 2025\n\nname;gpu_hours (h);price [cent/h];gpus\na;1.500,5;250;N/A\n;;;\n".encode("cp1252"),
        b'name,notes,gpu_hours,price\na,"two\nlines",1500.5,2.5\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    Path("t.csv").write_bytes(content)
    [row] = rows_of("training", "t.csv", *QUICK)
    assert row["outputs"]["cost"]["mean"] == pytest.approx(1500.5 * 2.5, rel=1e-14)


def test_a_row_that_could_be_misread_is_refused_and_the_rest_go_on():
    table = write("name;gpu;gpu_hours\na;H100;1,500\nb;H101;10\nc;H100;1;2\nd;H100;10\nTotal;;21\n", "t.csv")
    rows = rows_of("training", table, *QUICK, status=3)
    assert ["outputs" in row for row in rows] == [False, False, False, True, False]
    for row, cause in zip(
        rows, ["decimals or thousands", "did you mean 'h100'?", "4 cells", "", "summary"], strict=True
    ):
        assert cause in row.get("error", "")
    Path("book.csv").write_bytes(b"PK\x03\x04")
    assert "save the sheet as CSV" in call("batch", "training", "book.csv", status=2).stderr


def test_hours_win_over_flops_and_a_dry_run_says_so():
    table = write(
        "Model,Compute (FLOP),Chip-hours,Date\nboth,1e24,100,2024-03-01\nhours,,100,\nflops,1e24,,\nnone,,,\n",
        "t.csv",
    )
    mapped = ["estimate", table, "--with", "gpu/h100", "--set", "price=1"]
    for mapping in ("Model=name", "Compute (FLOP)=flops", "Chip-hours=gpu_hours", "Date=as_of"):
        mapped += ["--column", mapping]
    both, hours, flops, none = rows_of(*mapped, *QUICK, status=3)
    assert both["outputs"]["cost"]["mean"] == hours["outputs"]["cost"]["mean"] == 100
    assert flops["outputs"]["cost"]["mean"] > 1e24 / 989e12 / 3600
    assert "active_params" in none["error"]
    assert "has no use for flops" in call("batch", *mapped, "--dry-run", "--samples", "1e14", status=3).stdout


def long_batch():
    table = write("gpu_hours\n" + "".join(f"{hours}\n" for hours in range(1, 25)), "t.csv")
    return ["batch", "training", table, "-o", "b.h5"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_batch_resumes_to_the_same_figures(stop):
    command = long_batch()
    expected = as_json(*command)
    earlier = Path("b.h5").read_bytes()
    journal = Path("b.h5.journal")
    with subprocess.Popen([PROGRAM, *command]) as process:
        while not journal.exists() or journal.read_text().count("\n") < 4:
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait(30) == (-9 if stop == signal.SIGKILL else 130)
    assert Path("b.h5").read_bytes() == earlier
    journal.write_text(journal.read_text()[:-100])  # as if cut off in the middle of a line

    assert as_json(*command, "--resume") == expected
    assert not journal.exists()


def test_resuming_runs_only_what_is_left_or_has_changed():
    command = [*long_batch(), *QUICK]
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))  # noqa: E731
    write("earlier", "b.h5")
    assert "add --resume" in call(*command, "--device", "cpu:SCALAR", status=1, preexec_fn=limit).stderr
    assert Path("b.h5").read_text() == "earlier"

    write(Path("t.csv").read_text().replace("\n2\n", "\n2000\n"), "t.csv")
    call(*command, "--resume")
    with xarray.open_dataset("b.h5") as stored:
        processors = [row["result"]["processor"] for row in json.loads(stored["summary"].item())["rows"]]
    if processors[-1] == "CPU (SCALAR)":
        pytest.skip("this processor has only one SIMD target, so the rows cannot be told apart")
    assert ["SCALAR" in processor for processor in processors[:3]] == [True, False, True]
