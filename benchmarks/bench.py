"""Times the program and its peers back to back, and prints ratios. Usage: bench.py [SECTION...].

The program's time is that of its whole process; a peer's leaves out imports, compilation and set-up. Each is the
best of three turns. A peer whose answer differs from the program's stops the benchmark.
"""

from __future__ import annotations

import importlib.util
import os
import sys
import tempfile
from pathlib import Path

from jobs import analysing, compare, devices, first_gpu, fused, ours, peer, propagating, race, report
from long_logs import logs
from models import MODELS, WORKLOADS, as_toml, wide
from rows import gpu_rows, rows

HEADLINE = MODELS["headline"].scenario
WIDTHS = ("double", "single")


def propagation() -> None:
    for name, workload in MODELS.items():
        size = 2e7 if name == "wide" else 2e8
        others = {library: peer(library, name, size / 40) for library in ("numpy", "numba", "openturns")}
        others["drjit"] = peer("drjit", name, size / 5, "llvm", "double")
        if name == "headline":
            others["hand-fused"] = fused("fused_cpu", size)
        compare(f"Propagation, {name}", propagating(workload.scenario, size), others)


def precision() -> None:
    for name in ("deepseek-v3", "headline"):
        double, single = (
            propagating(MODELS[name].scenario, 2e8, "--threads", "1", "--precision", width) for width in WIDTHS
        )
        theirs = {width: peer("drjit", name, 2e7, "llvm", width, "1") for width in WIDTHS}
        race(double, theirs["double"], single, theirs["single"])
        report(f"One thread, {name}, double", double, {"drjit": theirs["double"]})
        report(f"One thread, {name}, single", single, {"drjit": theirs["single"], "double": double})
    double, single = (analysing(HEADLINE, 3.2e7, "--precision", width) for width in WIDTHS)
    compare("Sobol indices, headline, single", single, {"double": double})


def simd() -> None:
    """Each target that this processor has, against the next narrower."""
    targets = devices()[0]["description"].split("SIMD targets ")[1].split(", ")
    for width in WIDTHS:
        jobs = [
            propagating(
                MODELS["deepseek-v3"].scenario, 5e7, "--threads", "1", "--precision", width, device=f"cpu:{target}"
            )
            for target in targets[:3]
        ]
        race(*jobs)
        for target, job, narrower, other in zip(targets, jobs, targets[1:], jobs[1:], strict=False):
            report(f"{target}, deepseek-v3, {width}", job, {narrower: other})


def indices() -> None:
    for name in ("headline", "deepseek-v3", "ishigami"):
        others = {"scipy": peer("scipy", name, 2**18), "salib": peer("salib", name, 2**14)}
        compare(f"Sobol indices, {name}", analysing(MODELS[name].scenario, 1.6e7), others)
    compare("Sobol indices, wide", analysing(MODELS["wide"].scenario, 1e6), {"scipy": peer("scipy", "wide", 2**13)})


def scaling() -> None:
    compare(
        "Two threads",
        propagating(HEADLINE, 2e8, "--threads", "2"),
        {"one": propagating(HEADLINE, 2e8, "--threads", "1")},
    )

    plain, correlated = propagating(HEADLINE, 2e8), propagating(str(WORKLOADS / "correlated.toml"), 2e8)
    race(plain, correlated)
    print(f"Two correlated pairs: {correlated.rate / plain.rate:.2f} times the speed without")

    for count, size in ((10, 2e7), (100, 4e6)):
        few, many = propagating(wide(count).scenario, size), propagating(wide(10 * count).scenario, size)
        race(few, many)
        print(f"{10 * count} inputs: {many.seconds / few.seconds:.1f} times the time of {count}")

    short, long = propagating(HEADLINE, 1e7), propagating(HEADLINE, 1e9)
    print(f"Peak memory: {long.megabytes():.1f} MB at 1e9 samples, {short.megabytes():.1f} MB at 1e7")

    default, numpy = ours("deepseek-v3", 4e6, "-o", "default.h5"), peer("numpy", "headline", 1e6)
    race(default, numpy)
    print(
        f"A default run with its file: {default.wall:.2f} s; NumPy at 1e6 samples, with imports: {numpy.wall:.2f} s"
    )


LLAMA_GIVEN = ("llama-3.1-405b", (), "rated_emissions=8,930 t")
DEEPSEEK_GIVEN = ("deepseek-v3", ("--with", "estimate"), "days=50 to 70")


def against_no_evidence(scenario: str, statement: str, samples: float, *options: str, device: str = "cpu") -> None:
    """Both have their default indices."""
    plain, given = (
        ours(scenario, samples, "--samples", f"{samples:.0f}", *options, *more, device=device)
        for more in ((), ("--given", statement))
    )
    race(plain, given)
    kept = given.answer["evidence"]["kept"] / samples
    print(
        f"{' '.join((scenario, *options))} given {statement}, keeping {kept:.2%}: "
        f"{given.rate:.3g} samples/s tried, {given.rate / plain.rate:.2f} times the speed without",
        flush=True,
    )


def evidence() -> None:
    for scenario, options, statement in (LLAMA_GIVEN, DEEPSEEK_GIVEN):
        default = ours(scenario, 1, *options, "--given", statement)
        race(default)
        print(f"A default run of {scenario} given {statement}: {default.wall:.2f} s")
        for width in WIDTHS:
            against_no_evidence(scenario, statement, 2e8, *options, "--precision", width)
    for limit in (1.4, 2, 2.4, 3, 10):
        against_no_evidence("deepseek-v3", f"price<{limit}", 2e8)
    short, long = (propagating("deepseek-v3", size, "--given", "price<2") for size in (1e7, 1e9))
    print(f"Peak memory with evidence: {long.megabytes():.1f} MB at 1e9 samples, {short.megabytes():.1f} MB at 1e7")


def gpu() -> None:
    if not (first := first_gpu()):
        return
    for name, workload in MODELS.items():
        # Enough to dwarf the driver's start, and few enough for single precision to be allowed.
        size = {"headline": 1e11, "deepseek-v3": 5e10, "ishigami": 1e10, "wide": 1e9}[name]
        double = propagating(workload.scenario, size, "--precision", "double", device=first)
        others = {"the CPU": propagating(workload.scenario, size / 200)}
        if name == "headline":
            others["hand-fused"] = fused("fused_gpu", 2e10)
            others["drawing on the host"] = propagating(HEADLINE, 5e8, "--draw-on", "host", device=first)
        compare(f"GPU propagation, {name}, double", double, others)
        if name in ("headline", "deepseek-v3"):
            single = propagating(workload.scenario, size, "--precision", "single", device=first)
            race(single)
            report(f"GPU propagation, {name}, single", single, {"double": double})
    for scenario, options, statement in (LLAMA_GIVEN, DEEPSEEK_GIVEN):
        against_no_evidence(scenario, statement, 2e10, *options, device=first)
    compare(
        "GPU Sobol indices, headline", analysing(HEADLINE, 2e9, device=first), {"the CPU": analysing(HEADLINE, 5e7)}
    )


def gpu_peers() -> None:
    if not (first := first_gpu()):
        return
    for width in WIDTHS:
        peers = {"drjit": peer("drjit", "headline", 2e9, "cuda", width)}
        if width == "double":
            peers["cupy"] = peer("cupy", "headline", 5e7)
        for name in [name for name in peers if not importlib.util.find_spec(name)]:
            print(f"{name}: not measured, as it is not installed")
            del peers[name]
        if peers:
            compare(
                f"GPU propagation, headline, {width}",
                propagating(HEADLINE, 1e11, "--precision", width, device=first),
                peers,
            )


def main(chosen: list[str]) -> None:
    sections = {
        section.__name__: section
        for section in (
            propagation,
            precision,
            simd,
            indices,
            scaling,
            evidence,
            rows,
            logs,
            gpu,
            gpu_rows,
            gpu_peers,
        )
    }
    if not set(chosen) <= set(sections):
        sys.exit("The sections are " + ", ".join(sections))
    names = [line.split(": ")[1] for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line]
    print(f"{names[0] if names else 'CPU'}; {len(os.sched_getaffinity(0))} cores", flush=True)
    # Dr.Jit needs LLVM, and Debian 12's 14 and 15 fail on some processors.
    for library in Path("/usr/lib").glob("*/libLLVM.so.19*"):
        os.environ.setdefault("DRJIT_LIBLLVM_PATH", str(library))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for count in (10, 100, 1000):
            Path(wide(count).scenario).write_text(as_toml(wide(count)))
        for name in chosen or sections:
            sections[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
