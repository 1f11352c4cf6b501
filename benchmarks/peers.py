"""What a user would write instead. Usage: peers.py PEER WORKLOAD SAMPLES [OPTION...].

Prints JSON: the seconds taken, without imports or compilation, and the answer. Propagation gives each output's
mean, deviation and quantiles; the Sobol analyses give first-order and total indices.
"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from models import LEVELS, MODELS, Draw, Workload, evaluate

Job = Callable[[int], dict[str, Any]]


def summarise(workload: Workload, outputs: Any) -> dict[str, Any]:
    return {
        name: {
            "mean": float(y.mean()),
            "sd": float(y.std()),
            "quantiles": np.quantile(y, np.asarray(LEVELS, like=y)).tolist(),
        }
        for name, y in zip(workload.outputs, outputs, strict=True)
    }


def with_arrays(workload: Workload, random: Any) -> Job:
    def column(draw: Draw, size: int) -> Any:
        if draw.family != "truncated_normal":
            return getattr(random, draw.family)(*draw.parameters, size)
        mean, sd, low, high = draw.parameters
        values = random.normal(mean, sd, size)
        while (outside := (values < low) | (values > high)).any():
            values[outside] = random.normal(mean, sd, int(outside.sum()))
        return values

    return lambda size: summarise(
        workload, evaluate(workload, [column(d, size) for d in workload.inputs.values()], np)
    )


def with_numpy(workload: Workload) -> Job:
    return with_arrays(workload, np.random.default_rng(1))


def with_cupy(workload: Workload) -> Job:
    import cupy

    return with_arrays(workload, cupy.random)


def with_numba(workload: Workload) -> Job:
    """One fused, parallel loop over the samples."""
    import numba

    def truncated_normal(mean: float, sd: float, low: float, high: float) -> float:
        while True:
            value: float = np.random.normal(mean, sd)
            if low <= value <= high:
                return value

    body = []
    for name, draw in workload.inputs.items():
        function = draw.family if draw.family == "truncated_normal" else f"np.random.{draw.family}"
        body.append(f"{name} = " + draw.then.format(f"{function}{draw.parameters}"))
    for row, (name, formula) in enumerate(workload.outputs.items()):
        body += [f"{name} = {formula}", f"out[{row}, i] = {name}"]
    names = {"np": np, "prange": numba.prange, "truncated_normal": numba.njit(truncated_normal)}
    exec("def fill(out):\n for i in prange(out.shape[1]):\n  " + "\n  ".join(body), names)
    fill = numba.njit(parallel=True, fastmath=True)(names["fill"])

    def job(size: int) -> dict[str, Any]:
        outputs = np.empty((len(workload.outputs), size))
        fill(outputs)
        return summarise(workload, outputs)

    return job


def with_drjit(workload: Workload, backend: str, precision: str, threads: str = "") -> Job:
    import drjit
    import drjit_peer

    if threads:
        drjit.set_thread_count(int(threads))
    return drjit_peer.prepare(workload, backend, precision)


def with_openturns(workload: Workload) -> Job:
    import openturns as ot

    families = {
        "lognormal": ot.LogNormal,
        "uniform": ot.Uniform,
        "triangular": ot.Triangular,
        "truncated_normal": ot.TruncatedNormal,
        "beta": lambda a, b: ot.Beta(a, b, 0, 1),
    }
    joint = ot.JointDistribution([families[draw.family](*draw.parameters) for draw in workload.inputs.values()])
    return lambda size: summarise(workload, evaluate(workload, np.asarray(joint.getSample(size)).T, np))


def marginals(workload: Workload) -> list[Any]:
    from scipy import stats

    families: dict[str, Callable[..., Any]] = {
        "lognormal": lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)),
        "uniform": lambda low, high: stats.uniform(low, high - low),
        "triangular": lambda low, mode, high: stats.triang((mode - low) / (high - low), low, high - low),
        "truncated_normal": lambda m, sd, low, high: stats.truncnorm((low - m) / sd, (high - m) / sd, m, sd),
        "beta": stats.beta,
    }
    return [families[draw.family](*draw.parameters) for draw in workload.inputs.values()]


def by_name(workload: Workload, totals: Any) -> dict[str, Any]:
    return {
        name: {"total": dict(zip(workload.inputs, map(float, row), strict=True))}
        for name, row in zip(workload.outputs, totals, strict=True)
    }


def with_scipy(workload: Workload) -> Job:
    from scipy import stats

    inputs = marginals(workload)

    def job(size: int) -> dict[str, Any]:
        found = stats.sobol_indices(func=lambda x: np.array(evaluate(workload, x, np)), n=size, dists=inputs, rng=1)
        return by_name(workload, np.atleast_2d(found.total_order))

    return job


def with_salib(workload: Workload) -> Job:
    from SALib.analyze.sobol import analyze
    from SALib.sample.sobol import sample

    inputs = marginals(workload)
    problem = {"num_vars": len(inputs), "names": list(workload.inputs), "bounds": [[0, 1]] * len(inputs)}

    def job(size: int) -> dict[str, Any]:
        uniforms = sample(problem, size, calc_second_order=False, seed=1).T
        outputs = evaluate(workload, [marginal.ppf(u) for marginal, u in zip(inputs, uniforms, strict=True)], np)
        return by_name(workload, [analyze(problem, y, calc_second_order=False, seed=1)["ST"] for y in outputs])

    return job


def main(peer: str, workload: str, samples: str, *options: str) -> None:
    job = globals()["with_" + peer](MODELS[workload], *options)
    if peer in ("numba", "cupy", "drjit"):
        job(16 if peer == "numba" else int(samples))  # compiles, and fills any pool of memory
    start = time.perf_counter()
    outputs = job(int(samples))
    print(json.dumps({"seconds": time.perf_counter() - start, "outputs": outputs}))


if __name__ == "__main__":
    main(*sys.argv[1:])
