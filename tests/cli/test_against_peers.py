"""The same models, run for real in SALib, SciPy and OpenTURNS."""

import h5py
import numpy as np
import openturns as ot
import pytest
from conftest import as_json, write
from SALib.analyze import sobol as salib_analysis
from SALib.sample import sobol as salib_design
from scipy import stats

ISHIGAMI = {name: (-np.pi, np.pi) for name in ("x1", "x2", "x3")}, "sin(x1) + 7 * sin(x2)^2 + 0.1 * x3^4 * sin(x1)"
BOREHOLE = (
    {
        "rw": (0.05, 0.15),
        "r": (100, 50000),
        "Tu": (63070, 115600),
        "Hu": (990, 1110),
        "Tl": (63.1, 116),
        "Hl": (700, 820),
        "L": (1120, 1680),
        "Kw": (9855, 12045),
    },
    "2 * pi * Tu * (Hu - Hl) / (log(r / rw) * (1 + 2 * L * Tu / (log(r / rw) * rw^2 * Kw) + Tu / Tl))",
)


@pytest.mark.parametrize(("ranges", "formula"), [ISHIGAMI, BOREHOLE], ids=["ishigami", "borehole"])
def test_sobol_indices_agree_with_salib_and_scipy(ranges, formula):
    def model(columns):
        return eval(formula.replace("^", "**"), vars(np) | dict(zip(ranges, columns, strict=True)))

    inputs = "".join(f"{name} = 'uniform{ends}'\n" for name, ends in ranges.items())
    mine = write(f"[inputs]\n{inputs}[outputs]\ny = '{formula}'")
    ours = as_json("run", mine, "--sensitivity", "pairs", "--sensitivity-samples", "4M")["outputs"]["y"][
        "sensitivity"
    ]

    names = list(ranges)
    problem = {"num_vars": len(names), "names": names, "bounds": list(ranges.values())}
    salib = salib_analysis.analyze(
        problem, model(salib_design.sample(problem, 2**16, seed=1).T), num_resamples=2, seed=1
    )
    uniforms = [stats.uniform(low, high - low) for low, high in ranges.values()]
    scipy = stats.sobol_indices(func=model, n=2**16, dists=uniforms, rng=1)

    # Our standard error is at most 0.001 at this size, and the peers' quasi-random error is smaller.
    for kind, theirs in (
        ("first", salib["S1"]),
        ("first", scipy.first_order),
        ("total", salib["ST"]),
        ("total", scipy.total_order),
    ):
        assert [ours[kind][name]["value"] for name in names] == pytest.approx(theirs, abs=0.005)
    for pair, index in ours["second"].items():
        first, second = sorted(names.index(name) for name in pair.split(","))
        assert index["value"] == pytest.approx(salib["S2"][first, second], abs=0.005)


def test_a_correlated_model_agrees_with_openturns():
    mine = write("""[inputs]
a = "lognormal(mu=0, sigma=0.5)"
b = "gamma(shape=2, scale=3)"
c = "triangular(1, 2, 5)"
[outputs]
y = "a * b / c"
[[correlations]]
between = ["a", "b"]
rank = 0.6
[[correlations]]
between = ["b", "c"]
rank = -0.3
""")
    ours = as_json("run", mine, "--samples", "1M")["outputs"]["y"]

    ranks = ot.CorrelationMatrix(3)
    ranks[0, 1], ranks[1, 2] = 0.6, -0.3
    copula = ot.NormalCopula(ot.NormalCopula.GetCorrelationFromSpearmanCorrelation(ranks))
    ot.RandomGenerator.SetSeed(1)
    joint = ot.JointDistribution([ot.LogNormal(0, 0.5), ot.Gamma(2, 1 / 3), ot.Triangular(1, 2, 5)], copula)
    a, b, c = np.asarray(joint.getSample(250_000)).T
    theirs = a * b / c

    reach = 5 * np.sqrt(1 + 4)  # five errors of the difference, theirs being twice ours
    assert abs(ours["mean"] - theirs.mean()) < reach * ours["mean_error"]
    for level, value in ours["quantiles"].items():
        assert abs(value - np.quantile(theirs, float(level))) < reach * ours["quantile_errors"][level]


def test_a_rank_correlation_is_measured_as_given():
    mine = write("""[inputs]
a = "lognormal(mu=0, sigma=1)"
b = "lognormal(mu=0, sigma=5)"
[outputs]
y = "log(a * b)"
[[correlations]]
between = ["a", "b"]
rank = 0.5
""")
    as_json("run", mine, "--keep", "1M", "-o", "r.h5")
    with h5py.File("r.h5") as stored:
        assert stats.spearmanr(stored["samples/a"][:], stored["samples/b"][:])[0] == pytest.approx(0.5, abs=0.004)
