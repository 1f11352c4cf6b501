"""An interval, a figure and a methods paragraph for a paper."""

import giveortake

result = giveortake.run(
    "training",
    with_=["gpu/a100", "grid/germany"],
    set={"gpu_hours": 52_000, "pue": (1.2, 1.4)},  # a pair is a 90% range
    interval=0.95,
    sampler="sobol",
)
low, median, high = (result.outputs["emissions"].quantiles[level] for level in (0.025, 0.5, 0.975))
print(f"{median:.2g} t CO2e (95% interval {low:.2g} to {high:.2g})")
print(result.methods())
result.plot("emissions").save("emissions.svg")
result.save("paper.h5")
