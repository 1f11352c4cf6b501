"""Yes-or-no outputs, and Python's quantiles, chances and beliefs."""

import pickle
import re
from pathlib import Path

import giveortake
import numpy as np
import pandas
import pytest
from conftest import ROOT, as_json, call, write
from scipy import stats

CHANCES = """[inputs]
u = "uniform(0, 1)"
coin = "bernoulli(0.4)"
[outputs]
seldom = "u < 0.27"
mostly = "u < 0.96"
both = "(u < 0.5) * coin"
neither = "1 - max(u < 0.5, coin)"
never = "u > 2"
always = "if(u < 2, 1, 0)"
count = "floor(2 * u)"
"""
ONE = {"inputs": {"x": 1}, "outputs": {"y": "x"}}


def test_a_yes_or_no_is_shown_as_a_chance():
    scenario = write(CHANCES)
    screen = call("run", scenario, "--report", "r.html").stdout
    shown = dict(re.findall(r"^  (\w+) +(.*%) +chance of yes", screen, re.MULTILINE))
    assert shown == {
        "seldom": "27%",
        "mostly": "96%",
        "both": "20%",
        "neither": "30%",
        "never": "under 0.00008%",
        "always": "over 99.99992%",
    }
    assert 'the chance of "seldom" is about 27%' in " ".join(screen.split())
    assert "<strong>96%</strong>" in Path("r.html").read_text()
    assert "| 27% chance |" in call("run", scenario, "--markdown").stdout
    assert "96% chance" in call("batch", scenario, write("coin\n1\n", "rows.csv")).stdout
    assert "96% chance" in call("compare", scenario, scenario).stdout
    assert "96%" in call("robustness", scenario, "--samples", "200k").stdout
    assert not as_json("run", scenario)["outputs"]["count"]["yes_or_no"]


def test_any_quantile_and_chance_also_from_a_file():
    result = giveortake.run(ONE, set={"x": "lognormal(median=2, gsd=1.5)"})
    result.save("r.h5")
    exact = stats.lognorm(np.log(1.5), scale=2)
    levels = np.array([0.0003, 0.16, 0.841, 0.9993])
    errors = np.sqrt(levels * (1 - levels) / result.samples)
    for answer in (result, giveortake.load("r.h5"), pickle.loads(pickle.dumps(result))):
        y = answer.outputs["y"]
        assert np.all(np.abs(exact.cdf(y.quantile(levels)) - levels) < 4 * errors)
        assert np.all(np.abs(y.chance_above(exact.isf(levels)) - levels) < 4 * errors)
        assert [y.quantile(level) for level in (0, 0.05, 1)] == [y.min, y.quantiles[0.05], y.max]
        assert (y.chance_above(-np.inf), y.chance_above(y.max)) == (1, 0)
    with pytest.raises(giveortake.InputError, match="write 16% as"):
        y.quantile(16)


def test_a_discrete_output_has_only_its_own_values_for_quantiles():
    y = giveortake.run(ONE, set={"x": "poisson(3)"}, given="x > 1", samples=1e6).outputs["y"]
    assert [y.quantile(level) for level in (0.16, 0.4, 0.7)] == [2, 3, 4]
    for value in (3, 3.5):
        assert y.chance_above(value) == pytest.approx(stats.poisson(3).sf(3) / stats.poisson(3).sf(1), abs=0.0025)


def test_a_file_with_no_fine_bins_answers_roughly_and_says_so():
    cost = giveortake.load(ROOT / "tests/released/format-1/deepseek-v3.h5").outputs["cost"]
    exact = stats.lognorm(np.log(4 / 1.4) / (2 * stats.norm.ppf(0.95)), scale=2.788e6 * (4 * 1.4) ** 0.5)
    with pytest.warns(UserWarning, match="coarse histogram"):
        assert cost.quantile(0.16) == pytest.approx(exact.ppf(0.16), rel=0.01)
        assert cost.chance_above(8e6) == pytest.approx(exact.sf(8e6), abs=0.01)


@pytest.mark.parametrize(
    "belief",
    [
        stats.norm(-2, 3),
        stats.gamma(0.7, 5),
        stats.beta(0.5, 0.5),
        stats.uniform(1, 2),
        stats.t(4),
        stats.triang(0.2),
        stats.Normal(mu=3, sigma=1),
    ],
    ids=["norm", "gamma", "beta", "uniform", "t", "triang", "Normal"],
)
@pytest.mark.filterwarnings("ignore:.*heavy tails")
def test_a_scipy_distribution_gives_its_own_quantiles(belief):
    result = giveortake.run(ONE, set={"x": belief}, samples=1e5, keep=1000)
    uniforms = giveortake.run(ONE, set={"x": "uniform(0, 1)"}, samples=1e5, keep=1000).kept_samples()["x"]
    assert belief.cdf(result.kept_samples()["x"]) == pytest.approx(uniforms, abs=2e-5)
    result.save("r.h5")
    call("verify", "r.h5")


def test_scipy_meets_an_inputs_unit_and_bounds_as_text_does():
    price = giveortake.run("deepseek-v3", set={"price": stats.norm(2, 0.5)}, samples=1e5).inputs["price"]
    cut = stats.truncnorm(-4, np.inf, 2, 0.5)
    assert list(price["interval"].values()) == pytest.approx(cut.ppf([0.05, 0.95]), rel=1e-6)
    with pytest.raises(giveortake.InputError, match="outside the bounds"):
        giveortake.run("deepseek-v3", set={"price": stats.norm(2, 2)})


@pytest.mark.parametrize(
    "belief",
    [stats.binom(10, 0.3, loc=2), stats.rv_discrete(values=([0.5, 2.5], [0.2, 0.8]))],
    ids=["binom", "values"],
)
def test_a_discrete_scipy_distribution_stays_discrete(belief):
    y = giveortake.run(ONE, set={"x": belief}).outputs["y"]
    assert y.mean == pytest.approx(belief.mean(), abs=4 * y.mean_error) and y.quantile(0.5) == belief.median()


@pytest.mark.parametrize("kind", [list, np.array, pandas.Series])
def test_an_array_is_drawn_from_and_stored(kind):
    result = giveortake.run("deepseek-v3", set={"price": kind([1, 2, 6])}, samples=1e5)
    assert set(result.kept_samples()["price"]) == {1, 2, 6}
    cost = result.outputs["cost"]
    assert cost.mean == pytest.approx(3 * 2.788e6, abs=4 * cost.mean_error)
    result.save("r.h5")
    call("verify", "r.h5")


@pytest.mark.parametrize(
    ("belief", "words"),
    [
        ([2, 3], "range or two draws"),
        (np.array([1, np.nan, 2]), "1 that are missing"),
        (np.ones((5, 2)), "pick one column"),
        (np.array([]), "there are none"),
        (stats.gamma, "freeze it"),
        (stats.norm([1, 2]), "no single median"),
        (stats.norm(0, -1), "no single median"),
        (stats.multivariate_normal([0, 0]), "set"),
    ],
)
def test_a_belief_that_cannot_be_read_is_refused(belief, words):
    with pytest.raises(giveortake.InputError, match=words):
        giveortake.run(ONE, set={"x": belief})
