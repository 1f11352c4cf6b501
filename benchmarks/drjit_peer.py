"""A workload in Dr.Jit, the fastest peer found: one fused kernel with the program's sums and 4,096-bin histograms.

Each lane runs a loop, so that its generator is seeded once and its sums stay in registers. It does less than the
program: it keeps no extremes, does not look for values that are not finite, and its floats have 23 random bits.
"""

from __future__ import annotations

import importlib
import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import drjit as dr
import numpy as np
from models import LEVELS, Draw, Workload, evaluate

BINS = 4096
SAMPLES_PER_LANE = 250
BETA_STEPS = 1 << 14


def quantile_function(draw: Draw, real: Any, nearest: float) -> Callable[[Any], Any]:
    """`nearest` is how close to 1 the argument of erfinv may come."""

    def score(signed: Any) -> Any:
        return math.sqrt(2) * dr.erfinv(dr.maximum(signed, nearest - 1))

    if draw.family == "lognormal":
        mu, sigma = draw.parameters
        return lambda u: dr.exp(dr.fma(score(dr.fma(u, 2, -1)), sigma, mu))
    if draw.family == "uniform":
        low, high = draw.parameters
        return lambda u: dr.fma(u, high - low, low)
    if draw.family == "truncated_normal":
        mean, sd, low, high = draw.parameters
        start, end = (2 * NormalDist(mean, sd).cdf(x) - 1 for x in (low, high))
        return lambda u: dr.fma(score(dr.fma(u, end - start, start)), sd, mean)
    if draw.family == "triangular":
        low, mode, high = draw.parameters

        def triangular(u: Any) -> Any:
            rising = u < (mode - low) / (high - low)
            root = dr.sqrt((high - low) * dr.select(rising, u * (mode - low), (1 - u) * (high - mode)))
            return dr.select(rising, low + root, high - root)

        return triangular

    # Dr.Jit has no beta distribution, and a table is quicker than rejection in SIMD lanes.
    from scipy import stats

    table = real(stats.beta(*draw.parameters).ppf(np.linspace(0, 1, BETA_STEPS + 1)))

    def beta(u: Any) -> Any:
        step = dr.uint32_array_t(real)(dr.int32_array_t(real)(u * BETA_STEPS))
        return dr.lerp(dr.gather(real, table, step), dr.gather(real, table, step + 1), u * BETA_STEPS - real(step))

    return beta


def prepare(workload: Workload, backend: str, precision: str) -> Callable[[int], dict[str, Any]]:
    """`backend` is llvm or cuda."""
    types = importlib.import_module("drjit." + backend)
    single = precision == "single"
    real = types.Float32 if single else types.Float64
    quantiles = [quantile_function(draw, real, 2**-24 if single else 2**-33) for draw in workload.inputs.values()]

    def sample(generator: Any) -> list[Any]:
        uniform = generator.next_float32 if single else generator.next_float64
        return evaluate(workload, [quantile(uniform()) for quantile in quantiles], dr)

    pilot = [y.numpy() for y in sample(types.PCG32(1 << 16))]
    starts = [float(y.min()) for y in pilot]
    widths = [float(y.max() - y.min()) / BINS for y in pilot]

    # Of the four modes, this measured fastest on one thread. With more, Dr.Jit gives each a copy of the bins.
    mode = dr.ReduceMode.Direct if backend == "cuda" or dr.thread_count() == 1 else dr.ReduceMode.Auto

    def job(size: int) -> dict[str, Any]:
        lanes = size // SAMPLES_PER_LANE
        histograms = [dr.zeros(types.UInt32, BINS) for _ in pilot]

        def step(done: Any, generator: Any, sums: list[Any], squares: list[Any]) -> tuple[Any, ...]:
            scaled = [
                (y - start) * (1 / width) for y, start, width in zip(sample(generator), starts, widths, strict=True)
            ]
            for histogram, x in zip(histograms, scaled, strict=True):
                dr.scatter_add(histogram, 1, types.UInt32(types.Int32(dr.clip(x, 0, BINS - 1))), mode=mode)
            sums = [total + x for total, x in zip(sums, scaled, strict=True)]
            return (
                done + 1,
                generator,
                sums,
                [dr.fma(x, x, total) for total, x in zip(squares, scaled, strict=True)],
            )

        def zeros() -> list[Any]:
            return [dr.zeros(real, lanes) for _ in pilot]

        state = (dr.zeros(types.UInt32, lanes), types.PCG32(lanes), zeros(), zeros())
        _, _, sums, squares = dr.while_loop(state, lambda done, *_: done < SAMPLES_PER_LANE, step, mode="symbolic")
        dr.eval(histograms, sums, squares)

        found = {}
        for i, name in enumerate(workload.outputs):
            mean, square = (dr.mean(types.Float64(of[i]))[0] / SAMPLES_PER_LANE for of in (sums, squares))
            shares = np.cumsum(histograms[i].numpy()) / (lanes * SAMPLES_PER_LANE)
            found[name] = {
                "mean": starts[i] + widths[i] * mean,
                "sd": widths[i] * math.sqrt(square - mean * mean),
                "quantiles": (starts[i] + widths[i] * np.interp(LEVELS, shares, np.arange(1, BINS + 1))).tolist(),
            }
        return found

    return job
