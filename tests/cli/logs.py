"""Logs to import, with figures that can be worked out by hand."""

from datetime import datetime, timedelta

import tomlkit
from conftest import as_json, write

CODECARBON = (
    "timestamp,project_name,run_id,duration,emissions,energy_consumed,"
    "country_name,country_iso_code,region,gpu_count,tracking_mode,pue\n"
)
NVIDIA = "timestamp, index, name, power.draw [W]\n"
SACCT = "JobID|JobName|Elapsed|State|AllocTRES|ConsumedEnergyRaw\n"


def tracker(run="a", end="2025-01-01T10:00:00", seconds=3600, kg=3.8, kwh=10, place="Germany,DEU,", pue=1):
    return f"{end},p,{run},{seconds},{kg},{kwh},{place},4,machine,{pue}\n"


def readings(watts, seconds, gpu=0, start=datetime(2025, 3, 2, 9)):
    """`watts` is a number, or a function of the second."""
    return [
        f"{start + timedelta(seconds=second):%Y/%m/%d %H:%M:%S.%f}"[:-3]
        + f", {gpu}, NVIDIA H100 80GB HBM3, {watts(second) if callable(watts) else watts:.2f} W\n"
        for second in seconds
    ]


def two_gpus_for_an_hour():
    minutes = range(0, 3601, 60)
    return [row for pair in zip(readings(300, minutes), readings(500, minutes, 1), strict=True) for row in pair]


class Imported:
    def __init__(self, *arguments):
        found = as_json("import", *arguments, "-o", "run.toml")
        self.warnings = "\n".join(found["warnings"])
        self.scenario = tomlkit.parse(found["scenario"]).unwrap()
        self.values = {name: table["value"] for name, table in self.scenario["inputs"].items()}

    def run(self, *options):
        return as_json("run", "run.toml", "--samples", "50k", "--sensitivity", "none", *options)


def imported(text, *options):
    return Imported(write("".join(text), "log.csv"), *options)
