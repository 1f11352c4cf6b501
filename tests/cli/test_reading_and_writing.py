"""Cells, streams and limits, as a user at a shell meets them."""

import csv
import os
import resource
import signal
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import giveortake
import h5py
import pytest
from conftest import PROGRAM, ROOT, as_json, call, serving, write

HOURS = "[inputs]\nhours = '1 h'\n[outputs]\ny = 'hours'"
VARIED = "[inputs]\nx = '1 to 2'\n[outputs]\ny = 'x'"


def limited(limit, size):
    return lambda: resource.setrlimit(limit, (size, size))


def test_a_stray_quote_refuses_the_table():
    table = write('name,hours,note\na,1,"first try\nb,2,ok\nc,3,"slow"\nd,4,ok\n', "t.csv")
    assert "t.csv:2: error: a quote opens" in call("batch", write(HOURS), table, status=2).stderr


def test_cells_that_only_look_like_arithmetic():
    table = "hours\n04:00:25\n1-12:00:00\n(250)\n($250.00)\n2/4/2024\n2024-11\n3/4\n"
    done = call("batch", write(HOURS), "-", "--csv", "-", input=table, status=3)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [float(row["y_mean"]) for row in rows if not row["error"]] == pytest.approx([14425 / 3600, 36, 0.75])
    assert ["accounts" in row["error"] for row in rows[2:6]] == [True, True, False, False]
    assert "standard input:8: '3/4' is read as a division" in done.stderr
    assert os.listdir() == ["scenario.toml"]


def test_a_carried_number_is_no_formula():
    table = 'hours,note\n1,-5\n1,"-1,200.5"\n1,+2e-3\n1,-2+3\n1,-A1\n'
    printed = call("batch", write(HOURS), "-", "--carry", "note", "--csv", "-", input=table).stdout
    assert [row["note"] for row in csv.DictReader(printed.splitlines())] == [
        "-5",
        "-1,200.5",
        "+2e-3",
        "'-2+3",
        "'-A1",
    ]


def test_a_batch_says_which_of_a_column_and_an_option_won():
    command = ("batch", "training", ROOT / "examples" / "runs.csv", "--samples", "20k")
    assert "--as-of" not in call(*command, "--carry", "team").stderr
    said = call(*command, "--set", "price=10", "--with", "grid/us", "--as-of", "2024", "-o", "r.h5").stderr
    assert all(f"wins over {option}" in said for option in ("--set price=10", "--with grid/us", "--as-of 2024"))
    assert len(as_json("show", "r.h5")["warnings"]) == 3


def test_only_text_goes_to_standard_output():
    assert "cannot go to standard output" in call("run", write(VARIED), "-o", "-", status=2).stderr
    assert "two outputs" in call("run", write(VARIED), "--csv", "-", "--json", status=2).stderr


def test_kept_samples_need_no_memory_of_their_own():
    # Two columns of them are 320 MB.
    command = ("run", write(VARIED), "--samples", "2e7", "--keep", "2e7", "--device", "cpu", "--threads", "2")
    call(*command, "-o", "r.h5", preexec_fn=limited(resource.RLIMIT_AS, 300_000_000))
    assert as_json("show", "r.h5")["samples"] == 2e7
    os.remove("r.h5")
    assert (
        "ulimit -f"
        in call(*command, "-o", "r.h5", status=2, preexec_fn=limited(resource.RLIMIT_FSIZE, 10**8)).stderr
    )


def test_draws_beyond_a_memory_limit_are_refused_first():
    with h5py.File("d.h5", "w") as file:
        file.create_dataset("x", shape=(10**8,), dtype="f8", chunks=True)
    done = call("run", write(VARIED), "--draws", "d.h5", status=2, preexec_fn=limited(resource.RLIMIT_AS, 10**9))
    assert "needs 1.6 GB, but ulimit -v" in done.stderr


def test_the_next_write_removes_what_a_kill_left():
    def partial():
        with suppress(FileNotFoundError):  # the trial of the path comes and goes
            return [path for path in Path().glob(".*.partial") if path.stat().st_size > 10**6]

    command = ("run", write(VARIED), "--samples", "2e7", "--keep", "2e7", "-o", "r.h5")
    with subprocess.Popen([PROGRAM, *command], stdout=subprocess.DEVNULL) as process:
        while not partial():
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGSTOP)
        try:
            call(*command[:2], "-o", "r.h5")
        finally:
            process.kill()
    assert partial(), "a writer that is alive keeps its file"
    call(*command[:2], "-o", "r.h5")
    assert sorted(os.listdir()) == ["r.h5", "scenario.toml"]


def test_a_chart_is_valid_svg_and_saved_only_as_what_its_name_says():
    chart = giveortake.run(
        'title = "a\\uFFFF"\n[inputs]\nx = "1 to 2"\n[outputs.y]\nformula = "x"\nlabel = "b\\uFFFE"'
    ).plot("y")
    assert "b\ufffd" in "".join(ElementTree.fromstring(chart.svg).itertext())
    for name in ("a.jpg", "a.png.gz", "a.svgz"):
        with pytest.raises(giveortake.InputError, match="only as SVG"):
            chart.save(name)
    assert os.listdir() == []
    chart.save("a.PNG")
    assert Path("a.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_range_request_gets_the_whole_body():
    with serving() as address:
        whole = urllib.request.urlopen(address).read()
        for wanted in ("bytes=0-9", "bytes=0-1,5-9", "bytes=99999999-"):
            assert (
                urllib.request.urlopen(urllib.request.Request(address, headers={"Range": wanted})).read() == whole
            )


def test_a_log_goes_through_the_one_table_reader():
    log = write("A log\n\nRun Id;Energy Consumed;Emissions\na;4,25;1,5\nb;6,5;2,5\n", "emissions.csv")
    assert giveortake.from_codecarbon(log, samples=20_000).inputs["it_energy"]["median"] == 10.75


def test_a_country_in_capitals_is_the_same_country():
    def intensity(country):
        log = write(f"run_id,energy_consumed,emissions,country_name\na,4,1,{country}\nb,6,2,Germany\n", "log.csv")
        return giveortake.from_codecarbon(log, samples=20_000).inputs["intensity"]["value"]

    assert intensity("GERMANY") == intensity("Germany")
    with pytest.warns(UserWarning, match="no one bundled grid fits 'France', 'Germany'"):
        assert intensity("France") == "200 to 450"


def test_a_year_may_have_its_digits_grouped():
    rows = as_json("batch", "training", write('gpu_hours,as_of\n1,"2,023"\n', "t.csv"), "--dry-run")["rows"]
    assert "as_of=2023" in rows[0]["set"]
