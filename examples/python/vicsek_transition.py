"""Vicsek's transition: order is lost as noise rises, more sharply in a larger flock."""

import numpy as np
import volery

found = volery.sweep(
    "vicsek",
    {"noise": np.linspace(0.5, 5.5, 11), "count": [40, 100, 400]},
    keep_density=True,
    replicates=2,
    steps=1000,
)
found.plot("polarization").save("vicsek.svg")

runs = found.to_pandas()
print(runs.pivot_table("polarization", index="noise", columns="count").round(2))
