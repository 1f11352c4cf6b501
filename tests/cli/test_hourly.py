"""A log weighed by an hourly export of a grid's intensity."""

from datetime import datetime, timedelta

import pytest
from conftest import call, write
from logs import CODECARBON, NVIDIA, imported, readings, tracker

HEADER = (
    "Datetime (UTC),Country,Zone name,Zone id,Carbon intensity gCO₂eq/kWh (direct),"
    "Carbon intensity gCO₂eq/kWh (Life cycle),Carbon-free energy percentage (CFE%)\n"
)


def export(day="2025-03-02", header=HEADER, without=None):
    """Hour h of the day has 10 h g/kWh directly, and 100 more over the life cycle."""
    start = datetime.fromisoformat(day)
    rows = [
        f"{start + timedelta(hours=h)},Germany,Germany,DE,{10 * h},{10 * h + 100},50\n"
        for h in range(24)
        if h != without
    ]
    return write(header + "".join(rows), "hourly.csv")


def intensity(log, zone, *options):
    found = imported(log, "--intensity", "hourly.csv", "--time-zone", zone, *options).run()["inputs"]["intensity"]
    assert found["uncertain"]
    return pytest.approx(found["median"], rel=1e-5)


# 100 W from 9:00 to 10:00, and 300 W from 10:00 to 11:00, on two GPUs.
POWER = [NVIDIA, *readings(100, range(0, 3601, 60)), *readings(300, range(3600, 7201, 60), 1)]


def test_energy_is_weighed_by_its_hour_in_the_stated_zone():
    export()
    assert intensity(POWER, "UTC") == (190 + 3 * 200) / 4
    assert intensity(POWER, "Europe/Berlin") == (180 + 3 * 190) / 4
    assert intensity(POWER, "-05:00", "--intensity-column", "direct") == (140 + 3 * 150) / 4
    assert intensity(POWER, "Asia/Kolkata") == (135 + 3 * 145) / 4
    assert "(log times in Asia/Kolkata)" in call("run", "run.toml", "--statement").stdout


def test_a_trackers_energy_is_spread_between_its_rows_and_a_jobs_over_its_time():
    export()
    rows = [
        tracker(end="2025-03-02T03:00:00", seconds=7200, kwh=1),
        tracker(end="2025-03-02T04:00:00", seconds=10800, kwh=4),
    ]
    assert intensity([CODECARBON, *rows], "UTC") == (115 + 3 * 130) / 4
    jobs = "JobID|Start|Elapsed|AllocTRES\n1|2025-03-02T01:30:00|01:00:00|gres/gpu=1\n"
    jobs += "2|2025-03-02T23:00:00|01:00:00|gres/gpu=3\n"
    assert intensity(jobs, "UTC") == (115 + 3 * 330) / 4


def test_the_hour_that_comes_twice_as_summer_time_ends_is_told_apart():
    export("2025-10-26")
    # Berlin's clocks show 2:00 to 3:00 twice: from 0:00 UTC, and from 1:00.
    hour = readings(100, range(0, 3600, 60), start=datetime(2025, 10, 26, 2))
    end = readings(100, [0], start=datetime(2025, 10, 26, 3))
    assert intensity([NVIDIA, *hour, *hour, *end], "Europe/Berlin") == 105


def test_a_zone_is_never_guessed_and_an_hour_is_never_made_up():
    def refusal(hourly, *options):
        return call("import", write("".join(POWER), "log.csv"), "--intensity", hourly, *options, status=2).stderr

    assert "--time-zone" in refusal(export())
    assert "knows no time zone 'Europe/Berln'" in refusal(export(), "--time-zone", "Europe/Berln")
    assert "knows no time zone 'EST'" in refusal(export(), "--time-zone", "EST")
    assert "hourly.csv:2" in refusal(export(header=HEADER.replace(" (UTC)", "")), "--time-zone", "UTC")
    assert "no figure for 2025-03-02 10:00 UTC" in refusal(export(without=10), "--time-zone", "UTC")
    assert "no figure for 2025-03-02 09:00 UTC" in refusal(export("2025-03-03"), "--time-zone", "UTC")
