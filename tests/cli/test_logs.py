"""`import`, for each kind of log."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import giveortake
import pytest
from conftest import call, peak_megabytes, write
from logs import CODECARBON, NVIDIA, SACCT, Imported, imported, readings, tracker, two_gpus_for_an_hour
from pytest import approx


def refusal(text, *options):
    said = call("import", write("".join(text), "log.csv"), *options, "-o", "refused.toml", status=2).stderr
    assert not Path("refused.toml").exists()
    return said


REAL_TRACKER = """
import time
from codecarbon import OfflineEmissionsTracker
tracker = OfflineEmissionsTracker(country_iso_code="USA", region="california", measure_power_secs=0.1, pue=1.5,
                                  force_cpu_power=100, force_ram_power=10, save_to_api=False, log_level="error",
                                  allow_multiple_runs=True)
tracker.start()
time.sleep(0.3)
tracker.flush()
tasks = 0
for name in ("load", "train"):
    tracker.start_task(name)
    time.sleep(0.3)
    tasks += tracker.stop_task().energy_consumed
tracker.stop()
print(tracker.final_emissions_data.energy_consumed, tracker.final_emissions, tasks)
"""


def test_a_log_from_the_real_codecarbon_gives_its_own_energy():
    alone = {"HOME": os.getcwd(), "PATH": os.environ["PATH"]}  # so that no one's settings turn its API on
    said = subprocess.check_output([sys.executable, "-c", REAL_TRACKER], env=alone, text=True)
    energy, emissions, of_tasks = map(float, said.split())
    (tasks,) = Path().glob("emissions_base_*.csv")
    assert len(Path("emissions.csv").read_text().splitlines()) > 2 and 0 < of_tasks < energy

    for logs in (["emissions.csv"], [tasks, "emissions.csv"]):
        log = Imported(*logs)
        result = log.run()
        assert result["outputs"]["energy"]["mean"] == approx(energy / 1000, rel=1e-9)
        assert result["outputs"]["emissions"]["headline"]["value"] == approx(emissions / 1000, rel=1e-6)
        assert log.values["pue"] == 1.5 and "grid/us-california" in log.scenario["extends"]
    log = Imported(tasks)
    assert log.values["it_energy"] == approx(of_tasks, rel=1e-9) and "what PUE" in log.warnings


def test_rows_of_a_run_are_cumulative_and_those_of_tasks_are_not():
    rows = [tracker(end=f"2025-01-01T1{n}:00:00", seconds=3600 * n, kwh=n, kg=0.38 * n) for n in (1, 2, 3)]
    for order in (rows, rows[::-1]):
        assert imported([CODECARBON, *order]).values == {"it_energy": 3, "gpu_hours": 12}
    tasks = [f"t{n}," + tracker(end=f"2025-01-01T1{n}:00:00", kwh=n, kg=0.38 * n) for n in (1, 2, 3)]
    assert imported(["task_name,", CODECARBON, *tasks]).values == {"it_energy": 6, "gpu_hours": 12}
    again = imported(["task_name,", CODECARBON, *tasks, tasks[0]])
    assert again.values["it_energy"] == 6 and "repeat a task" in again.warnings


def test_a_run_that_is_started_again_keeps_its_earlier_hours():
    log = imported([CODECARBON, tracker(kwh=2), tracker(end="2025-01-01T20:00:00", seconds=7200, kwh=6)])
    assert log.values == {"it_energy": 6, "gpu_hours": 12}


def test_trackers_that_overlap_are_added_with_a_warning_or_counted_once():
    ranks = [CODECARBON, *(tracker(f"rank{n}") for n in range(4))]
    unsaid = imported(ranks)
    assert unsaid.values["it_energy"] == 40 and "overlap" in unsaid.warnings
    assert "on one node, it is 10 kWh" in unsaid.warnings
    assert "if they shared a machine, it is 10 kWh" in call("run", "run.toml", "--statement").stdout
    assert imported(ranks, "--overlap", "once").values == {"it_energy": 10, "gpu_hours": 4}
    assert "overlap" not in imported(ranks, "--overlap", "add").warnings

    # 10 kW from 9:00 to 10:00, and 20 kW from 9:30 to 10:30.
    staggered = [CODECARBON, tracker(), tracker("b", "2025-01-01T10:30:00", kwh=20)]
    assert imported(staggered, "--overlap", "once").values["it_energy"] == 5 + 20
    back_to_back = [CODECARBON, tracker(seconds=5), tracker("b", "2025-01-01T10:00:04", seconds=5)]
    assert "overlap" not in imported(back_to_back).warnings


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", " ,"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").upper(),
        lambda text: (
            "A log\r\n\r\n" + text.replace("\n", "\r\n").replace("2025-01-01T10:00:00", "1/13/2025 9:00 AM")
        ),
    ],
)
def test_a_log_that_was_saved_again_reads_the_same(saved):
    log = imported(saved(CODECARBON + tracker(kwh=12.5, pue=1.25)))
    assert log.values == {"it_energy": 10, "pue": 1.25, "gpu_hours": 4}
    assert log.scenario["year"] == 2025 and "grid/germany" in log.scenario["extends"]


def test_a_row_that_has_lost_its_empty_cells_is_refused():
    said = refusal([CODECARBON, tracker(pue=1.5), tracker("b", pue=1.5).replace(",,", ",")])
    assert "log.csv:3" in said and "3.2.9" in said


def test_the_logs_own_emissions_stand_beside_ours():
    agreeing = imported([CODECARBON, tracker(kg=4.5)])
    assert "outside" not in agreeing.warnings
    assert "CodeCarbon gave 4.5 kilograms" in agreeing.run()["sentence"]

    quebec = imported([CODECARBON, tracker(kg=2.4, kwh=1000, place="Canada,CAN,quebec")])
    assert "CodeCarbon gave 2.4 kg" in quebec.warnings and "outside our 90% interval" in quebec.warnings
    assert "outside our 90% interval" in "".join(quebec.run()["warnings"])

    mismatch = imported([CODECARBON, tracker(kg=700, kwh=1000, place="Canada,IND,")])
    assert "grid/india" in mismatch.scenario["extends"] and "the code is followed" in mismatch.warnings


def test_where_codecarbon_could_not_find_the_machine_the_grid_is_unknown():
    row = tracker(place="Canada,CAN,quebec").replace("\n", ",46.8,-71.2\n")
    log = imported([CODECARBON.replace("\n", ",latitude,longitude\n"), row])
    assert "grid/canada" not in log.scenario["extends"] and "intensity" not in log.values
    assert "cannot find the machine" in log.warnings


def test_power_is_integrated_over_time():
    rows = two_gpus_for_an_hour()
    rows[41] = rows[41].replace("500.00 W", "[N/A]")
    log = imported([NVIDIA, *rows])
    assert log.values == {"gpu_energy": 0.8, "gpu_hours": 2} and "no reading" in log.warnings
    assert "gpu/h100" in log.scenario["extends"] and log.scenario["hardware"] == "2 x NVIDIA H100 80GB HBM3"
    assert log.run()["inputs"]["gpu_energy"]["basis"] == "reported"
    # A ramp from 0 to 360 W, read at uneven times.
    ramp = readings(lambda second: second / 10, [0, 100, 150, 1000, 1900, 2700, 3600])
    assert imported([NVIDIA, *ramp]).values["gpu_energy"] == 0.18
    assert imported([NVIDIA, *(row.replace(" W", "") for row in ramp)]).values["gpu_energy"] == 0.18


def test_a_gap_in_the_readings_is_not_counted():
    log = imported([NVIDIA, *readings(400, [*range(0, 1801, 10), *range(37_800, 39_601, 10)])])
    assert log.values == {"gpu_energy": 0.4, "gpu_hours": 1}
    assert "1 gap" in log.warnings and "10 GPU-hours" in log.scenario["inputs"]["gpu_energy"]["about"]


def test_readings_that_stop_while_the_log_goes_on_leave_a_gap():
    rows = readings(300, range(0, 3601, 60))
    log = imported([NVIDIA, *rows[:31], *(row.replace("300.00 W", "[N/A]") for row in rows[31:])])
    assert log.values == {"gpu_energy": 0.15, "gpu_hours": 0.5} and "0.5 GPU-hours" in log.warnings


def test_a_uuid_tells_machines_apart_in_one_file_and_a_copy_from_another_machine():
    rows = two_gpus_for_an_hour()
    assert "several machines write to one file" in imported([NVIDIA, NVIDIA, *rows]).warnings
    for name in "ab":
        write("".join([NVIDIA.replace("index", "uuid"), *rows]), name)
    log = Imported("a", "b")
    assert log.values == {"gpu_energy": 0.8, "gpu_hours": 2} and "an earlier file" in log.warnings


def test_logs_with_different_columns_cannot_be_joined_in_one_file():
    narrow, wide = "run_id,energy_consumed\na,100\n", "run_id,pue,energy_consumed\nb,1,1\n"
    for text in (narrow + wide, wide + "energy_consumed,pue,run_id\n1,1,c\n"):
        assert "log.csv:3: error: a log with other columns starts here" in refusal(text)


def test_a_gpu_with_no_meter_is_said_to_be_left_out():
    log = imported([NVIDIA, *(row.replace("500.00 W", "[Not Supported]") for row in two_gpus_for_an_hour())])
    assert log.values == {"gpu_energy": 0.3, "gpu_hours": 1} and "leaves out 1 GPU" in log.warnings


def test_each_file_is_a_machine_and_none_is_read_twice():
    for name in "ab":
        write("".join([NVIDIA, *two_gpus_for_an_hour()]), name)
    both = Imported("a", "b")
    assert both.values == {"gpu_energy": 1.6, "gpu_hours": 4} and both.scenario["hardware"].startswith("NVIDIA")
    assert "named twice" in call("import", "a", "./a", status=2).stderr
    assert "each kind by itself" in call("import", "a", write(CODECARBON + tracker(), "c"), status=2).stderr
    call("import", "a", "-o", "a", status=2)
    assert Path("a").read_text().startswith("timestamp")


@pytest.mark.parametrize("gpus", [1, 2, 8])
def test_with_no_header_and_no_index_the_gpus_show_as_bursts(gpus):
    times = [second + 0.02 * gpu for second in range(0, 361, 5) for gpu in range(gpus)]
    log = imported(row.replace(", 0, NVIDIA H100 80GB HBM3", ", 97 %, 27") for row in readings(250, times))
    assert log.values == approx({"gpu_energy": 0.025 * gpus, "gpu_hours": 0.1 * gpus}, rel=1e-4)
    assert f"read as {gpus} GPU" in log.warnings
    assert f"read as {gpus} GPU" in imported(Path("log.csv").read_text().splitlines(True)[3:]).warnings


def test_what_a_failing_logger_leaves_is_skipped_and_any_other_fault_has_its_line():
    rows = two_gpus_for_an_hour()
    error = "Unable to determine the device handle for GPU1: Unknown Error\n"
    log = imported([NVIDIA, *rows[:9], error, *rows[9:], "2025/03/02 10:01:00.000, 0, NVIDIA H100 80GB HBM3, 3"])
    assert log.values["gpu_energy"] == 0.8 and "cut off" in log.warnings and "own errors" in log.warnings
    assert "log.csv:3: error: column 'power.draw [W]'" in refusal(
        [NVIDIA, rows[0], rows[1].replace("500.00", "-5")]
    )
    assert "log.csv:3: error: '00:00.0' is not a date" in refusal([NVIDIA, rows[0], "00:00.0, 0, x, 5 W\n"])
    assert "going backwards" in refusal([NVIDIA, *rows[::-1]])
    assert "more than one of its cells is in watts" in refusal([rows[0].replace("\n", ", 700.00 W\n")])
    assert "not a log of" in refusal("a,b\n1,2\n")


JOBS = [
    "101|pretrain|1-12:00:00|COMPLETED|billing=64,cpu=64,gres/gpu:a100=8,gres/gpu=8,mem=500G,node=1|432000000\n",
    "101.batch|batch|1-12:00:00|COMPLETED|cpu=64,gres/gpu:a100=8,gres/gpu=8,mem=500G,node=1|432000000\n",
    "102|ablation|04:30:00|TIMEOUT|billing=16,cpu=16,gres/gpu=2,gres/gpumem=9000M,node=1|18000000\n",
    "103|tokenise|00:20:00|FAILED|billing=8,cpu=8,mem=32G,node=1|360000\n",
    "104_[1-5,7]|waiting|00:00:00|PENDING||\n",
]


def test_slurms_jobs_count_once_and_its_joules_become_kilowatt_hours():
    log = imported([SACCT, *JOBS])
    assert log.values == {"it_energy": 125.1, "gpu_hours": 297} and "gpu/a100" in log.scenario["extends"]
    assert imported([SACCT, *JOBS, SACCT, *JOBS[:2]]).values == log.values
    assert imported(row.replace("\n", "|\n") for row in [SACCT, *JOBS]).values == log.values
    rounded = "".join([SACCT, *JOBS]).replace("Raw", "").replace("000000\n", "M\n").replace("360000", "360.00K")
    assert imported(rounded).values == log.values
    steps_alone = [SACCT, JOBS[0].replace("432000000", ""), *JOBS[1:]]
    assert imported(steps_alone).values == log.values
    assert "decimals or thousands" in refusal([SACCT, JOBS[3].replace("360000", "360.000")])
    assert "log.csv:2" in refusal([SACCT, JOBS[0].replace("pretrain", "a|b")])


def test_a_requeued_job_counts_each_time_and_typed_gpus_add_up():
    log = imported(
        "JobID|Elapsed|State|AllocTRES\n7|01:00:00|REQUEUED|gres/gpu:v100=2,gres/gpu:t4=1\n7|30:00|COMPLETED|gres/gpu=4\n"
    )
    assert log.values == {"gpu_hours": 5} and "no one bundled chip fits v100 and t4" in log.warnings


def test_a_job_that_was_exported_while_it_ran_counts_once_and_doubtful_energy_is_named():
    header = "JobID|Start|Elapsed|State|AllocTRES|ConsumedEnergyRaw\n"
    running = "1|2025-01-01T00:00:00|06:00:00|RUNNING|gres/gpu=4,node=2|0\n"
    ended = running.replace("06:00:00|RUNNING", "10:00:00|PREEMPTED")
    one_node = "1.batch|2025-01-01T00:00:00|10:00:00|CANCELLED|gres/gpu=2,node=1|3600000\n"
    assert imported([header, running, ended, one_node]).values == {"gpu_hours": 40}
    assert "faulty meter" in imported([header, ended.replace("|0", "|281474976000000")]).warnings
    assert "leaves out 10 hours" in imported([header, running, "2" + ended.replace("gres/gpu", "cpu")]).warnings


def test_the_energy_of_jobs_with_no_meter_is_estimated_from_their_hours():
    log = imported([SACCT, JOBS[0], "105|x|10:00:00|COMPLETED|gres/gpu:a100=8|18446744073709551614\n"])
    assert log.values == {"it_energy": 120, "unmetered_hours": 80, "gpu_hours": 368}
    fixed = log.run("--set", "pue=1.2", "--set", "utilization=0.5", "--set", "server_overhead=1.5")
    assert fixed["outputs"]["energy"]["mean"] == approx((120 + 80 * 0.4 * 0.5 * 1.5) * 1.2 / 1000)


def test_a_log_is_not_called_a_final_run_unless_the_user_says_so():
    for text in ([CODECARBON, tracker()], [NVIDIA, *two_gpus_for_an_hour()], [SACCT, *JOBS]):
        outputs = imported(text).run()["outputs"]
        assert not [name for name in outputs if name.startswith("project")]
        for form in ([], ["--statement"], ["--latex"], ["--with", "footprint"]):
            assert "final " not in call("run", "run.toml", "--samples", "20k", *form).stdout.lower()
        final = imported(text, "--final-run").run()
        assert "project_emissions" in final["outputs"] and "final training run" in final["sentence"]


def test_what_the_user_says_stands_over_the_log_and_is_no_what_if():
    log = imported([CODECARBON, tracker(pue=1.25)], "--with", "grid/france", "--set", "pue=1.1", "--set", "price=2")
    result = log.run()
    assert result["outputs"]["energy"]["mean"] == approx(0.0088) and result["outputs"]["cost"]["mean"] == 8
    assert result["inputs"]["intensity"]["interval"]["high"] < 100 and not result["changed"]
    assert "did you mean 'price'" in refusal([CODECARBON, tracker()], "--set", "prise=2")


def test_python_reads_the_same_logs():
    log = Path(write(CODECARBON + tracker(kg=4.5), "emissions.csv"))
    result = giveortake.from_log([log], set={"pue": (1.1, 1.3)}, name="Ours")
    assert result.inputs["pue"]["value"] == "1.1 to 1.3" and result.title == "Ours"
    assert set(result.outputs) == {"cost", "energy", "emissions"}
    released = giveortake.from_codecarbon(log, samples=20_000)
    assert set(released.outputs) == {"energy", "emissions", "project_energy", "project_emissions"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_a_long_log_is_whole_across_its_pieces(encoding):
    rows = 30_000
    with open("log.csv", "w", encoding=encoding, newline="") as file:
        table = csv.writer(file)
        table.writerow(["run_id", "energy_consumed", "note"])
        table.writerows([f"r{n}", 0.5, "two\nlines, é " * (n % 9)] for n in range(rows))
    assert Imported("log.csv").values["it_energy"] == rows / 2
    with open("log.csv", "a", encoding=encoding) as file:
        file.write("last,much,\n")
    lines = 1 + rows + sum(n % 9 for n in range(rows))
    assert f"log.csv:{lines + 1}:" in call("import", "log.csv", status=2).stderr


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (NVIDIA, lambda n: f"2025/03/{1 + n // 86400} {n // 3600 % 24}:{n // 60 % 60}:{n % 60}, 0, H100, 300 W\n"),
        (SACCT, lambda n: f"{n}|x|01:00:00|COMPLETED|gres/gpu=1|3600000\n"),
        (CODECARBON, lambda n: tracker(n)),
    ],
    ids=["nvidia-smi", "sacct", "codecarbon"],
)
def test_memory_does_not_grow_with_the_log(header, row):
    short, long = (
        peak_megabytes("import", write(header + "".join(map(row, range(rows))), "log.csv"))
        for rows in (200_000, 600_000)
    )
    assert long < short + 3
